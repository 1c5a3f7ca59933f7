"""A part of each day, such as 21:30 to 02:00."""

import re
from datetime import time
from typing import NamedTuple

_CLOCK = r"(\d{1,2})(?:[:.](\d\d))?(?::00)?\s*([ap]m)?"


class Hours(NamedTuple):
    start: time
    end: time

    def include(self, moment: time) -> bool:
        if self.start < self.end:
            return self.start <= moment < self.end
        return not self.end <= moment < self.start


def hours_in(typed: str) -> Hours | None:
    if found := re.fullmatch(rf"{_CLOCK}\s*(?:and|to|[-–—])\s*{_CLOCK}", typed.strip().lower()):
        start, end = _clock(*found.groups()[:3]), _clock(*found.groups()[3:])
        # In "9 to 11 pm" the first could be morning or evening.
        if start is not None and end is not None and bool(found[3]) == bool(found[6]):
            return Hours(start, end)
    return None


def _clock(hour: str, minute: str | None, half: str | None) -> time | None:
    hours, minutes = int(hour), int(minute or 0)
    if hours > (12 if half else 24) or minutes > 59:
        return None
    return time(hours % 12 + 12 * (half == "pm") if half else hours % 24, minutes)
