"""A timeline as arrays, made once for all the searches of a review."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from habitude_client.deciding.arrays import Flags, Ints
from habitude_client.habits.changes import Changes
from habitude_client.habits.rule import Subject, Topic
from habitude_client.habits.timeline import Columns, Timeline
from habitude_client.habits.wall_clock import Times
from habitude_client.home.model import Home


def within(spans: Times, times: Times) -> Flags:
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

    def is_usual(self, times: Times) -> Flags:
        return ~within(self._unusual, times)

    def room_of(self, subject: Subject) -> str | None:
        if subject.topic in (Topic.THING, Topic.BELOW):
            return self.home.by_id[subject.name].room
        return subject.name if subject.topic is Topic.EMPTY else None

    @cached_property
    def in_room(self) -> dict[str | None, list[Subject]]:
        """The subjects that change: light levels and the like first, then the busiest."""
        rooms: dict[str | None, list[Subject]] = {}
        tracks = self.timeline
        for subject in sorted(tracks, key=lambda each: (each.topic is Topic.THING, -len(tracks[each].times))):
            if subject.name and len(tracks[subject].values) > 1:
                rooms.setdefault(self.room_of(subject), []).append(subject)
        return rooms

    @cached_property
    def changes(self) -> Changes:
        return Changes(self.timeline, self.now)
