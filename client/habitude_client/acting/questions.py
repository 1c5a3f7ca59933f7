"""What habitude has asked before acting, and what the answers were."""

from dataclasses import dataclass, replace

from habitude_base.errors import HabitudeError
from habitude_client.acting import rows
from habitude_client.acting.commands import Command, issue
from habitude_client.acting.present import changed_by_people
from habitude_client.acting.proposal import Proposal
from habitude_client.home.events import MINUTE
from habitude_client.state.folder import State
from habitude_client.state.journal import EARLIEST

OPEN_FOR = 10 * MINUTE
"""A yes that comes later is about a moment that has passed."""


@dataclass(frozen=True, slots=True)
class Question:
    serial: int
    at: int
    proposal: Proposal
    answer: bool | None = None


def ask(state: State, proposal: Proposal, now: int) -> Question:
    with state.journal.database.writing() as connection:
        [(serial,)] = connection.execute(
            f"INSERT INTO questions ({rows.WRITTEN}, at) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING serial",
            (*rows.to_row(connection, proposal), now),
        ).fetchall()
    return Question(serial, now, proposal)


def questions(state: State, since: int = EARLIEST) -> list[Question]:
    """Answered or not, newest first."""
    found = state.journal.database.rows(
        f"SELECT serial, at, answer, {rows.READ} FROM questions CROSS JOIN things ON number = thing "
        "WHERE at > ? ORDER BY at DESC, serial DESC",
        (since,),
    )
    return [
        Question(serial, at, rows.from_row(row), None if answer is None else bool(answer))
        for serial, at, answer, *row in found
    ]


def open_questions(state: State, now: int) -> list[Question]:
    """A question closes with its answer, with time, or when someone sees to the thing themselves."""
    return [
        each
        for each in questions(state, now - OPEN_FOR)
        if each.answer is None
        and each.proposal.thing in state.home.by_id
        and not changed_by_people(state, each.proposal.thing, each.at, now)
    ]


def answer(state: State, serial: int, yes: bool, now: int, person: str | None = None) -> Command | None:
    """A yes gives the command to send."""
    question = next((each for each in open_questions(state, now) if each.serial == serial), None)
    with state.journal.database.writing(synced=True) as connection:
        # Two people may answer at once, from different processes.
        first = "UPDATE questions SET answer = ? WHERE serial = ? AND answer IS NULL"
        if question is None or not connection.execute(first, (yes, serial)).rowcount:
            raise HabitudeError(f"Question {serial} is not open any more.")
    return issue(state, replace(question.proposal, person=person), now, asked=True) if yes else None
