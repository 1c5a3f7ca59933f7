"""A change that the resident keeps making, and how a habit that fired at given times would have fared."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from habitude_client.deciding.arrays import Flags
from habitude_client.habits.rule import Subject, Topic
from habitude_client.habits.survey import Survey, within
from habitude_client.habits.timeline import UNKNOWN, By
from habitude_client.habits.timing import GRACE, HOLD, LEAD
from habitude_client.habits.wall_clock import Times

_FAR_OFF = 1 << 60


class Goal:
    """`presses` are the times at which a person made the change, and no proven habit had foreseen it."""

    def __init__(self, survey: Survey, thing: str, value: str, presses: Sequence[int], since: int) -> None:
        self.survey, self.thing, self.value, self.since = survey, thing, value, since
        self.target = Subject(Topic.THING, thing)
        self.room = survey.room_of(self.target)
        self.presses = np.array([at for at in presses if at >= since], np.int64)
        at, codes, by, _ = survey.columns(self.target)
        wanted = codes == survey.timeline[self.target].code(value)
        self._made = np.append(at[wanted & (by != By.NOBODY)], _FAR_OFF)
        self._pressed = self.presses.searchsorted(self._made, "right") > self.presses.searchsorted(self._made)
        spans = np.column_stack((at + HOLD, np.append(at[1:], _FAR_OFF)))
        self._open = spans[~wanted & (codes != UNKNOWN) & (spans[:, 0] < spans[:, 1])].ravel()

    def is_near(self, subject: Subject) -> bool:
        return self.survey.room_of(subject) == self.room

    def is_open(self, times: Times) -> Flags:
        """Whether a habit could have fired."""
        return within(self._open, times)

    @cached_property
    def luck(self) -> float:
        """The chance that a habit which fired at any open time at all would have been right."""
        now = self.survey.now
        edges = np.concatenate(([self.since], self._open.clip(self.since, now), [now]))
        lengths = np.diff(edges, prepend=self.since)
        lengths[1::2] = 0
        open_until = lengths.cumsum()
        early, late = np.interp(self.presses - [[GRACE], [LEAD]], edges, open_until).sum(axis=1)
        return min(float(late - early) / max(int(open_until[-1]), 1), 1)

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
