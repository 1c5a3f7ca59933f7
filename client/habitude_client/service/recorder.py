"""Turns a hub's reports into the events that the journal keeps: each change once, with its cause."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain

from habitude_client.acting.proposal import same_value
from habitude_client.home.aspects import level_id
from habitude_client.home.events import MINUTE, Cause, Event
from habitude_client.home.model import Home, Thing
from habitude_client.home.values import LONGEST_VALUE, Direction, meaning
from habitude_client.hubs.hub import Report
from habitude_client.service.causes import Causes
from habitude_client.service.readings import Waiting, is_meaningful
from habitude_client.state.folder import State
from habitude_client.state.journal import EARLIEST, as_marked
from habitude_protos.vocabulary import Kind

_log = logging.getLogger("habitude")

AHEAD = MINUTE
"""Milliseconds by which a hub's clock may be ahead of ours before its events are from the future."""
_MOMENTARY = frozenset({Kind.SCENE, Kind.BUTTON})
_NEVER = EARLIEST, ""
_LATEST = (
    "SELECT id, at, value FROM things CROSS JOIN events ON (at, tie) = "
    "(SELECT at, tie FROM history WHERE thing = number ORDER BY at DESC, tie DESC LIMIT 1)"
)


class Recorder:
    def __init__(self, state: State) -> None:
        self._state, self._causes = state, Causes(state)
        self._home: Home | None = None
        self._by_address: dict[str, Thing] = {}
        self._latest = {id: (at, value) for id, at, value in state.journal.database.rows(_LATEST)}
        self._known = dict(self._latest)
        """As of before this connection, whose history may tell the same again."""
        self._heard_until: int = max((at for at, _ in self._latest.values()), default=EARLIEST)
        self._erased_at: int = state.journal.setting("erased_at") or EARLIEST
        self._waiting = Waiting()
        self._warned = False

    def gap_begins(self) -> int | None:
        """From when the hub's own history is wanted."""
        since: int = max(self._heard_until, self._state.journal.setting("reset_at") or EARLIEST)
        return None if since == EARLIEST else since

    def events(self, reports: Iterable[Report], now: int, *, live: bool) -> Iterator[tuple[Event, bool]]:
        """Each with whether it is news, rather than a value that was found out."""
        if self._home is not (home := self._state.home):
            self._home, self._by_address = home, {thing.address(): thing for thing in home.things}
        for report in reports:
            thing = self._by_address.get(report.address)
            if thing is None or (not report.restated and self._is_from_the_future(report, now)):
                continue
            if report.at > now + AHEAD:
                report = report._replace(at=now)
            if not live and report.at <= self._known.get(thing.id, _NEVER)[0]:
                continue
            # A live event that is a little late would have every working model rebuilt. And a value
            # that dates from a forgotten time must be dated after it, or the journal would drop it.
            at = max(report.at, self._heard_until, self._erased_at + 1) if live else report.at
            overdue = (
                (each._replace(at=max(each.at, self._heard_until)), True) for each in self._waiting.until(at)
            )
            for event, is_news in chain(overdue, self._changes(thing, report, at, now if live else at)):
                self._latest[event.thing] = event.at, event.value
                self._heard_until = max(event.at, self._heard_until)
                yield event, is_news

    def _changes(self, thing: Thing, report: Report, at: int, our_time: int) -> Iterator[tuple[Event, bool]]:
        value = report.value[:LONGEST_VALUE]
        then, before = self._latest.get(thing.id, _NEVER)
        if not thing.controllable and self._waiting.keeps_back(thing, then, before, at, value):
            return
        changed = then == EARLIEST or not (value == before or same_value(value, before))
        levels = self._changed_levels(thing, report, value)
        if not (changed or levels):
            return
        is_news = bool(meaning(before) and meaning(value)) and not report.restated
        cause, person = Cause.UNKNOWN, None
        if is_news and thing.controllable:
            cause, person = self._causes.of(thing, report, our_time, value_changed=changed)
        if changed:
            if report.restated and thing.controllable and meaning(before) and meaning(value):
                # Nobody saw it change. After a spell without a value, a value is only state.
                yield Event(at, thing.id, "unknown"), False
            yield Event(at, thing.id, value, cause, person), is_news
            if thing.kind in _MOMENTARY and meaning(value) and value != "off":
                yield Event(at, thing.id, "off", Cause.AUTOMATION), False
        for id, level in levels.items():
            # A level that was merely found out is nobody's choice.
            event = Event(at, id, level, cause if is_news else Cause.AUTOMATION, person)
            if changed or not is_news or not self._is_drift(event):
                yield event, is_news

    def _is_drift(self, level: Event) -> bool:
        """An automation that follows the sun changes a lamp by a hair every minute."""
        then, old = self._latest.get(level.thing, _NEVER)
        if is_meaningful(Kind.OTHER, old, level.value, level.at - then):
            return False
        return as_marked(level, self._state.journal.marks()).cause is Cause.AUTOMATION

    def _changed_levels(self, thing: Thing, report: Report, value: str) -> dict[str, str]:
        if not report.levels or (meant := meaning(value)) is None or meant.direction is Direction.OFF:
            return {}
        told = {level_id(thing.id, aspect): level[:LONGEST_VALUE] for aspect, level in report.levels.items()}
        return {id: level for id, level in told.items() if level != self._latest.get(id, _NEVER)[1]}

    def _is_from_the_future(self, report: Report, now: int) -> bool:
        ahead = report.at > now + AHEAD
        if ahead and not self._warned:
            self._warned = True
            _log.warning("Setting aside events from the future. Check this machine's clock and the hub's.")
        return ahead
