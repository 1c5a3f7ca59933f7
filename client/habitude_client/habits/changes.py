"""Every subject's changes, indexed so that a search for one goal need not go through them all."""

from collections.abc import Callable

import numpy as np

from habitude_client.deciding.arrays import Flags
from habitude_client.habits.rule import DARK, Subject, Topic
from habitude_client.habits.timeline import MOST_VALUES, By, Timeline
from habitude_client.habits.timing import GRACE, LEAD
from habitude_client.habits.wall_clock import Times
from habitude_client.home.events import MINUTE

DELAYS = 31
"""A habit waits for a whole number of minutes, up to half an hour."""


class Changes:
    """A fact is a subject with one of its values. The arrays have a place for each change, fact by fact.

    The sun and situations are left out: the first has a search of its own, and the second is no trigger.
    """

    def __init__(self, timeline: Timeline, now: int) -> None:
        self.facts: list[tuple[Subject, str]] = []
        parts = [np.zeros((3, 0), np.int64)]
        for subject, track in timeline.items():
            if len(track.times) > 1 and subject != DARK and subject.topic is not Topic.SITUATION:
                at, codes, by, lasted = track.columns(now)
                fact = np.full(MOST_VALUES + 2, -1)
                fact[list(track.values.values())] = len(self.facts) + np.arange(len(track.values))
                columns = np.array([at, fact[codes], lasted])
                parts.append(columns[:, (by != By.NOBODY) & (columns[1] >= 0)])
                self.facts += [(subject, value) for value in track.values]
        columns = np.concatenate(parts, axis=1)
        self.at, self.fact, self.lasted = columns[:, columns[1].argsort(kind="stable")]
        self._minutes = np.minimum(self.lasted // MINUTE, DELAYS - 1)
        self._starts = self.fact.searchsorted(np.arange(len(self.facts) + 1))
        self._by_time = self.at.argsort(kind="stable")
        self._began = self.at[self._by_time]
        self._spent = (self.at + self._minutes * MINUTE + GRACE)[self._by_time]
        self.came = self.count(np.arange(len(self.facts)), lambda times: times <= now)
        """As `count` gives it, for all of them."""

    def before(self, presses: Times) -> tuple[Times, Times]:
        """Each press, by its number, beside each change that could have set off a habit in time for it."""
        first = self._began.searchsorted(presses - (DELAYS - 1) * MINUTE - GRACE)
        counts = self._began.searchsorted(presses - LEAD, "right") - first
        places = _ranges(first, counts)
        [live] = (self._spent[places] >= presses.repeat(counts)).nonzero()
        return counts.cumsum().searchsorted(live, "right"), self._by_time[places[live]]

    def count(self, facts: Times, counts_at: Callable[[Times], Flags]) -> Times:
        """By each of some facts and by delay: how many of its changes stood for at least so long."""
        sizes = self._starts[facts + 1] - self._starts[facts]
        places = _ranges(self._starts[facts], sizes)
        cells = np.arange(len(facts)).repeat(sizes) * DELAYS + self._minutes[places]
        ended = np.bincount(cells[counts_at(self.at[places])], minlength=len(facts) * DELAYS)
        counts: Times = ended.reshape(-1, DELAYS)[:, ::-1].cumsum(axis=1)[:, ::-1]
        return counts


def _ranges(starts: Times, counts: Times) -> Times:
    """So many consecutive numbers from each start."""
    numbers: Times = np.arange(counts.sum()) + (starts - counts.cumsum() + counts).repeat(counts)
    return numbers
