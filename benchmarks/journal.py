"""Importing and opening, each beside its floor, in a simulated home."""

import argparse
import csv
import itertools
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.timing import compare, race
from habitude import Node
from habitude.lab.simulator import Household, Recording
from habitude_client.home.events import DAY, Event, to_datetime
from habitude_client.home.history import HistoryReader, write_history
from habitude_client.home.history_table import HistoryFormat
from habitude_client.state.folder import State
from habitude_client.state.transfer import add_history

_WEEK = 7 * DAY


def repeated(recording: Recording, weeks: int) -> Iterator[Event]:
    """The recording's whole weeks, over and over, ending where it begins."""
    first = recording.events[0].at
    lap = (recording.events[-1].at - first) // _WEEK
    for begun in range(-weeks, 0, lap):
        end = first + min(lap, -begun) * _WEEK
        yield from (each._replace(at=each.at + begun * _WEEK) for each in recording.events if each.at < end)


def importing(scratch: Path, recording: Recording, weeks: int, by_thing: bool) -> None:
    path, names = scratch / "history.csv", (scratch / f"{weeks}-{by_thing}-{n}" for n in itertools.count())
    events = list(repeated(recording, weeks))
    with path.open("wb") as file:
        write_history(sorted(events, key=lambda each: each.thing) if by_thing else events, file)

    def ours() -> None:
        with State.create(next(names), recording.home) as state:
            reader = HistoryReader(state.home, HistoryFormat(), recording.events[-1].at)
            assert add_history(state, [reader.events(path)]).added > 0.99 * len(events)

    def floor() -> None:
        with closing(sqlite3.connect(next(names))) as database, path.open(newline="") as file, database:
            database.execute("CREATE TABLE events (thing, value, at, cause, person)")
            database.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?)", csv.reader(file))

    best = race({"ours": ours, "floor": floor}, rounds=3)
    what = f"Import of {len(events):,} rows in the order of {'things' if by_thing else 'time'}"
    compare(what, best["ours"], "csv and sqlite3", best["floor"])


def opening(scratch: Path, recording: Recording, weeks: int) -> None:
    folders = {"old": scratch / "old", "new": scratch / "new"}
    now = to_datetime(recording.events[0].at)
    # A new node has at least been told how everything stands.
    first_day = [each for each in repeated(recording, 1) if each.at < recording.events[0].at - _WEEK * 6 / 7]
    for name, events in {"old": repeated(recording, weeks), "new": first_day}.items():
        with State.create(folders[name], recording.home) as state:
            add_history(state, [events])
            start = time.process_time()
            learner = state.learner()
            spent = time.process_time() - start
            print(f"The {name} node: {learner.events:,} events, learned from in {spent:.1f} s")

    def in_python(folder: Path) -> None:
        with Node.open(folder) as node:
            node.suggest(now)

    def in_a_shell(folder: Path) -> None:
        command = [sys.executable, "-m", "habitude", "suggest", "--state", str(folder)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    for what, run, rounds in (("Node.open and suggest", in_python, 40), ("habitude suggest", in_a_shell, 7)):
        best = race({name: partial(run, folder) for name, folder in folders.items()}, rounds)
        compare(f"{what} after {weeks} weeks", best["old"], "a node of one day", best["new"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weeks", type=int, default=104)
    parser.add_argument("--seed", type=int, default=7)
    options = parser.parse_args()
    recording = Household.of(options.seed).live(4000)
    with tempfile.TemporaryDirectory() as scratch:
        for weeks, by_thing in ((options.weeks // 10, False), (options.weeks, False), (options.weeks, True)):
            importing(Path(scratch), recording, weeks, by_thing)
        opening(Path(scratch), recording, options.weeks)


if __name__ == "__main__":
    main()
