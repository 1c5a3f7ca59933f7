"""Times as people and spreadsheets write them."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from enum import StrEnum
from functools import lru_cache

lazy from dateutil import parser as date_parser

from habitude_base.errors import HabitudeError, quoted
from habitude_client.home.events import DAY, to_datetime, to_milliseconds

_CLOCK = re.compile(
    r"(?:T|\b|_)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r"\s*(?:(?P<half>[ap])\.?m\b\.?)?\s*(?P<zone>(?:utc|gmt)?\s*[+-]\d{1,2}(?::?\d\d)?\b|[a-z]{1,5}\b)?",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:UTC|GMT|Z)?\s*(?:([+-])(\d{1,2}):?(\d\d)?)?")
_YEAR_LAST = re.compile(r"(?<![\d./-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?!\d)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_DAY_ALONE = re.compile(r"\d{8}|(?:(?:\d+|[a-z]+)[\s.,/-]+){2}\d+", re.IGNORECASE)
_WHOLE_HOUR = re.compile(r"(?<![\d:.-])(\d{1,2})(?=\s*[ap]\.?m\b)", re.IGNORECASE)
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
_NEAR_DAY = re.compile("|".join(_NEAR_DAYS), re.IGNORECASE | re.ASCII)

_SPREADSHEET_EPOCH = datetime.combine(date(1899, 12, 30), time())
_SPREADSHEET_DAYS = range(25_569, 80_000)  # 1970 to 2119
_UNIX_SECONDS = range(10**8, 10**10)  # 1973 to 2286
_EARLIEST_YEAR = 1970


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class TimeReader:
    """Reads the times of one file, in the order in which they stand.

    `every_time` is called at most once, when a date like 01/02/2026 needs another to settle it.
    """

    def __init__(
        self, zone: tzinfo, order: DateOrder | None = None, every_time: Callable[[], Iterable[str]] = tuple
    ) -> None:
        self._zone = zone
        self._order = order
        self._every_time = every_time
        self._previous = 0
        self._rises = 0
        """Less the falls, so it is negative in a file with the newest first."""

    def read(self, text: str) -> int:
        """Milliseconds since 1970. A time without a zone is in the home's."""
        try:
            when = self._parse(text.strip())
            if when.year < _EARLIEST_YEAR:
                raise ValueError
            self._previous = to_milliseconds(when) if when.tzinfo else self._local(when)
        except ValueError, OverflowError:
            raise HabitudeError(
                f"{quoted(text)} is not a date with a time of day, such as 2026-03-01 18:30:00."
            ) from None
        return self._previous

    def _parse(self, text: str) -> datetime:
        if ":" in text or "T" in text:
            try:
                return datetime.fromisoformat(text)
            except ValueError:
                return self._spelled(text)
        if _NUMBER.fullmatch(text):
            return _counted(float(text.replace(",", ".")))
        raise ValueError

    def _local(self, when: datetime) -> int:
        """When clocks go back an hour happens twice. It is the one that keeps to the file's direction."""
        first = to_milliseconds(when.replace(tzinfo=self._zone))
        second = to_milliseconds(when.replace(tzinfo=self._zone, fold=1))
        if second <= first:
            self._rises += (first > self._previous > 0) - (first < self._previous)
            return first
        if self._rises >= 0:
            return second if first < self._previous <= second else first
        return first if first <= self._previous < second else second

    def _spelled(self, text: str) -> datetime:
        clock = _CLOCK.search(text)
        if clock is None:
            raise ValueError
        hour = int(clock["hour"])
        if clock["half"]:
            hour = hour % 12 + 12 * (clock["half"].lower() == "p")
        microsecond = int((clock["fraction"] or "").ljust(6, "0")[:6])
        when = datetime.combine(
            self.day(f"{text[: clock.start()]} {text[clock.end() :]}"),
            time(hour, int(clock["minute"]), int(clock["second"] or 0), microsecond),
        )
        return self._zoned(when, clock["zone"].upper()) if clock["zone"] else when

    def _zoned(self, when: datetime, zone: str) -> datetime:
        if offset := _OFFSET.fullmatch(zone):
            sign, hours, minutes = offset.groups("0")
            ahead = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
            return (when - ahead).replace(tzinfo=UTC)
        for fold in (0, 1):
            if (local := when.replace(tzinfo=self._zone, fold=fold)).tzname() == zone:
                return local
        raise HabitudeError(f"{quoted(zone)} is not this home's time zone. Write an offset, such as +01:00.")

    def day(self, text: str) -> date:
        numbers = _YEAR_LAST.search(text)
        if numbers is None:
            return _worded_date(text)
        first, second, year = int(numbers[1]), int(numbers[3]), int(numbers[4])
        if self._order is None and first != second:
            self._order = _order_shown_by([text]) or _order_shown_by(self._every_time())
            if self._order is None:
                raise HabitudeError(
                    f"{quoted(numbers[0])} could have the day or the month first. "
                    "Say which with --dates day-first or --dates month-first."
                )
        day, month = (first, second) if self._order is DateOrder.DAY_FIRST else (second, first)
        if month > 12 >= day:
            raise HabitudeError(f"{quoted(numbers[0])} is not written {self._order}, as other dates are.")
        return date(year if year > 99 else 2000 + year, month, day)


def read_typed_time(text: str, now: datetime) -> datetime:
    """A time typed at `now`, which is in the home's zone. A time of day alone is today's."""
    assert now.tzinfo
    if text.strip().lower() == "now":
        return now
    whole = _written_out(text, now)
    dated = f"{now:%F} {whole}" if _CLOCK.fullmatch(whole) else whole
    return to_datetime(TimeReader(now.tzinfo).read(dated))


def read_typed_day(text: str, now: datetime) -> date | None:
    """The day that was typed at `now`, if no time of day was typed with it."""
    whole = _written_out(text, now)
    if not _DAY_ALONE.fullmatch(whole):
        return None
    try:
        return TimeReader(UTC).day(whole)
    except ValueError, OverflowError:
        return None


def _written_out(text: str, now: datetime) -> str:
    """With "yesterday" as a date, and "7pm" as 7:00pm."""
    numbers = _YEAR_LAST.search(text)
    if numbers and int(numbers[1]) != int(numbers[3]) and not _order_shown_by([text]):
        raise HabitudeError(
            f"{quoted(text)} could have the day or the month first. Write it as 2026-03-01 18:30."
        )
    dated = _NEAR_DAY.sub(lambda day: f"{now.date() + timedelta(_NEAR_DAYS[day[0].lower()])}", text.strip())
    return _WHOLE_HOUR.sub(r"\1:00", dated)


def _order_shown_by(texts: Iterable[str]) -> DateOrder | None:
    for numbers in filter(None, map(_YEAR_LAST.search, texts)):
        if int(numbers[1]) > 12:
            return DateOrder.DAY_FIRST
        if int(numbers[3]) > 12:
            return DateOrder.MONTH_FIRST
    return None


@lru_cache(maxsize=1024)
def _worded_date(text: str) -> date:
    # dateutil fills in what is missing, so a date is whole only if two different fillings agree.
    one, other = (
        date_parser.parse(text, default=datetime(*filling, tzinfo=UTC)).date()
        for filling in ((2000, 1, 1), (2004, 3, 3))
    )
    if one != other:
        raise ValueError
    return one


def _counted(number: float) -> datetime:
    """A spreadsheet's count of days, or Unix time in seconds or any thousandth of them."""
    if int(number) in _SPREADSHEET_DAYS:
        return _SPREADSHEET_EPOCH + timedelta(milliseconds=round(number * DAY))
    for per_second in (1, 10**3, 10**6, 10**9):
        if int(number / per_second) in _UNIX_SECONDS:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError
