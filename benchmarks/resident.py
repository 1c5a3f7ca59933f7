"""`habitude run` with everything on, in a made-up home: its memory, and its answers in a flood of events.

Half of the events are readings, most others are motion and doors, and two a second are a person's actions.
A request's `work` is the CPU time that the service used between it and its answer, on whatever task. On a
machine that is busy with other things, that says more than the time on the wall.
"""

import argparse
import asyncio
import ctypes
import random
import sys
import tempfile
import time
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
import numpy as np
import psutil

from benchmarks.made_up import made_up_home
from benchmarks.stand_in import StandIn
from habitude.lab.federation import local_federation
from habitude_base.files import MIB
from habitude_client.federation.joining import join
from habitude_client.home.events import DAY, Event
from habitude_client.home.model import Home
from habitude_client.hubs.access import Access, HubKind
from habitude_client.service import clock
from habitude_client.service.adopting import adopt
from habitude_client.state.folder import State
from habitude_client.state.tokens import token_for
from habitude_client.state.transfer import add_history
from tests.hubs import zigbee
from tests.hubs.mosquitto import Mosquitto

_FRAMES_A_SECOND = 100
_REQUESTS_A_SECOND = 20
_ACTIONS_A_SECOND = 2
_PAST_ACTIONS = 2_000


class Zigbee:
    """The same things, behind a real mosquitto."""

    def __init__(self, home: Home) -> None:
        self.states = StandIn(home).states
        self._names = {thing.id: thing.id.partition(".")[2] for thing in home.things}
        sorts = {"sensor": zigbee.TEMPERATURE, "binary_sensor": zigbee.MOTION, "light": zigbee.LIGHT}
        self._devices = {
            name: sorts.get(id.partition(".")[0], zigbee.SWITCH) for id, name in self._names.items()
        }

    @asynccontextmanager
    async def serving(self) -> AsyncGenerator[Access]:
        with (
            tempfile.TemporaryDirectory() as folder,
            Mosquitto(Path(folder)) as broker,
            zigbee.Bridge(broker, self._devices) as self._bridge,
        ):
            yield Access(HubKind.MQTT, broker.url)

    async def change(self, changes: Iterable[tuple[str, str, bool]]) -> None:
        for id, state, automated in changes:
            name, self.states[id]["s"] = self._names[id], state
            if id.startswith("sensor."):
                self._bridge.report(name, temperature=float(state))
            elif id.startswith("binary_sensor."):
                self._bridge.report(name, occupancy=state == "on")
            elif automated:
                self._bridge.publish(f"{name}/set", {"state": state.upper()})
            else:
                self._bridge.report(name, state=state.upper())


class Flood:
    def __init__(self, hub: StandIn | Zigbee, rate: int) -> None:
        self._hub, self._rate, self._dice = hub, rate, random.Random(0)
        self.ids = {
            domain: [id for id in hub.states if id.startswith(f"{domain}.")]
            for domain in ("light", "sensor", "binary_sensor")
        }
        self.sent = self.flipped = 0

    async def pour(self) -> None:
        began, before = time.monotonic(), self.sent
        while True:
            await self._hub.change(self._changes(before + int((time.monotonic() - began) * self._rate)))
            await asyncio.sleep(1 / _FRAMES_A_SECOND)

    def _changes(self, until: int) -> Iterator[tuple[str, str, bool]]:
        while self.sent < until:
            self.sent += 1
            by_hand = self.sent % (self._rate // _ACTIONS_A_SECOND) == 0
            [domain] = ["light"] if by_hand else self._dice.choices(list(self.ids), (2, 50, 48))
            # Hands have their own lights, or one could cancel a command that is still on its way.
            id = self._dice.choice(self.ids[domain][by_hand::2] if domain == "light" else self.ids[domain])
            if domain == "sensor":
                yield id, f"{self._dice.gauss(20, 2):.1f}", False
            else:
                self.flipped += 1
                state = "off" if self._hub.states[id]["s"] == "on" else "on"
                yield id, state, domain == "light" and not by_hand


class Service:
    def __init__(self, pid: int, state: State, page: httpx.AsyncClient) -> None:
        self.process, self.state, self.page = psutil.Process(pid), state, page
        self._clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(self._clock))

    def work(self) -> float:
        return time.clock_gettime(self._clock.value)

    def flips(self) -> int:
        query = "SELECT count(*) FROM events WHERE value IN ('on', 'off')"
        return int(self.state.journal.database.rows(query)[0][0])

    async def get(self, path: str) -> httpx.Response:
        return (await self.page.get(path)).raise_for_status()

    async def keep_a_page_open(self) -> None:
        while True:
            await self.get("/")
            await asyncio.sleep(1)

    async def keep_training(self) -> None:
        while True:
            job = (await self.page.post("/api/share")).raise_for_status().json()
            while job["phase"] == "running":
                await asyncio.sleep(0.5)
                job = (await self.get(f"/api/jobs/{job['serial']}")).json()
            assert job["phase"] == "asking", job
            await self.page.post(f"/api/jobs/{job['serial']}/cancel")

    def is_training(self) -> bool:
        return any(has_torch(child) for child in self.process.children())


def has_torch(process: psutil.Process) -> bool:
    try:
        return "libtorch" in Path(f"/proc/{process.pid}/maps").read_text()
    except OSError:
        return False


@asynccontextmanager
async def running(folder: Path) -> AsyncGenerator[Service]:
    command = "-m", "habitude", "run", "--state", folder, "--listen", "127.0.0.1:0"
    login = {"authorization": f"Bearer {token_for(folder, administrator=True).secret}"}
    # Linux shares the processor by sessions, and a service has its own.
    process = await asyncio.create_subprocess_exec(
        sys.executable, *command, stderr=asyncio.subprocess.PIPE, start_new_session=True
    )
    assert process.stderr
    try:
        with State.open(folder) as state:
            while b"Following" not in (line := await process.stderr.readline()):
                assert line
            while not (address := state.journal.setting("page")):
                await asyncio.sleep(0.1)
            async with httpx.AsyncClient(base_url=address, headers=login, timeout=120) as page:
                yield Service(process.pid, state, page)
    finally:
        process.terminate()
        sys.stderr.buffer.write(b"".join([line async for line in process.stderr if b" INFO " not in line]))
        await process.wait()


async def measure(what: str, service: Service, flood: Flood | None, seconds: float) -> None:
    waits, works, dice = [], [], random.Random(0)
    sent, missing = (flood.sent, flood.flipped - service.flips()) if flood else (0, 0)
    tasks = [asyncio.create_task(service.keep_a_page_open())]
    tasks += [asyncio.create_task(flood.pour())] if flood else []
    began, worked = time.monotonic(), service.work()
    while time.monotonic() < began + seconds:
        await asyncio.sleep(dice.expovariate(_REQUESTS_A_SECOND))
        asked, before = time.perf_counter(), service.work()
        await service.get("/api/suggestions")
        waits.append(time.perf_counter() - asked)
        works.append(service.work() - before)
    for task in tasks:
        task.cancel()
    ended = time.monotonic()
    while flood and flood.flipped - service.flips() > missing:
        assert time.monotonic() < ended + 60, "Events were lost."
        await asyncio.sleep(0.005)
    lag, took = time.monotonic() - ended, ended - began
    times = "".join(
        f"{1000 * each:9.1f}" for spent in (waits, works) for each in np.percentile(spent, (50, 99))
    )
    print(
        f"{what:18}{((flood.sent if flood else 0) - sent) / took:9.0f}{1000 * lag:8.0f}"
        f"{(service.work() - worked) / took:6.0%}{len(waits):10}{times}"
        f"{service.process.memory_info().rss / MIB:6.0f}",
        flush=True,
    )


def give_a_past(folder: Path, lights: list[str], invite: str) -> None:
    dice, step = random.Random(0), 14 * DAY // _PAST_ACTIONS
    start = clock.now() - 15 * DAY
    events = [Event(start - 1, id, "off") for id in lights]
    for at in range(start, start + 14 * DAY, 2 * step):
        events += Event(at, id := dice.choice(lights), "on"), Event(at + step, id, "off")
    with State.open(folder) as state:
        add_history(state, [events])
        state.learner()
        join(state, invite)


async def compare(folder: Path, invite: str, hub: StandIn | Zigbee, rate: int, seconds: float) -> None:
    flood = Flood(hub, rate)
    async with hub.serving() as access:
        await adopt(folder, access, update=False)
        give_a_past(folder, flood.ids["light"], invite)
        async with running(folder) as service:
            for path in ("/", "/home", "/activity", "/learning", "/federation", "/api/suggestions"):
                await service.get(path)
            while service.process.children():
                await asyncio.sleep(0.5)
            print(f"{len(service.state.home.things):,} things. Times are in milliseconds.")
            print(f"{'':18} events/s     lag   CPU  requests wait p50      p99 work p50      p99   MiB")
            await measure("at rest", service, None, seconds / 2)
            await measure("in a flood", service, flood, seconds)
            training = asyncio.create_task(service.keep_training())
            while not (training.done() or service.is_training()):
                await asyncio.sleep(0.2)
            await measure("and while training", service, flood, seconds)
            assert training.cancel(), training.exception()
            status = Path(f"/proc/{service.process.pid}/status").read_text()
            peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
            print(f"At most {peak:.0f} MiB, {'with' if has_torch(service.process) else 'without'} torch.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--things", type=int, default=2000)
    parser.add_argument("--rate", type=int, default=1000, help="events a second")
    parser.add_argument("--seconds", type=float, default=20, help="of each flood")
    parser.add_argument("--mqtt", action="store_true", help="through mosquitto, not as Home Assistant")
    chosen = parser.parse_args()
    hub = (Zigbee if chosen.mqtt else StandIn)(made_up_home(chosen.things))
    with tempfile.TemporaryDirectory() as scratch, local_federation(Path(scratch, "server")) as invite:
        asyncio.run(compare(Path(scratch, "node"), invite, hub, chosen.rate, chosen.seconds))


if __name__ == "__main__":
    main()
