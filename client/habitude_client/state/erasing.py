"""Take history out of a node's folder: some of it to forget, or all of it to move out.

Every table takes part through the names of its columns: `at`, `person`, `reason`, and `thing` or any that
ends in `_thing`. So does every setting: see `erasing_settings`.
"""

import json
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from habitude_base.errors import HabitudeError, StorageError
from habitude_client.home.aspects import split_level
from habitude_client.state import erasing_settings, tokens
from habitude_client.state.folder import State
from habitude_client.state.journal import EARLIEST, LATEST, raise_epoch, thing_number
from habitude_client.state.locks import HISTORY, only_one
from habitude_client.state.scrubbing import scrub
from habitude_client.state.selection import Selection
from habitude_client.state.tombstones import NOBODY, bury

_BOOKKEEPING = frozenset({"settings", "things", "imports", "rewrites", "tombstones"})
_NO_REASON = "The reason has been forgotten."


def count(state: State, selection: Selection) -> int:
    """How many events would be erased."""
    with state.journal.database.reading() as connection:
        chosen = _choosing(connection, selection)["events"]
        return int(connection.execute(f"SELECT count(*) FROM history WHERE {chosen}").fetchone()[0])


def erase(state: State, selection: Selection, now: int) -> int:
    """Gives the number of events erased. What happens after `now` is journalled as ever."""
    with _erasure(state, now) as connection:
        lived = state.journal.span()
        tables = _choosing(connection, selection)
        _note_teacher(state, tables["events"])
        erased = {
            table: connection.execute(f"DELETE FROM {table} WHERE {chosen}").rowcount
            for table, chosen in tables.items()
        }
        _blank_reasons(connection, selection)
        erasing_settings.forget(state.journal, selection, now)
        _leave_tombstones(state, selection, lived, max(now, lived[1] if lived else now) + 1)
        if selection.person and selection.is_for_all_time and selection.things is None:
            tokens.revoke(state.folder, selection.person)
    return erased["events"]


def erase_all(state: State, now: int) -> int:
    """Rooms, things, the hub and what was forgotten or ignored stay. Gives the number of events erased."""
    with _erasure(state, now) as connection:
        erased = {table: connection.execute(f"DELETE FROM {table}").rowcount for table in _tables(connection)}
        erasing_settings.reset(state.journal)
        state.journal.put(reset_at=now, withdrawal_due=True if state.journal.setting("shared") else None)
        tokens.revoke_all(state.folder)
    state.change_common(None)
    state.change_prior(None)
    return erased["events"]


@contextmanager
def unless_erased(state: State) -> Iterator[Callable[[], None]]:
    """Around work on history. Call what it gives just before the result is stored or sent."""
    before = state.journal.setting("erased_at")

    def check() -> None:
        if state.journal.setting("erased_at") != before:
            raise HabitudeError(
                "Some history was forgotten meanwhile, so the result was discarded. Try again."
            )

    yield check


@contextmanager
def _erasure(state: State, now: int) -> Iterator[sqlite3.Connection]:
    journal = state.journal
    with only_one(state.folder, HISTORY):
        with journal.database.writing(synced=True) as connection:
            yield connection
            raise_epoch(connection, EARLIEST)
            erased_at = max(now, (journal.setting("erased_at") or 0) + 1)
            journal.put(erased_at=erased_at, scrub_due=True, revision=os.urandom(8).hex())
        try:
            scrub(state.folder, journal)
        except StorageError as error:
            raise StorageError(f"It is out of use, but not yet wiped from the disk. {error}") from error


def _tables(connection: sqlite3.Connection) -> dict[str, list[str]]:
    """Those that hold history, each with its columns."""
    listed = connection.execute(
        "SELECT listed.name, json_group_array(columns.name) FROM sqlite_schema AS listed, "
        "pragma_table_info(listed.name) AS columns WHERE listed.type = 'table' "
        "AND listed.name NOT LIKE 'sqlite%' GROUP BY listed.name"
    )
    return {table: json.loads(columns) for table, columns in listed if table not in _BOOKKEEPING}


def _choosing(connection: sqlite3.Connection, selection: Selection) -> dict[str, str]:
    """For each table that can hold what is selected, the condition on its rows. It holds only numbers."""
    person = (selection.person or "").casefold()
    connection.create_function("is_chosen", 1, lambda name: name.casefold() == person)
    numbers = {
        number: split_level(id)[0] for number, id in connection.execute("SELECT number, id FROM things")
    }

    def among(columns: list[str], ids: frozenset[str]) -> str:
        listed = ", ".join(str(number) for number, id in numbers.items() if id in ids)
        held = [f"{name} IN ({listed})" for name in columns if name == "thing" or name.endswith("_thing")]
        return " OR ".join(held) or "0"

    conditions = {}
    for table, columns in _tables(connection).items():
        parts = []
        if not selection.is_for_all_time:
            parts.append(f"at >= {selection.since} AND at < {selection.until}" if "at" in columns else "0")
        if selection.things is not None:
            parts.append(among(columns, selection.things))
        if selection.person:
            named = "person IS NOT NULL AND is_chosen(person)" if "person" in columns else "0"
            parts.append(f"{named} OR {among(columns, selection.trackers)}")
        conditions[table] = " AND ".join(f"({part})" for part in parts) or "1"
    return conditions


def _note_teacher(state: State, chosen: str) -> None:
    """The withdrawal is noted with the erasure, so that neither a kill nor a server that is down loses it."""
    if shared := state.journal.setting("shared"):
        _, last = shared.get("span") or (EARLIEST, LATEST)
        if state.journal.database.rows(f"SELECT 1 FROM history WHERE at <= ? AND {chosen} LIMIT 1", (last,)):
            state.journal.put(withdrawal_due=True)


def _blank_reasons(connection: sqlite3.Connection, selection: Selection) -> None:
    """A command's reason can tell what another thing had just done."""
    connection.create_function("tells", 1, cache(selection.is_told_by))
    for table, columns in _tables(connection).items():
        if "reason" in columns:
            within = f"at >= {selection.since} AND at < {selection.until}" if "at" in columns else "1"
            connection.execute(
                f"UPDATE {table} SET reason = ? WHERE {within} AND tells(reason)", (_NO_REASON,)
            )


def _leave_tombstones(state: State, selection: Selection, lived: tuple[int, int] | None, end: int) -> None:
    connection, since, until = state.journal.database.connection, selection.since, min(selection.until, end)

    def numbers(ids: frozenset[str] | None) -> list[int | None]:
        return [None] if ids is None else [thing_number(connection, id) for id in sorted(ids)]

    bury(connection, since, until, numbers(selection.things), selection.person)
    if selection.person:
        bury(connection, since, until, numbers(selection.trackers), None)
    if selection.person and lived:
        # Most files do not say who did what, so for the time that the journal covered, none may add actions.
        usable = frozenset(thing.id for thing in state.whole_home.things if thing.controllable)
        things = usable if selection.things is None else usable & selection.things
        bury(connection, max(since, lived[0]), min(until, lived[1] + 1), numbers(things), NOBODY)
