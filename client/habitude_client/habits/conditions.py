"""The conditions that could narrow a trigger, and the search for the best one or two."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from habitude_client.deciding.arrays import Flags, Floats, Ints
from habitude_client.habits.goal import Goal
from habitude_client.habits.rule import (
    ANYONE_HOME,
    DARK,
    SITUATION,
    Between,
    Condition,
    Days,
    Holds,
    Subject,
    Topic,
)
from habitude_client.habits.timeline import calendar_meets, subject_meets
from habitude_client.habits.wall_clock import Times, all_local
from habitude_client.home.events import HOUR

WRONG_COSTS = 2.0

_CALENDAR: tuple[Days | Between, ...] = (
    Days(weekend=False),
    Days(weekend=True),
    *(
        Between(*hours)
        for hours in ((6, 12), (12, 18), (18, 0), (0, 6), (6, 18), (18, 6), (22, 6), (6, 22), (6, 0))
    ),
)
_HOURS_IN_A_WEEK = 7 * 24
_SPANS = ((0, False), (120, False), (120, True), (600, False), (600, True))
"""Seconds for which a value must have held or, if negated, within which it must have been otherwise."""
_MOST_NEIGHBOURS = 16
_MOST_VALUES = 8
_BEAM = 8
_PLAIN_COST, _FUSSY_COST = 1.0, 2.0
"""The presses that a condition must be worth. Among hundreds some fit by chance, but few plain ones."""


class Conditions:
    """Every condition about a goal's surroundings, and whether it held at each of some times."""

    def __init__(self, goal: Goal, related: Iterable[Subject], times: Times) -> None:
        survey = goal.survey
        shown = all_local(survey.home.zone, times)
        self.options: list[Condition] = list(_CALENDAR)
        rows = [_CALENDAR_HELD.take(shown // HOUR % _HOURS_IN_A_WEEK, axis=1)]
        costs = [_CALENDAR_COSTS]
        neighbours = survey.in_room.get(goal.room, [])[:_MOST_NEIGHBOURS]
        for subject in dict.fromkeys([DARK, ANYONE_HOME, goal.target, *neighbours, *related, SITUATION]):
            if values := survey.timeline[subject].values:
                about = _about(subject, tuple(values.items())[:_MOST_VALUES])
                held = subject_meets(about.wanted, about.seconds, about.negated, *survey.at(subject, times))
                self.options += about.options
                rows.append(held.reshape(len(about.options), -1))
                costs.append(about.costs)
        self._held, self._costs = np.concatenate(rows), np.concatenate(costs)

    def choices(self, part: slice, right: Flags) -> Iterator[tuple[tuple[Condition, ...], Flags]]:
        """No condition, the best one, and the best two, for a part of the times. Each with where it held."""
        yield (), np.ones(len(right), bool)
        if right.all():
            return
        held = self._held[:, part]
        weighed = held.astype(np.float32)
        worth = np.where(right, 1, -WRONG_COSTS).astype(np.float32)
        kept, net = weighed @ right.astype(np.float32), weighed @ worth
        best = int((net - self._costs).argmax())
        yield (self.options[best],), held[best]
        # The better half of a pair need not pay by itself, so the beam favours keeping the presses.
        fired = kept + (kept - net) / WRONG_COSTS
        beam = np.argsort(-(kept**2) / (fired + self._costs), kind="stable")[:_BEAM]
        pairs = (weighed[beam] * worth) @ weighed.T - self._costs - self._costs[beam, None]
        place, other = divmod(int(pairs.argmax()), len(self.options))
        yield (self.options[beam[place]], self.options[other]), held[beam[place]] & held[other]


def cost(condition: Condition) -> float:
    is_plain = isinstance(condition, Days) or (
        isinstance(condition, Holds) and condition.subject in (DARK, ANYONE_HOME) and not condition.seconds
    )
    return _PLAIN_COST if is_plain else _FUSSY_COST


_CALENDAR_HELD = np.array([calendar_meets(each, np.arange(_HOURS_IN_A_WEEK) * HOUR) for each in _CALENDAR])
_CALENDAR_COSTS: Floats = np.array(list(map(cost, _CALENDAR)), np.float32)


class _About(NamedTuple):
    """The conditions about one subject. Their terms broadcast to values by spans by times."""

    options: list[Holds]
    costs: Floats
    wanted: Ints
    seconds: Ints
    negated: Flags


@lru_cache(maxsize=1024)
def _about(subject: Subject, codes: tuple[tuple[str, int], ...]) -> _About:
    spans = _SPANS if subject.topic in (Topic.THING, Topic.EMPTY, Topic.ANYONE_HOME) else _SPANS[:1]
    options = [Holds(subject, value, *span) for value, _ in codes for span in spans]
    seconds, negated = (np.array(each)[:, None] for each in zip(*spans, strict=True))
    wanted = np.array([code for _, code in codes], np.int8)[:, None, None]
    return _About(options, np.array(list(map(cost, options)), np.float32), wanted, seconds, negated)
