"""Finds the rules that best foresee a goal's presses. They are guesses: only their later record counts."""

from dataclasses import replace

import numpy as np

from habitude_client.habits.conditions import WRONG_COSTS, Conditions, cost
from habitude_client.habits.goal import Goal
from habitude_client.habits.rule import ANYONE_HOME, YES, After, At, Days, Holds, Rule
from habitude_client.habits.timeline import calendar_meets
from habitude_client.habits.timing import grace
from habitude_client.habits.triggers import FEWEST_PRESSES, likely_triggers, times_of
from habitude_client.habits.wall_clock import DAY, Times, all_local
from habitude_client.home.values import Direction

_LEAST_WORTH = 2.0
_MOST_OCCASIONS = 800
_MOST_RULES = 3
_FEWEST_DAYS = 2


def mine(goal: Goal) -> list[Rule]:
    """Best first, and each with another trigger."""
    if len(goal.presses) < FEWEST_PRESSES:
        return []
    bare = [Rule(trigger, (), goal.thing, goal.value) for trigger in likely_triggers(goal)]
    graces = [grace(goal.survey.home, rule) for rule in bare]
    judged = [
        goal.judge(times_of(goal.survey, rule, goal.since)[-_MOST_OCCASIONS:], allowed)
        for rule, allowed in zip(bare, graces, strict=True)
    ]
    if not judged:
        return []
    related = [rule.trigger.subject for rule in bare if isinstance(rule.trigger, After)]
    conditions = Conditions(goal, related, np.concatenate([times for times, _ in judged]))
    found: dict[bytes, tuple[Rule, float]] = {}
    start = 0
    for rule, allowed, (times, foreseen) in zip(bare, graces, judged, strict=True):
        part, start = slice(start, start + len(times)), start + len(times)
        if np.count_nonzero(foreseen) >= FEWEST_PRESSES:
            options = [
                (_worth(times[held], foreseen[held], allowed) - sum(map(cost, chosen)), chosen, times[held])
                for chosen, held in conditions.choices(part, foreseen > 0)
            ]
            worth, best, fired = max(options, key=lambda option: option[0])
            if isinstance(rule.trigger, At) and not best and _only_on_weekdays(goal, foreseen):
                # A first week says nothing of the weekend, when the clock is a poor guide.
                best = (Days(weekend=False),)
            if rule.is_scheduled and rule.direction is Direction.ON and _only_at_home(goal, foreseen):
                # Nor does a time in which someone was always in say anything of an empty home.
                best = tuple(dict.fromkeys((*best, Holds(ANYONE_HOME, YES))))
            if worth >= _LEAST_WORTH:
                # A room and its only sensor would make two rules that say the same.
                found.setdefault(fired.tobytes(), (replace(rule, conditions=best), worth))
    return [rule for rule, _ in sorted(found.values(), key=lambda each: -each[1])[:_MOST_RULES]]


def _only_on_weekdays(goal: Goal, foreseen: Times) -> bool:
    shown = all_local(goal.survey.home.zone, foreseen[foreseen > 0])
    return bool(calendar_meets(Days(weekend=False), shown).all())


def _only_at_home(goal: Goal, foreseen: Times) -> bool:
    code, _ = goal.survey.at(ANYONE_HOME, foreseen[foreseen > 0])
    return bool((code == goal.survey.timeline[ANYONE_HOME].code(YES)).all())


def _worth(times: Times, foreseen: Times, grace: int) -> float:
    """A habit that has fired waits for its outcome, so a burst of triggers counts once."""
    presses = set(foreseen[foreseen > 0].tolist())
    if len({at // DAY for at in presses}) < _FEWEST_DAYS:
        return 0
    missed = times[foreseen == 0]
    wrong = np.count_nonzero(missed[1:] - missed[:-1] > grace) + bool(len(missed))
    return float(len(presses) - WRONG_COSTS * wrong)
