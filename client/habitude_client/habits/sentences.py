"""A rule as one sentence."""

from collections.abc import Mapping

from habitude_client.deciding.situations.graph import things_in
from habitude_client.habits.rule import (
    NO,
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
from habitude_client.home.model import Home
from habitude_client.home.values import OPPOSITE
from habitude_protos.vocabulary import Kind

_OPENS = frozenset({Kind.CABINET, Kind.DOOR, Kind.WINDOW, Kind.FRONT_DOOR, Kind.FRIDGE, Kind.GARAGE_DOOR})
_OTHER = OPPOSITE | {YES: NO, NO: YES}
_UNITS = {Kind.ILLUMINANCE: " lux", Kind.HUMIDITY: "%", Kind.TEMPERATURE: "°", Kind.POWER: " W"}
_VERBS = {
    "on": "turn on",
    "off": "turn off",
    "open": "open",
    "closed": "close",
    "locked": "lock",
    "unlocked": "unlock",
    "playing": "play",
    "paused": "pause",
    "cleaning": "start",
    "docked": "dock",
}
_CHANGES = {
    "on": "turns on",
    "off": "turns off",
    "open": "opens",
    "closed": "closes",
    "home": "comes home",
    "away": "leaves",
    "detecting motion": "detects motion",
    "clear": "clears",
}


class Wording:
    def __init__(self, home: Home, situations: Mapping[str, str] = frozendict()) -> None:
        """`situations` has the names that the resident gave, by key."""
        self._home, self._situations = home, situations

    def sentence(self, rule: Rule, value: str | None = None) -> str:
        conditions = " and ".join(map(self._condition, rule.conditions))
        parts = (
            self._trigger(rule.trigger),
            conditions and f"if {conditions}",
            self.deed(rule.thing, value or rule.value),
        )
        return ", ".join(filter(None, parts)) + "."

    def deed(self, thing: str, value: str) -> str:
        label, state = self._home.by_id[thing].label, self._state_of(thing, value)
        return f"{_VERBS[state]} {label}" if state in _VERBS else f"set {label} to {value}"

    def situation(self, key: str) -> str:
        labels = [self._home.by_id[thing].label for thing in things_in(key) if thing in self._home.by_id]
        return self._situations.get(key) or " + ".join(labels) or "at rest"

    def _trigger(self, trigger: Trigger) -> str:
        match trigger:
            case At(minute):
                return f"At {minute // 60:02}:{minute % 60:02}"
            case After(Subject(Topic.DARK), value, seconds):
                sun = "sunset" if value == YES else "sunrise"
                return (
                    f"{_span(seconds)} {'before' if seconds < 0 else 'after'} {sun}"
                    if seconds
                    else f"At {sun}"
                )
            case After(subject, value, 0):
                return f"When {self._change(subject, value)}"
            case _:
                who, state = self._state(trigger.subject, trigger.value)
                return f"When {who} has been {state} for {_span(trigger.seconds)}"

    def _condition(self, condition: Condition) -> str:
        match condition:
            case Days(weekend):
                return "it is the weekend" if weekend else "it is a weekday"
            case Between(start, end):
                return f"it is between {start:02}:00 and {end or 24:02}:00"
            case Holds(subject, value, seconds, negated):
                who, state = self._state(subject, value)
                if seconds and negated and value in _OTHER:
                    _, other = self._state(subject, _OTHER[value])
                    return f"{who} has been {other} in the last {_span(seconds)}"
                if seconds and negated:
                    return f"{who} has not been {state} for all of the last {_span(seconds)}"
                if seconds:
                    return f"{who} has been {state} for {_span(seconds)}"
                return f"{who} is {'not ' * negated}{state}"

    def _change(self, subject: Subject, value: str) -> str:
        who, state = self._state(subject, value)
        match subject.topic:
            case Topic.ANYONE_HOME:
                return "someone comes home" if value == YES else "everyone has left"
            case Topic.EMPTY:
                return f"{who} empties" if value == YES else f"there is motion in {who}"
            case Topic.BELOW:
                return f"{who} {'falls' if value == YES else 'rises'} {state}"
            case _:
                return f"{who} {_CHANGES.get(state, f'becomes {state}')}"

    def _state(self, subject: Subject, value: str) -> tuple[str, str]:
        """Two words that "is" or "has been" can join."""
        yes = value == YES
        match subject.topic:
            case Topic.THING:
                return self._home.by_id[subject.name].label, self._state_of(subject.name, value)
            case Topic.BELOW:
                sensor = self._home.by_id[subject.name]
                side = "below" if yes else "above"
                return sensor.label, f"{side} {subject.threshold:g}{_UNITS.get(sensor.kind, '')}"
            case Topic.EMPTY:
                return subject.name, "empty" if yes else "in use"
            case Topic.DARK:
                return "it", "dark" if yes else "light"
            case Topic.ANYONE_HOME:
                return "someone" if yes else "nobody", "home"
            case Topic.SITUATION:
                return "the situation", f"“{self.situation(value)}”"

    def _state_of(self, thing: str, value: str) -> str:
        kind = self._home.by_id[thing].kind
        if kind in _OPENS:
            return {"on": "open", "off": "closed"}.get(value, value)
        if kind is Kind.MOTION:
            return {"on": "detecting motion", "off": "clear"}.get(value, value)
        if kind is Kind.PRESENCE:
            return {"on": "home", "off": "away", "not_home": "away"}.get(value, value)
        return value


def _span(seconds: int) -> str:
    minutes, rest = divmod(abs(seconds), 60)
    if not minutes:
        return f"{rest} seconds"
    return "1 minute" if (minutes, rest) == (1, 0) else f"{minutes}{'½' * bool(rest)} minutes"
