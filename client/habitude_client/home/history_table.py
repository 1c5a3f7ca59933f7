"""The rows of a history file, wherever its header stands and whatever separates its columns."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, TextIO

from habitude_base.errors import HabitudeError, quoted, unknown
from habitude_base.files import MIB
from habitude_base.progress import Progress, unwatched
from habitude_client.home.times import DateOrder

LARGEST_FILE = 2048 * MIB

_LONGEST_LINE = MIB
_LINES_ABOVE_HEADER = 50
_ROWS_BETWEEN_REPORTS = 20_000
_SEPARATORS = ",;\t|"
_USUAL_NAMES = {
    "thing": ("entity_id", "entity", "thing"),
    "value": ("state", "value"),
    "time": ("last_changed", "last_updated", "timestamp", "datetime", "time"),
    "date": ("date",),
    "cause": ("cause",),
    "person": ("person",),
}
_NEEDED = ("thing", "value", "time")
_ABSENT = -1
"""Every row gets an empty cell at its end, which stands for a column that the file lacks."""


@dataclass(frozen=True)
class HistoryFormat:
    """What a file cannot say about itself."""

    thing_column: str | None = None
    value_column: str | None = None
    time_column: str | None = None
    dates: str | None = None
    encoding: str = "utf-8-sig"

    def __post_init__(self) -> None:
        if self.dates is not None and self.dates not in DateOrder:
            raise HabitudeError(f"Cannot read an {unknown('order of dates', self.dates, DateOrder)}.")

    @property
    def order(self) -> DateOrder | None:
        return None if self.dates is None else DateOrder(self.dates)


class Row(NamedTuple):
    thing: str
    value: str
    time: str
    date: str
    cause: str
    person: str


class HistoryTable:
    """Streams a file's rows. While it does, `where` names the line in hand."""

    def __init__(self, path: Path, format: HistoryFormat, progress: Progress = unwatched) -> None:
        self._path = path
        self._encoding = format.encoding
        self._progress = progress
        self._line = 0
        told = {"thing": format.thing_column, "value": format.value_column, "time": format.time_column}
        self._names: Mapping[str, tuple[str, ...]] = _USUAL_NAMES | {
            role: (name,) for role, name in told.items() if name
        }

    @property
    def where(self) -> str:
        return f"{self._path}, line {self._line}"

    def __iter__(self) -> Iterator[Row]:
        try:
            size = self._path.stat().st_size
            if size > LARGEST_FILE:
                raise HabitudeError(f"{self._path} is larger than the limit of 2 GiB. Split it.")
            with self._path.open("rb") as raw, io.TextIOWrapper(raw, self._encoding, newline="") as text:
                for count, row in enumerate(self._rows(self._lines(text))):
                    if size and not count % _ROWS_BETWEEN_REPORTS:
                        self._progress(f"Reading {self._path.name}", raw.tell() / size)
                    yield row
        except OSError as error:
            raise HabitudeError(f"Cannot read {self._path}: {error.strerror}.") from error
        except (UnicodeError, LookupError) as error:
            raise HabitudeError(
                f"{self._path} cannot be read as {self._encoding.removesuffix('-sig')} text. "
                "Save it as CSV in UTF-8, or name its encoding, as in --encoding cp1252."
            ) from error
        except csv.Error as error:
            raise HabitudeError(f"{self.where}: {error}. Is a quotation mark left open?") from error

    def _lines(self, text: TextIO) -> Iterator[str]:
        self._line = 0
        while line := text.readline(_LONGEST_LINE):
            self._line += 1
            if len(line) == _LONGEST_LINE:
                raise HabitudeError(f"{self.where} is longer than the limit of 1 MiB.")
            # Files that were joined end to end have a byte-order mark before each header.
            yield line.removeprefix("\ufeff")

    def _rows(self, lines: Iterator[str]) -> Iterator[Row]:
        separator, columns = self._find_header(lines)
        pick, width, needed = _picker(columns)
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            # A time has a digit in it, so only rows without one need a closer look.
            if len(cells) < needed or not cells[columns["time"]][:1].isdigit():
                if repeated := self._columns(cells):
                    columns = repeated
                    pick, width, needed = _picker(columns)
                    continue
                if not "".join(cells).strip() or cells[0].startswith("#"):
                    continue
            cells += [""] * max(1, width - len(cells))
            yield Row._make(pick(cells))

    def _find_header(self, lines: Iterator[str]) -> tuple[str, dict[str, int]]:
        widest: list[str] = []
        for line in islice(filter(str.strip, lines), _LINES_ABOVE_HEADER):
            for separator in _SEPARATORS:
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
                if columns := self._columns(cells):
                    return separator, columns
                widest = max(widest, cells, key=len)
        sought = ", ".join(self._names[role][0] for role in _NEEDED)
        found = f"; it has {quoted(', '.join(widest))}" if widest else "; it is empty"
        raise HabitudeError(
            f"{self._path} has no header with the columns {sought}{found}. "
            "Name other columns with --thing-column, --value-column and --time-column."
        )

    def _columns(self, cells: list[str]) -> dict[str, int] | None:
        headings = [_plain(cell) for cell in cells]
        columns = {
            role: next((headings.index(name) for name in map(_plain, names) if name in headings), _ABSENT)
            for role, names in self._names.items()
        }
        if columns["time"] in (_ABSENT, columns["date"]):
            columns["time"], columns["date"] = columns["date"], _ABSENT
        return None if any(columns[role] == _ABSENT for role in _NEEDED) else columns


def _picker(columns: Mapping[str, int]) -> tuple[Callable[[list[str]], tuple[str, ...]], int, int]:
    """What takes a Row's cells, how many cells it reaches over, and how many hold the needed ones."""
    pick = itemgetter(*(columns[role] for role in Row._fields))
    return pick, max(columns.values()) + 2, max(columns[role] for role in _NEEDED) + 1


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())
