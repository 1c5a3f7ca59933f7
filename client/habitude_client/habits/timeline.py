"""What each subject's value has been lately, in a form that both one event and a whole search can use."""

from array import array
from bisect import bisect_left
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from habitude_client.deciding.arrays import Ints
from habitude_client.habits.rule import Between, Days, Subject
from habitude_client.habits.wall_clock import Times
from habitude_client.home.events import DAY, HOUR, SECOND

UNKNOWN, NEVER_SEEN = 0, -1
"""Codes for having no value, and for a value that the subject has not had."""
LONG_AGO = -(1 << 60)
MOST_VALUES = 32
"""A sensor that reports free text must not grow without end. Further values share one code."""

_THURSDAY = 3
"""The day of the week on which 1970 began."""


class By(IntEnum):
    """Who made a change."""

    NOBODY = 0
    """It was only found out, as after a spell without a value."""
    PERSON = 1
    """Or the world, if the subject cannot be controlled."""
    AUTOMATION = 2
    HABITUDE = 3


class Columns(NamedTuple):
    """A copy of a track."""

    at: Times
    codes: Ints
    by: Ints
    lasted: Times


class Track:
    """One subject's changes, oldest first. It always has at least one."""

    def __init__(self) -> None:
        self.values: dict[str, int] = {}
        self.times, self.codes, self.by = array("q", [LONG_AGO]), array("b", [UNKNOWN]), array("b", [0])

    def code(self, value: str) -> int:
        return self.values.get(value, NEVER_SEEN)

    def change(self, at: int, value: str | None, by: By) -> By | None:
        """Who is taken to have made the change, or None if it is none."""
        if value is not None and value not in self.values and len(self.values) < MOST_VALUES:
            self.values[value] = min(set(range(1, MOST_VALUES + 1)) - set(self.values.values()))
        code = UNKNOWN if value is None else self.values.get(value, MOST_VALUES + 1)
        before = self.codes[-1]
        if code == before:
            return None
        if UNKNOWN in (before, code):
            by = By.NOBODY
        self.times.append(at)
        self.codes.append(code)
        self.by.append(by)
        return by

    def trim(self, before: int) -> None:
        stale = bisect_left(self.times, before) - 1
        if stale > 0:
            for column in (self.times, self.codes, self.by):
                del column[:stale]
            if len(self.values) > 2:
                self.values = {value: code for value, code in self.values.items() if code in self.codes}

    def columns(self, now: int) -> Columns:
        at = np.array(self.times)
        return Columns(at, np.array(self.codes), np.array(self.by), np.append(at[1:], now) - at)


class Timeline(dict[Subject, Track]):
    def __missing__(self, subject: Subject) -> Track:
        return self.setdefault(subject, Track())


def subject_meets(wanted: Any, seconds: Any, negated: Any, code: Any, age: Any) -> Any:
    """A `Holds` against a code and its age, or arrays of either. A subject without a value meets nothing."""
    return (((code == wanted) & (age >= seconds * SECOND)) != negated) & (code != UNKNOWN)


def calendar_meets(condition: Between | Days, shown: Any) -> Any:
    """For one time as the clocks show it, or for an array of them."""
    if isinstance(condition, Days):
        return ((shown // DAY + _THURSDAY) % 7 >= 5) == condition.weekend
    return (shown // HOUR - condition.start) % 24 < (condition.end - condition.start) % 24
