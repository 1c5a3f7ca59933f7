"""When habitude keeps still: quiet hours, away and guest modes, and a daily cap on questions."""

from dataclasses import dataclass, replace
from datetime import time
from enum import StrEnum, auto

from habitude_base.errors import HabitudeError, quoted
from habitude_base.plain import plain
from habitude_client.acting.proposal import Proposal
from habitude_client.acting.questions import questions
from habitude_client.home.events import to_datetime, to_milliseconds
from habitude_client.home.hours import hours_in
from habitude_client.home.values import Direction
from habitude_client.state.folder import State
from habitude_client.state.unusual import away_or_with_guests

HABIT = "habit:"
"""How the source of a habit's proposals begins. A routine keeps the hours that its author gave it."""
MOST_QUESTIONS = 100


class Mode(StrEnum):
    HOME = auto()
    AWAY = auto()
    """Habits switch nothing on."""
    GUESTS = auto()
    """Habits do nothing."""


@dataclass(frozen=True, slots=True)
class Manners:
    mode: Mode = Mode.HOME
    quiet_hours: str | None = "23:00-06:00"
    """Habits switch nothing on, and nobody is asked anything."""
    questions_a_day: int = 5
    ask: str | None = None
    """Whom to ask."""

    def is_quiet(self, clock: time) -> bool:
        hours = hours_in(self.quiet_hours or "")
        return hours is not None and hours.include(clock)


def manners(state: State) -> Manners:
    stored = Manners(**state.journal.setting("manners") or {})
    return replace(stored, mode=Mode(stored.mode))


def change_manners(
    state: State,
    now: int,
    mode: Mode | None = None,
    quiet_hours: str | None = None,
    questions_a_day: int | None = None,
    ask: str | None = None,
) -> Manners:
    """Whatever is None stays as it is. Quiet hours and the person to ask can be "none"."""
    before = changed = manners(state)
    unusual = away_or_with_guests(state.journal)
    if mode is not None:
        changed = replace(changed, mode=mode)
        if before.mode is Mode.HOME and mode is not Mode.HOME:
            unusual.append((now, None))
        elif mode is Mode.HOME:
            unusual = [(start, now if end is None else end) for start, end in unusual]
    if quiet_hours is not None:
        changed = replace(changed, quiet_hours=None if _is_none(quiet_hours) else _hours(quiet_hours))
    if questions_a_day is not None:
        if not 0 <= questions_a_day <= MOST_QUESTIONS:
            raise HabitudeError(f"There can be 0 to {MOST_QUESTIONS} questions a day, not {questions_a_day}.")
        changed = replace(changed, questions_a_day=questions_a_day)
    if ask is not None:
        changed = replace(changed, ask=None if _is_none(ask) else ask.strip())
    state.journal.set(manners=plain(changed), unusual=unusual or None)
    return changed


def why_still(state: State, proposal: Proposal, now: int) -> str | None:
    """Why a habit may neither act nor ask just now."""
    if not proposal.source.startswith(HABIT):
        return None
    chosen = manners(state)
    if chosen.mode is Mode.GUESTS:
        return "There are guests."
    if proposal.direction is Direction.OFF:
        return None
    if chosen.mode is Mode.AWAY:
        return "The household is away."
    if proposal.direction is Direction.ON and chosen.is_quiet(_clock(state, now)):
        return "These are quiet hours."
    return None


def why_not_ask(state: State, now: int) -> str | None:
    chosen = manners(state)
    if chosen.is_quiet(_clock(state, now)):
        return "Nobody is asked in quiet hours."
    today = to_datetime(now).astimezone(state.home.zone).replace(hour=0, minute=0, second=0, microsecond=0)
    if len(questions(state, to_milliseconds(today) - 1)) >= chosen.questions_a_day:
        return "There have been enough questions today."
    return None


def addressed(state: State, proposal: Proposal) -> Proposal:
    """To the person who was chosen to be asked, unless it names someone."""
    return replace(proposal, person=proposal.person or manners(state).ask)


def _clock(state: State, now: int) -> time:
    return to_datetime(now).astimezone(state.home.zone).time()


def _is_none(typed: str) -> bool:
    return typed.strip().casefold() in ("", "none", "off", "nobody")


def _hours(typed: str) -> str:
    if (hours := hours_in(typed)) and hours.start != hours.end:
        return f"{hours.start:%H:%M}-{hours.end:%H:%M}"
    raise HabitudeError(f"{quoted(typed)} are not quiet hours. Give two times, such as 23:00-06:30, or none.")
