"""What tends to come before a goal's presses: a change, some time after one, the clock or the sun."""

from collections.abc import Iterator

import numpy as np

from habitude_client.deciding.arrays import Floats
from habitude_client.habits.changes import DELAYS
from habitude_client.habits.goal import Goal
from habitude_client.habits.rule import DARK, After, At, Rule, Trigger
from habitude_client.habits.survey import Survey
from habitude_client.habits.timeline import By
from habitude_client.habits.timing import GRACE, LEAD, grace, sets_off
from habitude_client.habits.wall_clock import DAY, HOUR, MINUTE, SECOND, Times, all_local, all_times, distinct

FEWEST_PRESSES = 3

_STEP = 30 * SECOND
_SHORTLIST, _MOST_CHANGES = 32, 10
_MOST_TIMES = 2
_AROUND_THE_SUN = 2 * HOUR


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
    pairs = distinct(np.sort(((fact * DELAYS + delay) << 16 | press)[fits]))
    followed = np.bincount(pairs >> 16, minlength=changes.came.size).reshape(-1, DELAYS)

    # Only the changes that came while a habit could fire count against it, and those are costly to find.
    shortlist = _best(_promise(followed, changes.came), _SHORTLIST)
    places = changes.of(shortlist)
    at = changes.at[places]
    came = changes.count(places[(at >= goal.since) & (goal.is_open(at + MINUTE) | goal.is_open(at))])
    promise = _promise(followed[shortlist], came[shortlist])
    for row in _best(promise, _MOST_CHANGES):
        number, wait = shortlist[row], int(promise[row].argmax()) * MINUTE
        lags = lag[(fact == number) & (lasted >= wait)]
        yield After(*changes.facts[number], _centred(lags, wait) // SECOND)


def _promise(followed: Times, came: Times) -> Floats:
    return (followed >= FEWEST_PRESSES) * followed**2 / (np.maximum(came, followed) + 5)


def _best(promise: Floats, most: int) -> Times:
    """The rows that have any promise, best first."""
    best = promise.max(axis=1)
    return np.argsort(-best, kind="stable")[: min(most, np.count_nonzero(best))]


def _centred(lags: Times, delay: int) -> int:
    """A delay that leaves the presses room on both sides, since the next ones will not be just the same."""
    inside = lags[(lags >= delay + LEAD) & (lags <= delay + GRACE)]
    spare = GRACE - int(np.ptp(inside))
    return max((int(inside.min()) - spare // 2) // _STEP * _STEP, delay - _STEP, 0) if delay else 0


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
