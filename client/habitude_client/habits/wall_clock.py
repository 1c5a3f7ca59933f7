"""Milliseconds since 1970 as a home's clocks show them, through daylight saving."""

from datetime import datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from habitude_client.home.events import DAY, HOUR, MINUTE, to_datetime, to_milliseconds

type Times = NDArray[np.int64]


def local(zone: ZoneInfo, at: int) -> int:
    """The time at which a clock in UTC would show the same."""
    return at + _offset(zone, at // HOUR)


def all_local(zone: ZoneInfo, times: Times) -> Times:
    if not len(times):
        return times
    first, last = int(times.min()) // DAY, int(times.max()) // DAY
    offsets = np.concatenate([_offsets(zone, day) for day in range(first, last + 1)])
    return times + offsets[times // HOUR - 24 * first]


def next_time(zone: ZoneInfo, minute: int, after: int) -> int:
    """When the clocks next show a minute of the day. It comes once a day, even if they skip or repeat it."""
    day, clock = to_datetime(after).astimezone(zone).date(), time(*divmod(minute, 60))
    while (at := to_milliseconds(datetime.combine(day, clock, zone))) <= after:
        day += timedelta(days=1)
    return at


def all_times(zone: ZoneInfo, minute: int, since: int, until: int) -> Times:
    shown = np.arange(since // DAY - 1, until // DAY + 2) * DAY + minute * MINUTE
    roughly = 2 * shown - all_local(zone, shown)
    times = shown - (all_local(zone, roughly) - roughly)
    return times[(since <= times) & (times < until)]


def distinct(rising: Times) -> Times:
    """As `np.unique`, but several times quicker for what is in order already."""
    return np.concatenate((rising[:1], rising[1:][rising[1:] != rising[:-1]]))


@lru_cache(maxsize=128)
def _offsets(zone: ZoneInfo, day: int) -> Times:
    return np.array([_offset(zone, hour) for hour in range(24 * day, 24 * day + 24)], np.int64)


@lru_cache(maxsize=128)
def _offset(zone: ZoneInfo, hour: int) -> int:
    offset = to_datetime(hour * HOUR).astimezone(zone).utcoffset()
    return offset // timedelta(milliseconds=1) if offset else 0
