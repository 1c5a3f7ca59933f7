"""How well a node does, and what it is still waiting for."""

from dataclasses import dataclass
from datetime import date
from itertools import groupby

from habitude_client.deciding.record import Record, Tally
from habitude_client.state.folder import State

_ENOUGH_ACTIONS = 200
_DAYS_IN_A_WEEK = 7
_ENOUGH_USES = 3
_MOST_DAYS_APART = 28
"""A longer record is shown by the week, since a single day's few actions make a jagged line."""


@dataclass(frozen=True)
class Accuracy:
    """Of the answers that the node had ready before each action."""

    since: date
    actions: int
    first_choice: float
    first_three: float


@dataclass(frozen=True)
class Need:
    what: str
    why: str
    have: int
    wanted: int
    things: tuple[str, ...] = ()
    """Those that are lacking."""


@dataclass(frozen=True)
class Outlook:
    actions: int
    lately: Accuracy | None
    """Over the last seven days on which anything was done."""
    over_time: tuple[Accuracy, ...]
    waiting_for: tuple[Need, ...]


def outlook(state: State) -> Outlook:
    learner = state.learner()
    days = sorted(learner.record.days.items())
    step = _DAYS_IN_A_WEEK if len(days) > _MOST_DAYS_APART else 1
    periods = groupby(days, key=lambda day: (day[0] - days[-1][0] - 1) // step)
    return Outlook(
        learner.actions,
        _accuracy(days[-_DAYS_IN_A_WEEK:]) if days else None,
        tuple(_accuracy(list(period)) for _, period in periods),
        tuple(need for need in _needs(state, learner.record, learner.actions) if need.have < need.wanted),
    )


def _accuracy(days: list[tuple[int, Tally]]) -> Accuracy:
    actions, first, shortlisted = map(sum, zip(*(tally for _, tally in days), strict=True))
    return Accuracy(date.fromordinal(days[0][0]), actions, first / actions, shortlisted / actions)


def _needs(state: State, record: Record, actions: int) -> list[Need]:
    usable = [thing.id for thing in state.home.things if thing.controllable]
    if not usable:
        return [Need("Something to control", "No thing in this home is marked as controllable.", 0, 1)]
    unused = tuple(id for id in usable if record.uses[id] < _ENOUGH_USES)
    return [
        Need(
            "Actions by people",
            "Use the home as ever, or import its history. What automations do is not counted.",
            actions,
            _ENOUGH_ACTIONS,
        ),
        Need(
            "Days of the week",
            "A weekend is not like a working day.",
            len({day % _DAYS_IN_A_WEEK for day in record.days}),
            _DAYS_IN_A_WEEK,
        ),
        Need(
            "Things seen in use",
            f"Until a thing has been used {_ENOUGH_USES} times, it is ranked much as in other homes.",
            len(usable) - len(unused),
            len(usable),
            unused,
        ),
    ]
