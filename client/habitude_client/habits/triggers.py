"""What tends to come before a goal's presses: a change, some time after one, the clock or the sun."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from habitude_client.deciding.arrays import Flags, Floats
from habitude_client.habits.changes import DELAYS
from habitude_client.habits.goal import Goal
from habitude_client.habits.rule import DARK, After, At, Rule, Trigger
from habitude_client.habits.survey import Survey
from habitude_client.habits.timeline import By
from habitude_client.habits.timing import GRACE, LEAD, grace, sets_off
from habitude_client.habits.wall_clock import Times, all_local, all_times, distinct
from habitude_client.home.events import DAY, HOUR, MINUTE, SECOND

FEWEST_PRESSES = 3

_STEP = 30 * SECOND
_MOST_TIMES = 2
_AROUND_THE_SUN = 2 * HOUR


class _Quota(NamedTuple):
    """In the thing's own room, and elsewhere. So a search costs about the same in a home of any size."""

    near: int
    remote: int


_SHORTLIST, _MOST_CHANGES = _Quota(16, 10), _Quota(7, 3)


def likely_triggers(goal: Goal) -> list[Trigger]:
    return [*_changes(goal), *_clock(goal), *_sun(goal)]


def times_of(survey: Survey, rule: Rule, since: int) -> Times:
    """When a rule's trigger came."""
    trigger = rule.trigger
    if isinstance(trigger, At):
        return all_times(survey.home.zone, trigger.minute, since, survey.now)
    at, codes, by, lasted = survey.columns(trigger.subject)
    delay = trigger.seconds * SECOND
    took = codes == survey.timeline[trigger.subject].code(trigger.value)
    times: Times = at[took & sets_off(by, rule.direction) & (lasted >= delay)] + delay % DAY
    return times


def _changes(goal: Goal) -> Iterator[After]:
    """Counts, for every change and delay at once, the presses that followed and the times that it came."""
    changes = goal.survey.changes
    press, before = changes.before(goal.presses)
    fact, lasted, lag = changes.fact[before], changes.lasted[before], goal.presses[press] - changes.at[before]
    delay = (lag - LEAD) // MINUTE - np.arange(GRACE // MINUTE)[:, None]
    waited = delay * MINUTE
    fits = (delay >= 0) & (delay < DELAYS) & (waited <= lasted) & (lag <= waited + GRACE)
    # However often a change came before a press, it foretold that press once.
    pairs = distinct(np.sort(((fact * DELAYS + delay) * len(goal.presses) + press)[fits]))
    followed = np.bincount(pairs // len(goal.presses), minlength=changes.came.size).reshape(-1, DELAYS)
    facts = distinct(np.flatnonzero(followed >= FEWEST_PRESSES) // DELAYS)

    # Only the changes that came while a habit could fire count against it, and those are costly to find.
    near = np.array([goal.is_near(changes.facts[each][0]) for each in facts.tolist()], bool)
    shortlist = _best(_promise(followed[facts], changes.came[facts]), near, _SHORTLIST)
    facts, near = facts[shortlist], near[shortlist]
    promise = _promise(followed[facts], changes.count(facts, partial(_counts_against, goal)))
    for row in _best(promise, near, _MOST_CHANGES):
        number, wait = int(facts[row]), int(promise[row].argmax()) * MINUTE
        lags = lag[(fact == number) & (lasted >= wait)]
        subject, value = changes.facts[number]
        yield After(subject, value, _centred(lags, wait) // SECOND)


def _counts_against(goal: Goal, times: Times) -> Flags:
    return (times >= goal.since) & (goal.is_open(times + MINUTE) | goal.is_open(times))


def _promise(followed: Times, came: Times) -> Floats:
    return (followed >= FEWEST_PRESSES) * followed**2 / (np.maximum(came, followed) + 5)


def _best(promise: Floats, is_near: Flags, most: _Quota) -> Times:
    """The most promising rows, best first."""
    order = np.argsort(-promise.max(axis=1), kind="stable")
    near = is_near[order]
    return order[np.where(near, near.cumsum() <= most.near, (~near).cumsum() <= most.remote)]


def _centred(lags: Times, delay: int) -> int:
    """A delay that leaves the presses room on both sides, since the next ones will not be just the same."""
    inside = [lag for lag in lags.tolist() if delay + LEAD <= lag <= delay + GRACE]
    spare = GRACE - (max(inside) - min(inside))
    return max((min(inside) - spare // 2) // _STEP * _STEP, delay - _STEP, 0) if delay else 0


def _clock(goal: Goal) -> Iterator[At]:
    width = grace(goal.survey.home, Rule(At(0), (), goal.thing, goal.value))
    shown = all_local(goal.survey.home.zone, goal.presses) % DAY
    # Twice over, so that a cluster may span midnight.
    for start in _clusters(np.concatenate([shown, shown[shown < width] + DAY]), width):
        yield At(start // MINUTE % (DAY // MINUTE))


def _sun(goal: Goal) -> Iterator[After]:
    at, codes, by, _ = goal.survey.columns(DARK)
    for value, code in goal.survey.timeline[DARK].values.items():
        width = grace(goal.survey.home, Rule(After(DARK, value), (), goal.thing, goal.value))
        offsets = (goal.presses[:, None] - at[(codes == code) & (by != By.NOBODY)]).ravel()
        for start in _clusters(offsets[abs(offsets) < _AROUND_THE_SUN], width):
            yield After(DARK, value, start // SECOND)


def _clusters(times: Times, width: int) -> Iterator[int]:
    """The whole minutes at which the fullest windows begin, each with its times in its middle."""
    times = np.sort(times)
    for _ in range(_MOST_TIMES):
        ends = times.searchsorted(times + width - LEAD, "right")
        sizes = ends - np.arange(len(times))
        if sizes.max(initial=0) < FEWEST_PRESSES:
            return
        first = int(sizes.argmax())
        inside = times[first : ends[first]]
        centred = round((float(inside.mean()) - width / 2) / MINUTE) * MINUTE
        yield min(centred, int(inside[0] - LEAD) // MINUTE * MINUTE)
        times = np.delete(times, slice(first, ends[first]))
