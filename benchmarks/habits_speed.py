"""The processor time that habits cost: going through a simulated history, and each event in the service."""

import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from benchmarks.options import parser
from benchmarks.timing import compare
from habitude.lab.habits.life import Life
from habitude.lab.habits.plants import FLAT
from habitude_client.habits.anticipating import Proposing
from habitude_client.habits.book import book
from habitude_client.habits.watcher import Watcher
from habitude_client.habits.watching import watching
from habitude_client.home.events import Event
from habitude_client.home.model import Home
from habitude_client.state.folder import State
from habitude_client.state.transfer import add_history

LIVE_EVENTS, BLOCK_DAYS = 500, 14
GROWN = {
    "the things": (10, 1, BLOCK_DAYS),
    "the events": (1, 1, 10 * BLOCK_DAYS),
    "both": (10, 10, BLOCK_DAYS),
}


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def block(flats: int, lived_in: int, days: int) -> tuple[Home, list[Event]]:
    """So many flats as one home. The things of the empty ones report only once."""
    numbers = range(flats)
    rooms = frozendict({f"{room}{n}": kind for n in numbers for room, kind in FLAT.rooms.items()})
    things = (
        replace(each, id=f"{each.id}{n}", room=f"{each.room}{n}") for n in numbers for each in FLAT.things
    )
    events = (
        each._replace(thing=f"{each.thing}{n}")
        for n in numbers
        for each in Life(n).days(days).events()[: None if n < lived_in else len(FLAT.things)]
    )
    return Home("Block", FLAT.timezone, rooms, tuple(things)), sorted(events)


def replay(home: Home, events: list[Event]) -> None:
    watcher = Watcher(home)
    for event in events:
        watcher.observe(event)


def peak_bytes(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def growth() -> None:
    one = partial(replay, *block(1, 1, BLOCK_DAYS))
    memory = peak_bytes(one)
    for what, size in GROWN.items():
        ten = partial(replay, *block(*size))
        # The small home is timed on both sides of the large one, so that both meet the same machine.
        before, took, after = map(seconds, (one, ten, one))
        compare(f"Ten times {what}", took, f"one flat in {BLOCK_DAYS} days", (before + after) / 2)
        compare("  its peak memory", peak_bytes(ten) / 2**20, "that flat", memory / 2**20, "MiB")


def measure(state: State, days: int) -> None:
    events = Life(1000).days(days).events()
    add_history(state, [events[:-LIVE_EVENTS]])
    reading = seconds(lambda: sum(1 for _ in state.journal.events()))
    compare(
        f"{days} days, {len(events):,} events",
        seconds(watching(state).complete),
        "only reading them",
        reading,
    )
    watching(state).save()
    watching(state).drop()
    print(f"Taking over what the nightly search found: {1000 * seconds(watching(state).at_once):.1f} ms")

    def see() -> None:
        watcher = watching(state).at_once()
        assert watcher
        proposing.proposals(watcher, event.at)

    proposing, journalling, seeing = Proposing(state), [], []
    for event in events[-LIVE_EVENTS:]:
        journalling.append(1000 * seconds(partial(state.journal.append, event)))
        seeing.append(1000 * seconds(see))
    compare("An event in the service, median", median(seeing), "journalling it", median(journalling), "ms")
    print(
        f"99 in 100 take at most {quantiles(seeing, n=100)[-1]:.1f} ms, and the slowest {max(seeing):.1f} ms"
    )
    watcher = watching(state).at_once()
    assert watcher
    print(f"Finding situations: {1000 * seconds(lambda: watcher.situations.discover(event.at)):.0f} ms")
    print(f"Listing the habits: {1000 * seconds(lambda: book(state, watcher)):.0f} ms", flush=True)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--days", type=int, default=365)
    days = arguments.parse_args().days
    with tempfile.TemporaryDirectory() as folder, State.create(Path(folder), FLAT) as state:
        measure(state, days)
    growth()


if __name__ == "__main__":
    main()
