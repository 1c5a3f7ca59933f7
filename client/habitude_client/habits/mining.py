"""Finds the rules that best foresee a goal's presses. They are guesses: only their later record counts."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from habitude_client.habits.conditions import WRONG_COSTS, Conditions, cost
from habitude_client.habits.goal import Goal
from habitude_client.habits.rule import ANYONE_HOME, DARK, YES, After, At, Days, Holds, Rule, Trigger
from habitude_client.habits.timeline import calendar_meets
from habitude_client.habits.timing import grace
from habitude_client.habits.triggers import FEWEST_PRESSES, likely_triggers, times_of
from habitude_client.habits.wall_clock import Times, all_local
from habitude_client.home.events import DAY
from habitude_client.home.values import Direction

_LEAST_WORTH = 2.0
_MOST_OCCASIONS = 800
_MOST_RULES = 3
_FEWEST_DAYS = 2
_DEVIATIONS = 3
"""By how far a trigger in another room must beat luck. A large home has hundreds of them."""


class _Lead(NamedTuple):
    """A trigger without conditions: when it came, and the press that it foresaw each time, or 0."""

    rule: Rule
    grace: int
    times: Times
    foreseen: Times


def mine(goal: Goal) -> list[Rule]:
    """Best first, and each with another trigger."""
    if len(goal.presses) < FEWEST_PRESSES or not (leads := list(_leads(goal))):
        return []
    related = [lead.rule.trigger.subject for lead in leads if isinstance(lead.rule.trigger, After)]
    conditions = Conditions(goal, related, np.concatenate([lead.times for lead in leads]))
    found: dict[bytes, tuple[Rule, float]] = {}
    start = 0
    for rule, allowed, times, foreseen in leads:
        part, start = slice(start, start + len(times)), start + len(times)
        options = [
            (_worth(times[held], foreseen[held], allowed) - sum(map(cost, chosen)), chosen, held)
            for chosen, held in conditions.choices(part, foreseen > 0)
        ]
        worth, best, held = max(options, key=lambda option: option[0])
        if worth >= _LEAST_WORTH:
            # A room and its only sensor would make two rules that say the same.
            rule = _cautious(goal, replace(rule, conditions=best), foreseen[foreseen > 0])
            found.setdefault(times[held].tobytes(), (rule, worth))
    return [rule for rule, _ in sorted(found.values(), key=lambda each: -each[1])[:_MOST_RULES]]


def _leads(goal: Goal) -> Iterator[_Lead]:
    survey = goal.survey
    for trigger in likely_triggers(goal):
        rule = Rule(trigger, (), goal.thing, goal.value)
        allowed = grace(survey.home, rule)
        times, foreseen = goal.judge(times_of(survey, rule, goal.since)[-_MOST_OCCASIONS:], allowed)
        right = int(np.count_nonzero(foreseen))
        if right < FEWEST_PRESSES or (_is_remote(goal, trigger) and _may_be_luck(goal, right, len(times))):
            continue
        yield _Lead(rule, allowed, times, foreseen)


def _is_remote(goal: Goal, trigger: Trigger) -> bool:
    return isinstance(trigger, After) and trigger.subject != DARK and not goal.is_near(trigger.subject)


def _may_be_luck(goal: Goal, right: int, occasions: int) -> bool:
    """A light that is never on for long goes off soon after any busy sensor, however far away."""
    expected = occasions * goal.luck
    return right - expected <= _DEVIATIONS * math.sqrt(expected * (1 - goal.luck))


def _cautious(goal: Goal, rule: Rule, presses: Times) -> Rule:
    """The rule, kept out of circumstances of which its presses say nothing."""
    survey, conditions = goal.survey, rule.conditions
    # A first week says nothing of the weekend, when the clock is a poor guide.
    if isinstance(rule.trigger, At) and not conditions:
        weekday = Days(weekend=False)
        if calendar_meets(weekday, all_local(survey.home.zone, presses)).all():
            conditions = (weekday,)
    # Nor does a time in which someone was always in say anything of an empty home.
    if rule.is_scheduled and rule.direction is Direction.ON:
        code, _ = survey.at(ANYONE_HOME, presses)
        if (code == survey.timeline[ANYONE_HOME].code(YES)).all():
            conditions = tuple(dict.fromkeys((*conditions, Holds(ANYONE_HOME, YES))))
    return replace(rule, conditions=conditions)


def _worth(times: Times, foreseen: Times, grace: int) -> float:
    """A habit that has fired waits for its outcome, so a burst of triggers counts once."""
    presses = set(foreseen[foreseen > 0].tolist())
    if len({at // DAY for at in presses}) < _FEWEST_DAYS:
        return 0
    missed = times[foreseen == 0]
    wrong = np.count_nonzero(missed[1:] - missed[:-1] > grace) + bool(len(missed))
    return float(len(presses) - WRONG_COSTS * wrong)
