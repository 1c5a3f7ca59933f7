"""A simulated year of `habitude run`: how large the journal gets, and whether anything else grows.

The service is the real one, with a made-up hub and clock. Each noon it acts, asks, is answered, is overruled
and has its page read. Each night it loses the hub.
"""

import argparse
import asyncio
import gc
import logging
import sys
import tempfile
from collections.abc import AsyncGenerator, Callable, Iterator, Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import httpx
import numpy as np
import psutil

from benchmarks.made_up import START, made_up_home, reports_of
from habitude_base.files import MIB
from habitude_client.acting.consent import Consent, give_consent
from habitude_client.acting.present import value_of
from habitude_client.acting.proposal import Proposal
from habitude_client.home.aspects import Aspect
from habitude_client.home.events import DAY, Event
from habitude_client.home.model import Home
from habitude_client.hubs.access import Access, HubKind, write_access
from habitude_client.hubs.hub import HubError, Report, User
from habitude_client.service import clock, link, listening, running
from habitude_client.service.contributing import keep_contributing
from habitude_client.service.habits import keep_habits, watcher_of
from habitude_client.service.resident import Resident
from habitude_client.service.routines import follow_routines
from habitude_client.service.standing import keep_up
from habitude_client.state.folder import State
from habitude_client.state.tokens import token_for
from habitude_client.web.serving import serve_page
from habitude_protos.vocabulary import Kind

_TASKS = (keep_habits, follow_routines, keep_up, keep_contributing, partial(serve_page, listen="127.0.0.1:0"))
_VIEWS = ("/", "/home", "/activity", "/learning", "/habits", "/people", "/api/suggestions")
_LOT = 50
_WEEK = 7


class Sample(NamedTuple):
    day: int
    reports: int
    events: int
    commands: int
    questions: int
    journal: int
    other_files: int
    memory: int
    blocks: int
    """Python's live allocations."""
    tasks: int
    descriptors: int


class Flipper:
    """Stands in for two habits, since random switching gives none: one may act, and the other must ask."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.lights = [thing.id for thing in state.home.things if thing.kind is Kind.LIGHT]
        self.is_due = False
        for consent in (Consent.ACT, Consent.ASK):
            give_consent(state, f"routine:{consent}", consent)

    def see(self, event: Event) -> Iterator[Proposal]:
        if self.is_due:
            self.is_due = False
            for light, consent in zip(self.lights, (Consent.ACT, Consent.ASK), strict=False):
                yield Proposal(light, self.flipped(light), f"routine:{consent}", "It is noon.")

    def tick(self, now: int) -> list[Proposal]:
        return []

    def flipped(self, id: str) -> str:
        return "off" if value_of(self._state, id, clock.now()) == "on" else "on"


class MadeUp:
    """The hub, the clock and the people. One connection lasts one day."""

    users: Mapping[str, User] = frozendict()

    def __init__(self, resident: Resident, page: httpx.AsyncClient | None) -> None:
        self._resident, self._page, self._home = resident, page, resident.state.home
        self._chance, self._flipper = np.random.default_rng(0), Flipper(resident.state)
        self._echoes: list[Report] = []
        self.now, self.reports = START, 0
        self.days: asyncio.Queue[int] = asyncio.Queue()
        resident.proposers.append(self._flipper)

    async def discover(self) -> Home:
        return self._home

    async def history(self, since: int | None) -> AsyncGenerator[list[Report]]:
        yield []

    async def follow(self) -> AsyncGenerator[list[Report]]:
        yield []
        day = await self.days.get()
        reports = [each for thing in self._home.things for each in reports_of(thing, day, self._chance)]
        reports.sort(key=lambda report: report.at)
        self.reports += len(reports)
        for start in range(0, len(reports), _LOT):
            before, self.now = self.now, (lot := reports[start : start + _LOT])[-1].at
            yield lot
            if self._page and before < START + (day + 0.5) * DAY <= self.now:
                async for lot in self._noon(self._page, day):
                    yield lot
        self.days.task_done()
        raise HubError("It is midnight.")

    async def send(self, address: str, value: str, levels: Mapping[Aspect, str]) -> None:
        self._echoes.append(Report(self.now, address, value, levels))

    async def _noon(self, page: httpx.AsyncClient, day: int) -> AsyncGenerator[list[Report]]:
        async def post(path: str, **fields: object) -> Any:
            return (await page.post(f"/api/{path}", json=fields)).raise_for_status().json()

        flipper, (acted_on, *_, by_hand) = self._flipper, self._flipper.lights
        flipper.is_due = True
        yield [Report(self.now, by_hand, flipper.flipped(by_hand))]
        await self._resident.learning.level()
        for view in _VIEWS:
            (await page.get(view)).raise_for_status()
        for question in (await page.get("/api/questions")).json():
            await post(f"questions/{question['serial']}", yes=bool(day % 2))
        await post("do", kind="light")
        sent = await post("commands", thing=by_hand, value=flipper.flipped(by_hand))
        await post(f"commands/{sent['serial']}/undo")
        echoes, self._echoes = self._echoes, []
        yield echoes
        self.now += 1000
        yield [Report(self.now, acted_on, flipper.flipped(acted_on))]
        if day % _WEEK == 0:
            await post("pause", length="2h")


async def live(
    folder: Path, size: int, days: int, every: int, show: Callable[[Sample], None], learn: bool = True
) -> None:
    with State.create(folder, made_up_home(size)) as state:
        write_access(folder, Access(HubKind.MQTT))
        login = {"authorization": f"Bearer {token_for(folder, administrator=True).secret}"}
        resident, page = Resident(state), httpx.AsyncClient(headers=login, timeout=None, trust_env=False)
        hub, lose = MadeUp(resident, page if learn else None), resident.link._lose

        def lose_only_at_midnight(error: Exception) -> None:
            # The service would connect again after any fault, and hide it.
            if not isinstance(error, HubError):
                raise error
            lose(error)

        with (
            mock.patch.multiple(link, connect=lambda _: nullcontext(hub), _FIRST_WAIT=0),
            mock.patch.object(resident.link, "_lose", lose_only_at_midnight),
            mock.patch.object(clock, "now", lambda: hub.now),  # noqa: PT008 (a mock keeps every call)
            mock.patch.object(listening, "_GATHERING_SECONDS", 0),
            nullcontext() if learn else mock.patch.object(resident.learning, "_step", lambda: True),  # noqa: PT008
        ):
            async with page, asyncio.TaskGroup() as group:
                serving = group.create_task(running.serve(resident, _TASKS if learn else []))
                while learn and not state.journal.setting("page"):
                    await asyncio.sleep(0.01)
                page.base_url = state.journal.setting("page") or ""
                for day in range(1, days + 1):
                    hub.days.put_nowait(day - 1)
                    await hub.days.join()
                    if day % every == 0 or day == days:
                        await resident.learning.level()
                        while not resident.link.hub or (learn and not _has_reviewed(resident)):
                            await asyncio.sleep(0.1)
                        show(_sample(state, day, hub.reports))
                serving.cancel()


def _has_reviewed(resident: Resident) -> bool:
    watcher = watcher_of(resident)
    return watcher is not None and not watcher.missed_reviews


def _sample(state: State, day: int, reports: int) -> Sample:
    state.save()
    gc.collect()
    sizes = {path.name: path.stat().st_size for path in state.folder.rglob("*") if path.is_file()}
    journal = sum(size for name, size in sizes.items() if name.startswith("journal"))
    events, commands, questions = (
        state.journal.database.rows(f"SELECT count(*) FROM {table}")[0][0]
        for table in ("events", "commands", "questions")
    )
    process = psutil.Process()
    return Sample(
        *(day, reports, events, commands, questions, journal, sum(sizes.values()) - journal),
        *(process.memory_info().rss, sys.getallocatedblocks(), len(asyncio.all_tasks()), process.num_fds()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--things", type=int, default=15, help="600 is a large home")
    parser.add_argument("--days", type=int, default=28, help="365 is the full size")
    parser.add_argument("--journal-only", action="store_true", help="leave out learning, acting and the page")
    chosen = parser.parse_args()
    logging.basicConfig(level=logging.ERROR)
    print(
        " day     reports     events  commands  questions  journal MiB  other files MiB  memory MiB"
        "  allocations  tasks  open files"
    )

    def show(it: Sample) -> None:
        print(
            f"{it.day:4} {it.reports:11,} {it.events:10,} {it.commands:9,} {it.questions:10,}",
            f"{it.journal / MIB:12.1f} {it.other_files / MIB:16.2f} {it.memory / MIB:11.0f}",
            f"{it.blocks:12,} {it.tasks:6} {it.descriptors:11}",
            flush=True,
        )

    with tempfile.TemporaryDirectory() as folder:
        every = max(chosen.days // 12, 7)
        asyncio.run(live(Path(folder), chosen.things, chosen.days, every, show, not chosen.journal_only))


if __name__ == "__main__":
    main()
