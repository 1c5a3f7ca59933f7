"""Merge history into the journal: all of it at once or none, and without holding up the live writer.

Events are first sorted in a temporary table, which locks nothing. They are then copied in short
transactions under a batch number that hides them, and one last transaction reveals the batch.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass

from habitude_base.progress import Progress, unwatched
from habitude_client.home.aspects import split_level
from habitude_client.home.events import Event
from habitude_client.state.journal import CAUSES, EARLIEST, Journal, raise_epoch
from habitude_client.state.tombstones import Tombstones

_ROWS_AT_ONCE = 50_000
"""About a tenth of a second's work, which is as long as the live writer waits."""
_CAUSE_NUMBER = {cause: number for number, cause in enumerate(CAUSES)}

_STAGE = """
    CREATE TEMP TABLE staged (source, line, at, id, value, occurrence, cause, person);
    CREATE TEMP TABLE directions (source INTEGER PRIMARY KEY, sign);
    CREATE TEMP TABLE sorted (place INTEGER PRIMARY KEY, at, id, value, occurrence, cause, person);
"""
# Within a millisecond, only the order of a file's rows says what came first.
_SORT = """
    INSERT INTO sorted (at, id, value, occurrence, cause, person)
    SELECT at, id, value, occurrence, cause, person FROM staged JOIN directions USING (source)
    ORDER BY at, source, line * sign
"""
_COPY = """
    INSERT OR IGNORE INTO events
    SELECT at, place - :done + (SELECT coalesce(max(tie), 0) FROM events WHERE events.at = sorted.at),
        number, value, occurrence, cause, person, :batch
    FROM sorted CROSS JOIN things USING (id) WHERE place > :done AND place <= :done + :count ORDER BY place
"""
_FIND_CAUSES = """
    CREATE TEMP TABLE explained AS
    SELECT events.at, tie, sorted.cause, sorted.person FROM sorted CROSS JOIN things USING (id)
    CROSS JOIN events USING (at, value, occurrence)
    WHERE thing = number AND sorted.cause AND NOT events.cause
"""
_EXPLAIN = """
    UPDATE events SET cause = explained.cause, person = coalesce(events.person, explained.person)
    FROM explained WHERE (events.at, events.tie) = (explained.at, explained.tie) AND NOT events.cause
"""


@dataclass(frozen=True)
class Merged:
    added: int
    known: int
    left_out: int


def merge(
    journal: Journal,
    sources: Iterable[Iterable[Event]],
    progress: Progress = unwatched,
    ignored: Set[str] = frozenset(),
) -> Merged:
    """Each source is one file's events, in any order. The caller holds the lock that allows one import."""
    database = journal.database
    connection = database.connection
    left_out = 0

    def allowed(events: Iterable[Event]) -> Iterator[Event]:
        nonlocal left_out
        for event in events:
            if split_level(event.thing)[0] in ignored or forgotten.cover(event):
                left_out += 1
            else:
                yield event

    with database.explained():
        if (forgotten := Tombstones(connection, EARLIEST)) or ignored:
            sources = map(allowed, sources)
        try:
            _discard_unfinished(journal)
            connection.executescript(_STAGE)
            with database.reading():
                offered = sum(_stage(connection, number, events) for number, events in enumerate(sources))
                progress("Sorting", 0)
                staged = connection.execute(_SORT).rowcount
            added = _publish(journal, staged, progress)
        finally:
            for table in ("staged", "directions", "sorted", "explained"):
                connection.execute(f"DROP TABLE IF EXISTS temp.{table}")
            _discard_unfinished(journal)
    return Merged(added, offered - added, left_out)


def _stage(connection: sqlite3.Connection, source: int, events: Iterable[Event]) -> int:
    lines = rises = 0

    def rows() -> Iterator[tuple[object, ...]]:
        nonlocal lines, rises
        latest: dict[str, tuple[int, str, int, Counter[str] | None]] = {}
        for lines, (at, thing, value, cause, person) in enumerate(events, 1):
            last_at, last_value, occurrence, taken = latest.get(thing) or (at, None, 0, None)
            if at != last_at or last_value is None:
                rises += (at > last_at) - (at < last_at)
                occurrence, taken = 0, None
            elif value != last_value:
                taken = taken or Counter([last_value])
                occurrence = taken[value]
                taken[value] += 1
            latest[thing] = at, value, occurrence, taken
            yield source, lines, at, thing, value, occurrence, _CAUSE_NUMBER[cause], person

    connection.executemany("INSERT INTO staged VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows())
    # A file with the newest first has its ties backwards too.
    connection.execute("INSERT INTO directions VALUES (?, ?)", (source, -1 if rises < 0 else 1))
    return lines


def _publish(journal: Journal, staged: int, progress: Progress) -> int:
    database = journal.database
    ids = database.rows("SELECT DISTINCT id FROM sorted")
    with database.writing() as connection:
        [(batch,)] = connection.execute("INSERT INTO imports DEFAULT VALUES RETURNING batch").fetchall()
        connection.executemany("INSERT OR IGNORE INTO things (id) VALUES (?)", ids)
    added, earliest = 0, []
    for done in range(0, staged, _ROWS_AT_ONCE):
        progress("Adding to the journal", done / staged)
        with database.writing() as connection:
            added += connection.execute(
                _COPY, {"batch": batch, "done": done, "count": _ROWS_AT_ONCE}
            ).rowcount
    database.connection.execute(_FIND_CAUSES)
    if added:
        earliest = database.rows(
            "SELECT at FROM events WHERE at >= (SELECT at FROM sorted WHERE place = 1) AND batch = ? LIMIT 1",
            (batch,),
        )
    earliest += database.rows("SELECT at FROM explained ORDER BY at LIMIT 1")
    with database.writing(synced=True) as connection:
        connection.execute(_EXPLAIN)
        connection.execute("DELETE FROM imports WHERE batch = ?", (batch,))
        if earliest:
            raise_epoch(connection, min(earliest)[0])
    return added


def _discard_unfinished(journal: Journal) -> None:
    if journal.database.rows("SELECT batch FROM imports"):
        with journal.database.writing() as connection:
            connection.execute("DELETE FROM events WHERE batch IN (SELECT batch FROM imports)")
            connection.execute("DELETE FROM imports")
