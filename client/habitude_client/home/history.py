"""History as CSV: events in, events out, and nothing lost on the round trip."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import BinaryIO

from habitude_base.errors import HabitudeError, unknown
from habitude_base.progress import Progress, unwatched
from habitude_client.home.aspects import level_id, split_level
from habitude_client.home.events import Cause, Event, to_datetime
from habitude_client.home.history_table import HistoryFormat, HistoryTable, Row
from habitude_client.home.model import MOST_THINGS, Home
from habitude_client.home.numbers import SPELLED, NumberReader
from habitude_client.home.times import TimeReader
from habitude_client.home.typed import folded
from habitude_client.home.values import LONGEST_VALUE, tidy

_CAUSES = {cause.value: cause for cause in Cause} | {"": Cause.UNKNOWN}
_PLAIN_NUMBER = re.compile(r"-\d+(\.\d+)?")
# A spreadsheet runs a cell that starts like this as a formula, or reads it as a number,
# unless an apostrophe stands before it.
_FORMULA = re.compile(rf"'*(?:[=+\-@\t\r]|(?:{SPELLED})$)")
_OTHER_UNKNOWN_THINGS = "(others)"


class HistoryReader:
    """Reads files into one home's events, and counts the rows that it sets aside."""

    def __init__(self, home: Home, format: HistoryFormat, now: int, progress: Progress = unwatched) -> None:
        self._home = home
        self._format = format
        self._now = now
        self._progress = progress
        self.unknown_things: Counter[str] = Counter()
        self.from_the_future = 0

    def events(self, path: Path) -> Iterator[Event]:
        """A file's events, in the order of its rows."""
        table = HistoryTable(path, self._format, self._progress)
        times = TimeReader(
            self._home.zone, self._format.order, lambda: map(_when, HistoryTable(path, self._format))
        )
        numbers = NumberReader(lambda: (row.value for row in HistoryTable(path, self._format)))
        ids, value_in = self._home.by_id, lru_cache(maxsize=4096)(partial(_value, numbers))
        for row in table:
            thing = row.thing if row.thing in ids else self._respelled(row.thing)
            if thing is None:
                self._count_unknown(_text(row.thing))
                continue
            try:
                at = times.read(_when(row))
                event = Event(at, thing, value_in(row.value), _cause(row.cause), _text(row.person) or None)
            except HabitudeError as error:
                raise HabitudeError(f"{table.where}: {error}") from error
            if at > self._now:
                self.from_the_future += 1
            else:
                yield event

    def _respelled(self, cell: str) -> str | None:
        """By another of a thing's names, or as one of its levels."""
        name, aspect = split_level(_text(cell))
        thing = self._home.find(name)
        if thing is None:
            return None
        return level_id(thing.id, aspect) if aspect else thing.id

    def _count_unknown(self, thing: str) -> None:
        has_room = len(self.unknown_things) < MOST_THINGS or thing in self.unknown_things
        self.unknown_things[thing[:LONGEST_VALUE] if has_room else _OTHER_UNKNOWN_THINGS] += 1


def thing_ids(path: Path, format: HistoryFormat, progress: Progress = unwatched) -> list[str]:
    """The things that a history file mentions."""
    ids: dict[str, str] = {}
    for row in HistoryTable(path, format, progress):
        if (id := split_level(_text(row.thing))[0]) and any(map(str.isdigit, row.time)):
            ids.setdefault(folded(id), id)
            if len(ids) > MOST_THINGS:
                raise HabitudeError(f"{path} mentions more than the limit of {MOST_THINGS:,} things.")
    if not ids:
        raise HabitudeError(f"{path} has a header but no events.")
    return list(ids.values())


def write_history(events: Iterable[Event], file: BinaryIO) -> int:
    """Write events in the form that Home Assistant exports, with two more columns; give their number."""
    writer = csv.writer(codecs.getwriter("utf-8")(file), lineterminator="\n")
    writer.writerow(["entity_id", "state", "last_changed", "cause", "person"])
    count = 0
    for at, thing, value, cause, person in events:
        when = to_datetime(at).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        writer.writerow([_cell(thing), _cell(value), when, cause, _cell(person or "")])
        count += 1
    return count


def _when(row: Row) -> str:
    return f"{row.date.strip()} {row.time.strip()}" if row.date and len(row.time) < 16 else row.time


def _value(numbers: NumberReader, cell: str) -> str:
    value = tidy(_text(numbers.plain(cell.strip())))
    if len(value) > LONGEST_VALUE:
        raise HabitudeError(f"the value is longer than {LONGEST_VALUE} characters. Is a quotation left open?")
    return value


def _cause(cell: str) -> Cause:
    if cause := _CAUSES.get(cell) or _CAUSES.get(cell.strip().lower()):
        return cause
    raise HabitudeError(f"{unknown('cause', cell, Cause)}.")


@lru_cache(maxsize=4096)
def _cell(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def _text(cell: str) -> str:
    text = cell.strip()
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text
