"""A simulated year of `habitude run`: how large the journal gets, and whether anything else grows.

The service is the real one, with a made-up hub and clock. Its sensors report every one to five minutes.
"""

import argparse
import asyncio
import gc
import sys
import tempfile
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import psutil

from habitude_base.files import MIB
from habitude_client.home.aspects import Aspect
from habitude_client.home.model import Home, Thing
from habitude_client.hubs.access import Access, HubKind, write_access
from habitude_client.hubs.assembling import assemble
from habitude_client.hubs.hub import Report
from habitude_client.service import clock, link, listening, running
from habitude_client.service.contributing import keep_contributing
from habitude_client.service.habits import keep_habits, watcher_of
from habitude_client.service.resident import Resident
from habitude_client.service.routines import follow_routines
from habitude_client.service.standing import keep_up
from habitude_client.state.folder import State
from habitude_protos.vocabulary import MEASURED, SENSORS, Kind

DAY = 86_400_000
START = 20_454 * DAY
ROOMS = ("Kitchen", "Living room", "Bedroom", "Bathroom", "Hall", "Office", "Garage", "Garden")
# Of 60 things: how many of each kind, and how often a day each changes or reports.
MIX = {
    Kind.LIGHT: (14, 6),
    Kind.PLUG: (6, 2),
    Kind.BLIND: (3, 2),
    Kind.SPEAKER: (1, 6),
    Kind.MOTION: (3, 120),
    Kind.DOOR: (2, 20),
    Kind.WINDOW: (3, 2),
    Kind.OTHER: (7, 2),
    Kind.TEMPERATURE: (7, 288),
    Kind.HUMIDITY: (5, 288),
    Kind.ILLUMINANCE: (3, 720),
    Kind.POWER: (6, 1440),
}
_WATCHED = SENSORS | {Kind.DOOR, Kind.WINDOW, Kind.OTHER}
_DOMAINS = {Kind.LIGHT: "light", Kind.PLUG: "switch", Kind.BLIND: "cover", Kind.SPEAKER: "media_player"}
_TASKS = (keep_habits, follow_routines, keep_up, keep_contributing)


class Sample(NamedTuple):
    day: int
    reports: int
    events: int
    journal: int
    other_files: int
    memory: int
    blocks: int
    """Python's live allocations."""


def made_up_home(size: int) -> Home:
    kinds = [kind for kind, (count, _) in MIX.items() for _ in range(count)]
    kinds = kinds[:: max(len(kinds) // size, 1)] * (size // len(kinds) + 1)
    things = (
        Thing(f"{_domain(kind)}.number_{n}", kind, ROOMS[n % len(ROOMS)], kind not in _WATCHED, key=str(n))
        for n, kind in enumerate(kinds[:size])
    )
    return assemble("Made up", things, timezone="Europe/Berlin")


def _domain(kind: Kind) -> str:
    return _DOMAINS.get(kind, "sensor" if kind in MEASURED else "binary_sensor")


def reports_of(thing: Thing, day: int, chance: np.random.Generator) -> Iterator[Report]:
    count = MIX[thing.kind][1]
    values: Iterator[str]
    if thing.kind in MEASURED:
        times = (np.arange(count) + chance.random(count)) / count
        values = map(str, _readings(thing.kind, times, chance).tolist())
    else:
        times = np.sort(chance.uniform(0.25, 0.95, count))
        values = iter((["open", "closed"] if thing.kind is Kind.BLIND else ["on", "off"]) * (count // 2))
    for at, value in zip((START + (day + times) * DAY).astype(int).tolist(), values, strict=True):
        if thing.kind is Kind.LIGHT and value == "on":
            yield Report(at, thing.id, value, {Aspect.BRIGHTNESS: str(chance.choice([30, 60, 100]))})
        else:
            yield Report(at, thing.id, value)


def _readings(kind: Kind, times: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    sun, noise = -np.cos(2 * np.pi * times), chance.normal(size=len(times))
    match kind:
        case Kind.TEMPERATURE:
            return (20 + 2 * sun + 0.1 * noise).round(1)
        case Kind.HUMIDITY:
            return (50 - 8 * sun + noise).round(1)
        case Kind.ILLUMINANCE:
            clouds = np.repeat(chance.uniform(0.3, 1, len(times) // 10), 10)
            return np.asarray(600 * sun.clip(0) * clouds * (1 + 0.05 * noise)).round()
    is_running = np.repeat(chance.random(len(times) // 30) < 0.3, 30)
    return (np.where(is_running, 120, 1) * (1 + 0.05 * noise)).round(1)


async def live(
    folder: Path, size: int, days: int, every: int, show: Callable[[Sample], None], learn: bool = True
) -> None:
    home, chance, now = made_up_home(size), np.random.default_rng(0), START
    finished = False

    def tell_time() -> int:
        return now

    class MadeUp:
        users = frozendict()

        async def discover(self) -> Home:
            return home

        async def history(self, since: int | None) -> AsyncGenerator[list[Report]]:
            yield []

        async def follow(self) -> AsyncGenerator[list[Report]]:
            nonlocal now, finished
            told = 0
            for day in range(days):
                reports = [each for thing in home.things for each in reports_of(thing, day, chance)]
                reports.sort(key=lambda report: report.at)
                for start in range(0, len(reports), 50):
                    now = (lot := reports[start : start + 50])[-1].at
                    yield lot
                told += len(reports)
                if (day + 1) % every == 0 or day + 1 == days:
                    await resident.learning.level()
                    while learn and not _has_reviewed(resident):
                        await asyncio.sleep(0.1)
                    show(_sample(resident.state, day + 1, told))
            finished = True

    @asynccontextmanager
    async def connect(access: Access) -> AsyncGenerator[MadeUp]:
        try:
            yield MadeUp()
        finally:
            # The service would connect again, also after a fault.
            serving.cancel()

    with (
        State.create(folder, home) as state,
        mock.patch.object(link, "connect", connect),
        mock.patch.object(clock, "now", tell_time),
        mock.patch.object(listening, "_GATHERING_SECONDS", 0),
    ):
        write_access(folder, Access(HubKind.MQTT))
        resident = Resident(state)
        if not learn:
            resident.learning._step = lambda: True  # type: ignore[method-assign]
        serving = asyncio.create_task(running.serve(resident, _TASKS if learn else []))
        await asyncio.wait([serving])
        assert finished, serving


def _has_reviewed(resident: Resident) -> bool:
    watcher = watcher_of(resident)
    return watcher is not None and not watcher.missed_reviews


def _sample(state: State, day: int, reports: int) -> Sample:
    state.save()
    gc.collect()
    sizes = {path.name: path.stat().st_size for path in state.folder.iterdir()}
    journal = sum(size for name, size in sizes.items() if name.startswith("journal"))
    [(events,)] = state.journal.database.rows("SELECT count(*) FROM events")
    memory = psutil.Process().memory_info().rss
    return Sample(
        day, reports, events, journal, sum(sizes.values()) - journal, memory, sys.getallocatedblocks()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--things", type=int, default=15, help="600 is a large home")
    parser.add_argument("--days", type=int, default=28, help="365 is the full size")
    parser.add_argument("--journal-only", action="store_true", help="leave out learning, which is slower")
    chosen = parser.parse_args()
    print(" day     reports     events  journal MiB  other files MiB  memory MiB  allocations")

    def show(it: Sample) -> None:
        sizes = f"{it.journal / MIB:12.1f} {it.other_files / MIB:16.2f} {it.memory / MIB:11.0f}"
        print(f"{it.day:4} {it.reports:11,} {it.events:10,} {sizes} {it.blocks:12,}", flush=True)

    with tempfile.TemporaryDirectory() as folder:
        every = max(chosen.days // 12, 7)
        asyncio.run(live(Path(folder), chosen.things, chosen.days, every, show, not chosen.journal_only))


if __name__ == "__main__":
    main()
