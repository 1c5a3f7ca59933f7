"""What each view and call costs `habitude run`, in made-up homes of 200 and 2,000 things.

The cost is the service's own CPU time, which other work on the machine hardly changes.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import psutil

from habitude_base.files import MIB
from habitude_client.home.events import DAY, Event
from habitude_client.home.model import Home, Thing
from habitude_client.service import clock
from habitude_client.state.folder import State
from habitude_client.state.tokens import token_for
from habitude_client.state.transfer import add_history
from habitude_protos.vocabulary import Kind, RoomType

_FLOOR = "/api/rooms"
_PATHS = (_FLOOR, "/api/suggestions", "/api/things", "/", "/home", "/home/things", "/activity", "/learning")
_KINDS = (Kind.LIGHT, Kind.MOTION, Kind.PLUG, Kind.WINDOW)
_SIZES = (200, 2000)
_REQUESTS = 100


def make_node(folder: Path, size: int) -> None:
    rooms = frozendict({f"Room {n}": RoomType.OTHER for n in range(size // 50)})
    things = tuple(
        Thing(f"thing.n{n}", _KINDS[n % 4], f"Room {n // 50}", controllable=n % 2 == 0) for n in range(size)
    )
    dice, start = random.Random(size), clock.now() - 14 * DAY
    events = [Event(start, thing.id, "off") for thing in things]
    events += [
        Event(start + 300_000 * n, dice.choice(things).id, dice.choice(("on", "off"))) for n in range(1, 4000)
    ]
    with State.create(folder, Home("Made up", "UTC", rooms, things)) as state:
        add_history(state, [events])
        state.learner()


def measure(folder: Path) -> tuple[dict[str, float], int, bool]:
    """Milliseconds for each path, the memory in use afterwards, and whether torch or gRPC is loaded."""
    command = [sys.executable, "-m", "habitude", "run", "--state", str(folder), "--listen", "127.0.0.1:0"]
    headers = {"authorization": f"Bearer {token_for(folder, administrator=True).secret}"}
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as running, State.open(folder) as state:
        try:
            while not (address := state.journal.setting("page")):
                assert running.poll() is None
                time.sleep(0.1)
            service, costs = psutil.Process(running.pid), {}
            with httpx.Client(base_url=address, headers=headers, timeout=120) as client:
                for path in ("/api/openapi.json", *_PATHS):
                    client.get(path).raise_for_status()
                for path in _PATHS:
                    before = sum(service.cpu_times()[:2])
                    for _ in range(_REQUESTS):
                        client.get(path)
                    costs[path] = 1000 * (sum(service.cpu_times()[:2]) - before) / _REQUESTS
            heavy = any(name in each.path for each in service.memory_maps() for name in ("torch", "grpc"))
            return costs, service.memory_info().rss, heavy
        finally:
            running.terminate()


def main() -> None:
    for size in _SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            make_node(Path(scratch), size)
            costs, memory, heavy = measure(Path(scratch))
        print(f"{size:,} things: {memory / MIB:.0f} MiB, {'with' if heavy else 'without'} torch or gRPC")
        for path, cost in costs.items():
            print(f"  {path:<18} {cost:5.1f} ms  {cost / costs[_FLOOR]:4.1f}× {_FLOOR}")


if __name__ == "__main__":
    main()
