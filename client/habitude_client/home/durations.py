"""Lengths of time as people type them."""

import re

from habitude_base.errors import HabitudeError, quoted
from habitude_client.home.events import DAY, HOUR, MINUTE, SECOND
from habitude_client.home.typed import AMOUNT, to_number

_UNITS = {
    **dict.fromkeys(("seconds", "secs"), SECOND),
    **dict.fromkeys(("minutes", "mins"), MINUTE),
    **dict.fromkeys(("hours", "hrs"), HOUR),
    "days": DAY,
    "weeks": 7 * DAY,
}
"""Each can be cut short."""
_PART = re.compile(rf"({AMOUNT}|^)\s*([a-z]+)[\s,]*", re.ASCII)
_LONGEST = 200 * 365 * DAY
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d):([0-5]\d)")


def read_duration(text: str) -> int:
    """Milliseconds, from such as "90m", "2 days", "1h30m", "01:30:00" or "day"."""
    typed = text.strip().lower()
    if clock := _CLOCK.fullmatch(typed):
        typed = "{}h {}m {}s".format(*clock.groups())
    parts = [(to_number(number or "1"), _size(unit)) for number, unit in _PART.findall(typed)]
    length = round(sum(number * size for number, size in parts))
    if not parts or _PART.sub("", typed) or not all(size for _, size in parts) or length > _LONGEST:
        raise HabitudeError(f"{quoted(text)} is not a length of time with its unit, such as 30m, 2h or 7d.")
    return length


def _size(unit: str) -> int:
    return next((size for word, size in _UNITS.items() if word.startswith(unit)), 0)
