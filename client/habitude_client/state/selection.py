"""Which part of a home's history is meant: a period, a room, a thing, a person, or where these meet."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from habitude_base.errors import HabitudeError, quoted
from habitude_client.home.events import to_milliseconds
from habitude_client.home.model import Home, Thing
from habitude_client.home.times import read_typed_day, read_typed_time
from habitude_client.state.editing import typed_thing
from habitude_client.state.folder import State
from habitude_client.state.journal import EARLIEST, LATEST
from habitude_protos.vocabulary import Kind


@dataclass(frozen=True)
class Selection:
    since: int = EARLIEST
    until: int = LATEST
    """The first millisecond that is not meant."""
    things: frozenset[str] | None = None
    """With their levels. None is every thing."""
    person: str | None = None
    trackers: frozenset[str] = frozenset()
    """The things that tell where that person is."""
    names: frozenset[str] = frozenset()
    """By which a sentence could mention any of it."""

    @property
    def is_for_all_time(self) -> bool:
        return (self.since, self.until) == (EARLIEST, LATEST)

    def is_told_by(self, text: str) -> bool:
        """By a whole word, so that forgetting Al does not take every sentence about the hall."""
        return any(
            re.search(rf"(?<![a-z]){re.escape(name.casefold())}(?![a-z])", text.casefold())
            for name in self.names
        )


def select(
    state: State,
    now: datetime,
    since: str | None = None,
    until: str | None = None,
    room: str | None = None,
    thing: str | None = None,
    person: str | None = None,
) -> Selection:
    """From what someone typed. A date without a time is all of that day, by the home's clock."""
    home, given = state.whole_home, (since, until, room, thing, person)
    if all(each is None for each in given) or any(each is not None and not each.strip() for each in given):
        raise HabitudeError(
            "Name a period, a room, a thing or a person to forget. `reset` erases all history."
        )
    local = now.astimezone(home.zone)
    first = EARLIEST if since is None else _edge(since, local, days_on=0)
    end = LATEST if until is None else _edge(until, local, days_on=1)
    if first >= end:
        raise HabitudeError("The period must start before it ends.")
    if first > to_milliseconds(now):
        raise HabitudeError("That period has not begun. `habitude freeze` keeps a node from learning.")
    room, person = room and home.room(room), person and person.strip()
    things = _things(state, room, thing)
    trackers = [each for each in (home.things if things is None else things) if _tracks(each, person)]
    names = {name for each in (*(things or ()), *trackers) for name in (each.id, each.label)}
    return Selection(
        first,
        end,
        None if things is None else frozenset(each.id for each in things),
        person,
        frozenset(each.id for each in trackers),
        frozenset(names | set(filter(None, (room, person)))),
    )


def _edge(text: str, now: datetime, days_on: int) -> int:
    if (day := read_typed_day(text, now)) is None or day == date.max:
        return to_milliseconds(read_typed_time(text, now))
    return to_milliseconds(datetime.combine(day + timedelta(days=days_on), time(), now.tzinfo))


def _things(state: State, room: str | None, id: str | None) -> list[Thing] | None:
    home = state.whole_home
    if id is None:
        return None if room is None else [thing for thing in home.things if thing.room == room]
    thing = _thing(state, home, id)
    if room not in (None, thing.room):
        raise HabitudeError(f"{quoted(thing.id)} is not in {quoted(room)}.")
    return [thing]


def _thing(state: State, home: Home, id: str) -> Thing:
    """One that has left the home may still have a history."""
    if id not in home.by_id and state.journal.database.rows("SELECT 1 FROM things WHERE id = ?", (id,)):
        return Thing(id, Kind.OTHER, None, controllable=False)
    return typed_thing(home, id)


def _tracks(thing: Thing, person: str | None) -> bool:
    names = thing.label.casefold(), thing.id.rpartition(".")[2].replace("_", " ").casefold()
    return person is not None and thing.kind is Kind.PRESENCE and person.casefold() in names
