"""A timeline as arrays, made once for all the searches of a review."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from habitude_client.deciding.arrays import Ints
from habitude_client.habits.changes import Changes
from habitude_client.habits.rule import Subject, Topic
from habitude_client.habits.timeline import Columns, Timeline
from habitude_client.habits.wall_clock import Times
from habitude_client.home.model import Home

type Mask = NDArray[np.bool_]


def within(spans: Times, times: Times) -> Mask:
    """`spans` has each one's start and end, all in order."""
    return (spans.searchsorted(times, "right") & 1).astype(bool)


class Survey:
    def __init__(self, home: Home, timeline: Timeline, now: int, unusual: Sequence[tuple[int, int]]) -> None:
        self.home, self.timeline, self.now = home, timeline, now
        self._unusual = np.array(unusual, np.int64).ravel()
        self._columns: dict[Subject, Columns] = {}

    def columns(self, subject: Subject) -> Columns:
        if subject not in self._columns:
            self._columns[subject] = self.timeline[subject].columns(self.now)
        return self._columns[subject]

    def at(self, subject: Subject, times: Times) -> tuple[Ints, Times]:
        """A subject's code at each time, and how long it had had it."""
        began, codes, _, _ = self.columns(subject)
        latest = began[1:].searchsorted(times, "right")
        return codes[latest], times - began[latest]

    def is_usual(self, times: Times) -> Mask:
        return ~within(self._unusual, times)

    @cached_property
    def in_room(self) -> dict[str | None, list[Subject]]:
        rooms: dict[str | None, list[Subject]] = {}
        for subject in self.timeline:
            if subject.topic is Topic.EMPTY:
                rooms.setdefault(subject.name, []).append(subject)
            elif subject.topic in (Topic.THING, Topic.BELOW):
                rooms.setdefault(self.home.by_id[subject.name].room, []).append(subject)
        return rooms

    @cached_property
    def changes(self) -> Changes:
        return Changes(self.timeline, self.now)
