"""A rule as a Home Assistant automation, which needs nothing of habitude."""

import json
import re
from collections.abc import Callable, Mapping

from habitude_base.errors import HabitudeError, quoted
from habitude_client.deciding.situations.graph import things_in
from habitude_client.habits.noticing import sources
from habitude_client.habits.rule import (
    YES,
    After,
    At,
    Between,
    Condition,
    Days,
    Holds,
    Rule,
    Subject,
    Topic,
    Trigger,
)
from habitude_client.habits.timing import HOLD
from habitude_client.home.aspects import Aspect
from habitude_client.home.events import SECOND
from habitude_client.home.model import Home
from habitude_client.hubs.home_assistant.commands import calls_for
from habitude_client.hubs.home_assistant.connection import Json
from habitude_client.hubs.home_assistant.entities import MOMENTARY, domain_of

_ENTITY = re.compile(r"[a-z0-9_]+\.[a-z0-9_]+")
_NO_VALUE = ("unavailable", "unknown")
_ACTIVE = ("on", "open", "unlocked", "playing", "cleaning", "heat", "cool")
_WEEK = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_JUST_UNDER = 0.001


class Translation:
    def __init__(
        self,
        home: Home,
        spelled: Callable[[str, str], str],
        off_in: Mapping[str, tuple[str, ...]] = frozendict(),
    ) -> None:
        """`spelled` gives a thing's value as its hub writes it, and `off_in` what is off in a situation."""
        self._home, self._spelled, self._off_in = home, spelled, off_in

    def automation(self, rule: Rule, levels: Mapping[Aspect, str], quiet_hours: str | None) -> Json:
        target, value = self._entity(rule.thing), self._spelled(rule.thing, rule.value)
        trigger, implied = self._trigger(rule.trigger)
        awake = [_not(_time(*quiet_hours.split("-")))] if quiet_hours else []
        return {
            "triggers": [trigger],
            "conditions": [
                *implied,
                *map(self._condition, rule.conditions),
                *awake,
                _not(_state(target, [value, *_NO_VALUE])),
                _unchanged(target, HOLD // SECOND) | {"alias": "Nobody has just changed it"},
            ],
            "actions": [
                {"action": f"{domain}.{service}", "target": {"entity_id": target}}
                | ({"data": {name: _literal(each) for name, each in data.items()}} if data else {})
                for domain, service, data in calls_for(target, value, levels)
            ],
            "mode": "single",
        }

    def _trigger(self, trigger: Trigger) -> tuple[Json, list[Json]]:
        """With the conditions that complete it. Coming back from `unavailable` sets nothing off."""
        match trigger:
            case At(minute):
                return {"trigger": "time", "at": f"{minute // 60:02}:{minute % 60:02}:00"}, []
            case After(Subject(Topic.DARK), value, seconds):
                event = "sunset" if value == YES else "sunrise"
                return {"trigger": "sun", "event": event, "offset": _duration(seconds)}, []
            case After(Subject(Topic.BELOW, thing, threshold), value, seconds):
                crossing = {"trigger": "numeric_state"} | self._side(thing, threshold, value) | _for(seconds)
                return crossing, [_template("is_number(trigger.from_state.state)")]
            case After(Subject(Topic.THING, thing), value, seconds):
                entity = self._entity(thing)
                to: Json = {"to": self._spelled(thing, value), "not_from": list(_NO_VALUE)}
                if domain_of(entity) in MOMENTARY:
                    to = {"not_to": list(_NO_VALUE), "not_from": ["unavailable"]}
                return {"trigger": "state", "entity_id": entity} | to | _for(seconds), []
            case _:
                return self._group_trigger(trigger)

    def _group_trigger(self, trigger: After) -> tuple[Json, list[Json]]:
        sensors, some = self._group(trigger.subject, trigger.value)
        common = {"trigger": "state", "entity_id": list(sensors)} | _for(trigger.seconds)
        active = sorted(set(sensors.values()))
        if not some:
            all_quiet = self._holds(trigger.subject, trigger.value, trigger.seconds)
            return common | {"from": active, "not_to": [*active, *_NO_VALUE]}, [all_quiet]
        count = " + ".join(f"is_state('{entity}', '{state}')" for entity, state in sensors.items())
        is_first = [_template(f"{count} == 1")] if len(sensors) > 1 and not trigger.seconds else []
        return common | {"to": active, "not_from": list(_NO_VALUE)}, is_first

    def _condition(self, condition: Condition) -> Json:
        match condition:
            case Days(weekend):
                return {"condition": "time", "weekday": list(_WEEK[5:] if weekend else _WEEK[:5])}
            case Between(start, end):
                return _time(f"{start:02}:00", f"{end:02}:00")
            case Holds(subject, value, seconds, False):
                return self._holds(subject, value, seconds)
            case _:
                subject = condition.subject
                return _not(self._holds(subject, condition.value, condition.seconds), self._unknown(subject))

    def _unknown(self, subject: Subject) -> Json:
        return _all([_state(entity, list(_NO_VALUE)) for entity in self._entities(subject)])

    def _holds(self, subject: Subject, value: str, seconds: int) -> Json:
        match subject.topic:
            case Topic.DARK:
                return _state("sun.sun", "below_horizon" if value == YES else "above_horizon")
            case Topic.BELOW:
                return {"condition": "numeric_state"} | self._side(subject.name, subject.threshold, value)
            case Topic.THING:
                entity = self._entity(subject.name)
                if domain_of(entity) not in MOMENTARY:
                    return _state(entity, self._spelled(subject.name, value)) | _for(seconds)
                return _unchanged(entity, seconds) if value == "off" else _template("false")
            case Topic.SITUATION:
                on = [_state(self._entity(thing), list(_ACTIVE)) for thing in things_in(value)]
                off = [_state(self._entity(thing), list(_ACTIVE)) for thing in self._off_in.get(value, ())]
                return _all([*on, _not(*off)])
            case _:
                sensors, some = self._group(subject, value)
                active = [_state(entity, state) for entity, state in sensors.items()]
                if some:
                    return {"condition": "or", "conditions": [each | _for(seconds) for each in active]}
                unchanged = [_unchanged(each, seconds) for each in sensors if seconds]
                return _all([_not(*active, self._unknown(subject)), *unchanged])

    def _group(self, subject: Subject, value: str) -> tuple[dict[str, str], bool]:
        """The sensors that a subject sums up, each with its active state, and whether the value needs one."""
        sensors = {
            entity: "home" if domain_of(entity) in ("person", "device_tracker") else "on"
            for entity in self._entities(subject)
        }
        return sensors, (value == YES) == (subject.topic is Topic.ANYONE_HOME)

    def _entities(self, subject: Subject) -> list[str]:
        return list(map(self._entity, sources(self._home, subject)))

    def _side(self, thing: str, threshold: float, value: str) -> Json:
        side = {"below": threshold} if value == YES else {"above": threshold - _JUST_UNDER}
        return {"entity_id": self._entity(thing)} | side

    def _entity(self, thing: str) -> str:
        """Checked, since it may stand in a template."""
        if not _ENTITY.fullmatch(address := self._home.by_id[thing].address()):
            raise HabitudeError(f"{quoted(address)} is not the id of a Home Assistant entity.")
        return address


def _state(entity: str, state: str | list[str]) -> Json:
    return {"condition": "state", "entity_id": entity, "state": state}


def _time(after: str, before: str) -> Json:
    return {"condition": "time", "after": f"{after}:00", "before": f"{before}:00"}


def _template(expression: str) -> Json:
    return {"condition": "template", "value_template": f"{{{{ {expression} }}}}"}


def _unchanged(entity: str, seconds: int) -> Json:
    # A second's slack, since a trigger that waits as long can come a moment early.
    return _template(f"(now() - states['{entity}'].last_changed).total_seconds() >= {max(seconds - 1, 0)}")


def _not(*conditions: Json) -> Json:
    return {"condition": "not", "conditions": list(conditions)}


def _all(conditions: list[Json]) -> Json:
    return conditions[0] if len(conditions) == 1 else {"condition": "and", "conditions": conditions}


def _for(seconds: int) -> Json:
    return {"for": _duration(seconds)} if seconds else {}


def _duration(seconds: int) -> str:
    minutes, rest = divmod(abs(seconds), 60)
    return f"{'-' * (seconds < 0)}{minutes // 60:02}:{minutes % 60:02}:{rest:02}"


def _literal(value: object) -> object:
    """Home Assistant would run a channel's name as a template, if it looked like one."""
    return (
        f"{{{{ {json.dumps(value, ensure_ascii=False)} }}}}"
        if isinstance(value, str) and "{" in value
        else value
    )
