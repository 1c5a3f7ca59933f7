"""An event: a thing took a value at a time."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from enum import StrEnum, auto
from typing import NamedTuple

from habitude_base.errors import HabitudeError

SECOND = 1000
"""Times are whole milliseconds."""
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


class Cause(StrEnum):
    UNKNOWN = auto()
    PERSON = auto()
    AUTOMATION = auto()
    HABITUDE = auto()
    FROZEN = auto()
    """A person, while learning was paused. It is context, and no example."""


BY_PEOPLE = frozenset({Cause.PERSON, Cause.UNKNOWN})
"""A wall switch reports no cause, so an unknown one counts as a person."""
BY_SOMEONE = BY_PEOPLE | {Cause.FROZEN}
"""Also what people did while learning was paused."""


class Event(NamedTuple):
    """A tuple, because a replay makes millions."""

    at: int
    """Milliseconds since 1970, UTC."""
    thing: str
    value: str
    cause: Cause = Cause.UNKNOWN
    person: str | None = None


class Refusal(NamedTuple):
    """Someone said "not that" to a suggestion."""

    at: int
    thing: str
    value: str
    person: str | None = None


def is_during(spans: Iterable[tuple[int, int]], at: int) -> bool:
    return any(start <= at < end for start, end in spans)


def to_milliseconds(when: datetime) -> int:
    if not isinstance(when, datetime) or when.utcoffset() is None:
        raise HabitudeError(f"{when!r} is not a datetime with a time zone, such as datetime.now(UTC).")
    return (when - _EPOCH) // _MILLISECOND


def to_datetime(milliseconds: int) -> datetime:
    return _EPOCH + milliseconds * _MILLISECOND
