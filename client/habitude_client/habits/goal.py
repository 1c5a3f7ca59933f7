"""A change that the resident keeps making, and how a habit that fired at given times would have fared."""

from collections.abc import Sequence

import numpy as np

from habitude_client.habits.rule import Subject, Topic
from habitude_client.habits.survey import Mask, Survey, within
from habitude_client.habits.timeline import UNKNOWN, By
from habitude_client.habits.timing import HOLD, LEAD
from habitude_client.habits.wall_clock import Times

_FAR_OFF = 1 << 60


class Goal:
    """`presses` are the times at which a person made the change, and no proven habit had foreseen it."""

    def __init__(self, survey: Survey, thing: str, value: str, presses: Sequence[int], since: int) -> None:
        self.survey, self.thing, self.value, self.since = survey, thing, value, since
        self.target = Subject(Topic.THING, thing)
        self.presses = np.array([at for at in presses if at >= since], np.int64)
        at, codes, by, _ = survey.columns(self.target)
        wanted = codes == survey.timeline[self.target].code(value)
        self._made = np.append(at[wanted & (by != By.NOBODY)], _FAR_OFF)
        self._pressed = self.presses.searchsorted(self._made, "right") > self.presses.searchsorted(self._made)
        spans = np.column_stack((at + HOLD, np.append(at[1:], _FAR_OFF)))
        self._open = spans[~wanted & (codes != UNKNOWN) & (spans[:, 0] < spans[:, 1])].ravel()

    def is_open(self, times: Times) -> Mask:
        """Whether a habit could have fired."""
        return within(self._open, times)

    def judge(self, times: Times, grace: int) -> tuple[Times, Times]:
        """Those of the times that count either way, and the press that each foresaw, or 0."""
        survey = self.survey
        times = times[(times >= self.since) & (times < survey.now - grace)]
        times = times[self.is_open(times) & survey.is_usual(times)]
        following = self._made.searchsorted(times)
        made = self._made[following]
        missed = made - times > grace
        counts = missed | (self._pressed[following] & (made - times >= LEAD))
        return times[counts], np.where(missed, 0, made)[counts]
