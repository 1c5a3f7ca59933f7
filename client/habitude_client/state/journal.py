"""Everything that happened in a home, in time order. Also the only channel between its processes."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import StrEnum, auto
from pathlib import Path
from typing import Any, NamedTuple

from habitude_base.database import Database
from habitude_base.files import sync
from habitude_client.home.events import BY_PEOPLE, BY_SOMEONE, Cause, Event, Refusal
from habitude_client.state.schema import MIGRATIONS
from habitude_client.state.tombstones import Tombstones

CAUSES = (Cause.UNKNOWN, Cause.PERSON, Cause.AUTOMATION, Cause.HABITUDE, Cause.FROZEN)
"""Stored by position."""
EARLIEST, LATEST = -(1 << 62), 1 << 62

PAGE = 5000

_SYNC_SECONDS = 1
_EVENTS = "SELECT at, id, value, cause, person, tie FROM history CROSS JOIN things ON number = thing"
_OF_THING = "thing = (SELECT number FROM things WHERE id = ?)"


class Mark(StrEnum):
    PERSON = auto()
    MACHINE = auto()


class Position(NamedTuple):
    """A place in the journal: just after this event."""

    at: int = EARLIEST
    tie: int = 0


START = Position()


class Journal:
    def __init__(self, path: Path) -> None:
        self.database = Database(path, MIGRATIONS)
        self._sync: threading.Timer | None = None

    def close(self) -> None:
        if self._sync:
            self._sync.cancel()
            self._sync_log()
        self.database.close()

    def append(self, event: Event) -> bool:
        return self.extend([event])[0]

    def extend(self, events: Sequence[Event]) -> list[bool]:
        """Add those that are neither known nor forgotten: safe from a kill, and soon from a power cut."""
        if not events:
            return []
        with self.database.writing() as connection:
            forgotten = Tombstones(connection, min(event.at for event in events))
            added = [
                not (forgotten and forgotten.cover(each)) and _append(connection, each) for each in events
            ]
        # A sync for each event would cost 4 ms and wear out an SD card.
        if self._sync is None:
            self._sync = threading.Timer(_SYNC_SECONDS, self._sync_log)
            self._sync.daemon = True
            self._sync.start()
        return added

    def refuse(self, refusal: Refusal) -> None:
        """It counts from after the latest event, since that is what the resident had before them."""
        with self.database.writing(synced=True) as connection:
            span = self.span()
            at = max(refusal.at, span[1] + 1) if span else refusal.at
            connection.execute(
                "INSERT INTO refusals (at, thing, value, person) VALUES (?, ?, ?, ?)",
                (at, thing_number(connection, refusal.thing), refusal.value, refusal.person),
            )

    def refusals(self, after: int = 0) -> list[tuple[int, Refusal]]:
        """Each with its serial number."""
        rows = self.database.rows(
            "SELECT serial, at, id, value, person FROM refusals CROSS JOIN things ON number = thing "
            "WHERE serial > ? ORDER BY serial",
            (after,),
        )
        return [(serial, Refusal(*row)) for serial, *row in rows]

    def page(self, after: Position, size: int) -> list[tuple[Position, Event]]:
        """The next events, each with its place."""
        rows = self._rows_after(after, size)
        return list(zip(map(_position, rows), self._events_of(rows), strict=True))

    def latest(self, things: Iterable[str], most: int, among: int) -> list[Event]:
        """Of these things, newest first. The search ends so many events back."""
        rows = self.database.rows(
            f"SELECT * FROM ({_EVENTS} ORDER BY at DESC, tie DESC LIMIT ?) "
            "WHERE id IN (SELECT value FROM json_each(?)) LIMIT ?",
            (among, json.dumps([*things]), most),
        )
        return self._events_of(rows[::-1])[::-1]

    def of_thing(self, id: str, since: int, until: int) -> list[Event]:
        """After `since`, and up to and including `until`."""
        query = f"{_EVENTS} WHERE {_OF_THING} AND at > ? AND at <= ? ORDER BY at, tie"
        return self._events_of(self.database.rows(query, (id, since, until)))

    def value_at(self, id: str, at: int) -> str | None:
        query = f"SELECT value FROM history WHERE {_OF_THING} AND at <= ? ORDER BY at DESC, tie DESC LIMIT 1"
        return next((value for (value,) in self.database.rows(query, (id, at))), None)

    def events(self, at_once: int = PAGE) -> Iterator[Event]:
        after = START
        while rows := self._rows_after(after, at_once):
            yield from self._events_of(rows)
            after = _position(rows[-1])

    def span(self) -> tuple[int, int] | None:
        """The times of the first event and the last."""
        [(first, last)] = self.database.rows(
            "SELECT (SELECT at FROM history ORDER BY at LIMIT 1), "
            "(SELECT at FROM history ORDER BY at DESC LIMIT 1)"
        )
        return None if first is None else (first, last)

    def rewritten(self, after_epoch: int) -> tuple[int, int | None]:
        """The present epoch, and the earliest time at which the past has changed since an earlier one."""
        [(epoch, since)] = self.database.rows(
            "SELECT max(epoch), min(since) FROM rewrites WHERE epoch > ?", (after_epoch,)
        )
        return epoch or after_epoch, since

    def reaches(self, epoch: int, position: Position) -> bool:
        """Whether the journal has come this far. A power cut or an old backup can set it back."""
        found = self.database.rows("SELECT 1 FROM history WHERE at = ? AND tie = ?", position)
        return bool(found) and (not epoch or self.rewritten(epoch - 1)[0] >= epoch)

    def setting(self, name: str) -> Any:
        """Anything that JSON can hold, or None if it was never set."""
        rows = self.database.rows("SELECT value FROM settings WHERE name = ?", (name,))
        return json.loads(rows[0][0]) if rows else None

    def set(self, **settings: Any) -> None:
        """Change settings together, durably. None removes one."""
        with self.database.writing(synced=True):
            self.put(**settings)

    def put(self, **settings: Any) -> None:
        """As `set`, within a transaction of the caller's."""
        connection = self.database.connection
        for name, value in settings.items():
            connection.execute("DELETE FROM settings WHERE name = ?", (name,))
            if value is not None:
                connection.execute("INSERT INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    def marks(self) -> dict[str, Mark]:
        """By name, in folded case."""
        return {name: Mark(given) for name, given in (self.setting("marks") or {}).items()}

    def _rows_after(self, after: Position, most: int) -> list[Any]:
        query = f"{_EVENTS} WHERE (at, tie) > (?, ?) ORDER BY at, tie LIMIT ?"
        return self.database.rows(query, (*after, most))

    def _events_of(self, rows: list[Any]) -> list[Event]:
        """Marks and pauses are applied here, so that nothing that learns has to know of them."""
        if not rows:
            return []
        page = [Event(at, id, value, CAUSES[cause], person) for at, id, value, cause, person, _ in rows]
        if any(each.person for each in page) and (marks := self.marks()):
            page = [as_marked(each, marks) for each in page]
        for since, until in self.database.rows(
            "SELECT since, until FROM pauses WHERE of = 'learning' AND until > ? AND since <= ?",
            (page[0].at, page[-1].at),
        ):
            page = [
                each._replace(cause=Cause.FROZEN)
                if since <= each.at < until and each.cause in BY_PEOPLE
                else each
                for each in page
            ]
        return page

    def _sync_log(self) -> None:
        self._sync = None
        # The log is gone if the last connection has closed, and then all of it is on the disk.
        with suppress(FileNotFoundError):
            sync(self.database.path.with_name(f"{self.database.path.name}-wal"))


def as_marked(event: Event, marks: Mapping[str, Mark]) -> Event:
    match event.person and marks.get(event.person.casefold()):
        case Mark.MACHINE if event.cause in BY_SOMEONE:
            return event._replace(cause=Cause.AUTOMATION)
        case Mark.PERSON if event.cause is Cause.AUTOMATION:
            # The name is a remote's, and does not say who held it.
            return event._replace(cause=Cause.PERSON, person=None)
    return event


def thing_number(connection: sqlite3.Connection, id: str) -> int:
    found = connection.execute("SELECT number FROM things WHERE id = ?", (id,)).fetchone()
    found = (
        found or connection.execute("INSERT INTO things (id) VALUES (?) RETURNING number", (id,)).fetchone()
    )
    return int(found[0])


def raise_epoch(connection: sqlite3.Connection, since: int) -> None:
    """Tell every working model that has read as far as this time to think again."""
    connection.execute("INSERT INTO rewrites (since) VALUES (?)", (since,))
    # Whoever has missed an earlier rewrite has missed this one too.
    connection.execute("DELETE FROM rewrites WHERE since >= ? AND epoch < last_insert_rowid()", (since,))


def _position(row: Sequence[Any]) -> Position:
    return Position(row[0], row[-1])


def _append(connection: sqlite3.Connection, event: Event) -> bool:
    at, value, cause = event.at, event.value, CAUSES.index(event.cause)
    thing = thing_number(connection, event.thing)
    earlier = connection.execute(
        "SELECT tie, value, cause, batch IN (SELECT batch FROM imports) FROM events INDEXED BY identity "
        "WHERE at = ? AND thing = ? ORDER BY tie",
        (at, thing),
    ).fetchall()
    if earlier and earlier[-1][1] == value:
        tie, _, known_cause, hidden = earlier[-1]
        if hidden or (cause and not known_cause):
            connection.execute(
                "UPDATE events SET batch = 0, cause = iif(cause, cause, ?), person = coalesce(person, ?) "
                "WHERE at = ? AND tie = ?",
                (cause, event.person, at, tie),
            )
            raise_epoch(connection, at)
        return bool(hidden)
    if connection.execute("SELECT 1 FROM history WHERE at > ? LIMIT 1", (at,)).fetchone():
        raise_epoch(connection, at)
    connection.execute(
        "INSERT INTO events SELECT :at, coalesce(max(tie), 0) + 1, :thing, :value, :occurrence, :cause, "
        ":person, 0 FROM events WHERE at = :at",
        {
            "at": at,
            "thing": thing,
            "value": value,
            "occurrence": sum(row[1] == value for row in earlier),
            "cause": cause,
            "person": event.person,
        },
    )
    return True
