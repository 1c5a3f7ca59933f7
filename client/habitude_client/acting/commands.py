"""The journal of commands: what habitude did and why. Each is on the disk before it is sent."""

import json
from dataclasses import dataclass

from habitude_base.errors import HabitudeError
from habitude_client.acting import rows
from habitude_client.acting.present import value_of
from habitude_client.acting.proposal import Levels, Proposal
from habitude_client.home.aspects import level_id
from habitude_client.state.folder import State
from habitude_client.state.journal import EARLIEST

_ALL = -1
_UNCONFIRMED = " It may have been carried out all the same."


@dataclass(frozen=True, slots=True)
class Command:
    serial: int
    at: int
    proposal: Proposal
    asked: bool
    """Whether someone requested it, or said yes to it."""
    previous: str | None
    previous_levels: Levels
    undoes: int | None
    failure: str | None
    """Why the hub did not take it, or did not say that it had."""

    def is_unconfirmed(self) -> bool:
        return self.failure is not None and self.failure.endswith(_UNCONFIRMED)

    def may_have_effect(self) -> bool:
        return self.failure is None or self.is_unconfirmed()


def issue(state: State, proposal: Proposal, now: int, *, asked: bool, undoes: int | None = None) -> Command:
    """For this package only, once the guard is satisfied."""
    before = {aspect: value_of(state, level_id(proposal.thing, aspect), now) for aspect in proposal.levels}
    levels = json.dumps({aspect: level for aspect, level in before.items() if level})
    previous = value_of(state, proposal.thing, now)
    with state.journal.database.writing(synced=True) as connection:
        [(serial,)] = connection.execute(
            f"INSERT INTO commands ({rows.WRITTEN}, at, asked, previous, previous_levels, undoes) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING serial",
            (*rows.to_row(connection, proposal), now, asked, previous, levels, undoes),
        ).fetchall()
    return command(state, serial)


def note_failure(state: State, failed: Command, why: str, *, unconfirmed: bool = False) -> str:
    """Gives what it has noted."""
    failure = why + _UNCONFIRMED if unconfirmed else why
    with state.journal.database.writing() as connection:
        connection.execute("UPDATE commands SET failure = ? WHERE serial = ?", (failure, failed.serial))
    return failure


def commands(state: State, since: int = EARLIEST, most: int = _ALL) -> list[Command]:
    """Newest first."""
    return _select(state, "at > ? ORDER BY at DESC, serial DESC LIMIT ?", since, most)


def command(state: State, serial: int) -> Command:
    if found := _select(state, "serial = ?", serial):
        return found[0]
    raise HabitudeError(f"There is no command number {serial}.")


def _select(state: State, condition: str, *parameters: int) -> list[Command]:
    found = state.journal.database.rows(
        f"SELECT serial, at, asked, previous, previous_levels, undoes, failure, {rows.READ} "
        f"FROM commands CROSS JOIN things ON number = thing WHERE {condition}",
        parameters,
    )
    return [
        Command(
            serial, at, rows.from_row(row), bool(asked), previous, rows.read_levels(levels), undoes, failure
        )
        for serial, at, asked, previous, levels, undoes, failure, *row in found
    ]
