"""The nightly review: drop the guesses that failed, and look for new ones where presses are piling up."""

from bisect import bisect_left
from dataclasses import dataclass, field

from habitude_client.habits.goal import Goal
from habitude_client.habits.habit import Habit
from habitude_client.habits.mining import mine
from habitude_client.habits.record import Standing
from habitude_client.habits.rule import Subject, Topic
from habitude_client.habits.survey import Survey
from habitude_client.habits.trials import Trials
from habitude_client.habits.triggers import FEWEST_PRESSES
from habitude_client.home.events import DAY

MEMORY = 56 * DAY

_LATELY = 8 * DAY
"""Searched by itself too, so that a new schedule need not outweigh the old."""
_MOST_PRESSES = 150
_GROWTH = 0.1
"""A goal is not searched again until this share of its presses is new."""
_EAGER_SEARCHES = 8
_NIGHTS_FOR_ALL = 28
_MOST_IN_SHADOW = 6
"""For one goal. The more guesses are on trial, the likelier one is to pass by chance."""
_IDLE = 28 * DAY


@dataclass
class Presses:
    """When a person made one change that no proven habit had foreseen."""

    times: list[int] = field(default_factory=list)
    new: int = 0
    searches: int = 0


def review(survey: Survey, trials: Trials, presses: dict[tuple[str, str], Presses], kept: set[str]) -> None:
    """`kept` are the keys of the habits that the resident has decided on. They are never dropped."""
    now = survey.now
    for habit in list(trials.habits.values()):
        if habit.rule.key not in kept and _has_failed(habit, now):
            trials.remove(habit)
    for goal, pressed in list(presses.items()):
        del pressed.times[: bisect_left(pressed.times, now - MEMORY)]
        if not pressed.times:
            del presses[goal]
    for goal in _worth_searching(presses):
        presses[goal].new = 0
        presses[goal].searches += 1
        _search(survey, trials, *goal, presses[goal].times, kept)


def _worth_searching(presses: dict[tuple[str, str], Presses]) -> list[tuple[str, str]]:
    """Every young goal that has grown, and the few old ones that have grown most. So the work is bounded."""
    growth = {
        goal: pressed.new / len(pressed.times)
        for goal, pressed in presses.items()
        if len(pressed.times) >= FEWEST_PRESSES and pressed.new >= _GROWTH * len(pressed.times)
    }
    young = [goal for goal in growth if presses[goal].searches < _EAGER_SEARCHES]
    old = sorted((goal for goal in growth if goal not in young), key=lambda goal: -growth[goal])
    return young + old[: 1 + len(presses) // _NIGHTS_FOR_ALL]


def _has_failed(habit: Habit, now: int) -> bool:
    record = habit.record
    idle = now - (record.entries[-1].at if record.entries else habit.found) > _IDLE
    match record.standing(now):
        case Standing.SHADOW:
            return idle or record.trust <= -3
        case Standing.RETIRED | Standing.AUTOMATED:
            return idle or now - record.last_right(habit.found) > _IDLE
        case _:
            return False


def _search(survey: Survey, trials: Trials, thing: str, value: str, times: list[int], kept: set[str]) -> None:
    now = survey.now
    oldest = times[-_MOST_PRESSES] if len(times) > _MOST_PRESSES else now - MEMORY
    windows = [oldest, now - _LATELY] if max(times[0], oldest) < now - _LATELY else [oldest]
    for since in windows:
        for rule in mine(Goal(survey, thing, value, times, since)):
            if rule.key not in trials.habits and not any(
                rule.is_like(each.rule) and each.record.trust >= 0
                for each in trials.aimed_at(rule.target, value)
            ):
                trials.add(Habit(rule, now))
    guesses = [
        habit
        for habit in trials.aimed_at(Subject(Topic.THING, thing), value)
        if habit.record.standing(now) is Standing.SHADOW and habit.rule.key not in kept and not habit.borrowed
    ]
    guesses.sort(key=lambda habit: (-habit.record.trust, -habit.found))
    for habit in guesses[_MOST_IN_SHADOW:]:
        trials.remove(habit)
