"""How an operator's commands, the dashboard's views and a round grow with ten times the members.

Each simulated member teaches, has voted thrice, and has an open invite and an entry in the audit trail.
Commands run in this process, so the start of Python, which would hide any growth, is left out. Time is CPU
time. Memory is the peak of Python's allocations, or for a round how far the server's peak rose.
"""

import argparse
import asyncio
import io
import re
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from datetime import timedelta
from functools import partial
from itertools import batched, count
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil

from benchmarks.crowd import crowd, member
from habitude.cli import app
from habitude.cli.server_options import with_store
from habitude_protos.protocol import VERSIONS
from habitude_protos.rounds import Stage
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_protos.v1.rounds_pb2_grpc import RoundsServiceStub
from habitude_server import audit, invites, votes
from habitude_server.dashboard.app import VIEWS, dashboard
from habitude_server.data import open_store
from habitude_server.logins import make_token
from habitude_server.replicas import Heartbeat
from habitude_server.rounds.history import history
from habitude_server.rounds.plan import Plan
from habitude_server.rounds.schedule import request_round
from habitude_server.stores import PAGE, Store
from habitude_server.watch import Watch
from tests.rounds.members import stepping
from tests.servers import Caller, ServerProcess, reaching


class Cost(NamedTuple):
    seconds: float
    memory: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--members", type=int, default=2000)
    parser.add_argument("--in-a-round", type=int, default=500)
    options = parser.parse_args()
    print(f"{'':24}{'CPU ms':>18}{'times':>7}{'MiB':>16}{'times':>7}")
    few, many = (dict(operating(members)) for members in (options.members // 10, options.members))
    few["a round"], many["a round"] = map(a_round, (options.in_a_round // 10, options.in_a_round))
    for name, (seconds, memory) in many.items():
        before = few[name]
        print(
            f"{name:24}{1e3 * before.seconds:9,.1f}{1e3 * seconds:9,.1f}{seconds / before.seconds:7.1f}"
            f"{before.memory / 2**20:8.2f}{memory / 2**20:8.2f}{memory / before.memory:7.1f}"
        )


def operating(members: int) -> Iterator[tuple[str, Cost]]:
    with crowd(members) as folder:
        with_store(folder, partial(_busy, members=members))
        with _visiting(folder) as visit:
            for path in (*(view.LINK.path for view in VIEWS), "/members?find=nobody", "/metrics"):
                yield path, _cost(partial(visit, path))
        ids, copy, fresh = (member(n)[0] for n in count()), str(folder / "backup"), count()
        for name in ("status", "members", "teachers", "invites", "audit", "gaps", "rounds", "invite"):
            yield name, _cost(partial(_run, folder, name))
        yield "ban", _cost(lambda: _run(folder, "ban", next(ids)))
        yield "revoke", _cost(lambda: _run(folder, "revoke", next(ids)))
        yield "backup", _cost(lambda: _run(folder, "backup", copy))
        yield "restore", _cost(lambda: _run(folder / str(next(fresh)), "restore", copy))
        yield "rekey", _cost(lambda: _run(folder, "rekey", "--yes"))
        yield "reinvite", _cost(lambda: _run(folder, "reinvite"))


def a_round(members: int) -> Cost:
    """Of two passes, with the joining, at the server that holds it. A small one before it loads Flower.

    That one's peak hides the first few members, so with few the memory seems to grow faster than it does.
    """

    async def hold(store: Store, size: int) -> None:
        async with reaching(store, server.address) as reached:
            callers = [await reached.member() for _ in range(size)]
            await request_round(store, Plan(size, passes=2, patience=600))
            await asyncio.gather(*map(_attend, callers))
        assert (await history(store)).rounds[0].stage is Stage.PUBLISHED

    def so_far() -> Cost:
        [peak] = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())
        return Cost(sum(psutil.Process(server.process.pid).cpu_times()[:2]), 1024 * int(peak))

    with (
        tempfile.TemporaryDirectory() as scratch,
        ServerProcess(Path(scratch) / "server", "--dashboard", "off", "--limit", "Join=1000") as server,
    ):
        with_store(server.data, partial(hold, size=3))
        before = so_far()
        with_store(server.data, partial(hold, size=members))
        return Cost(*(new - old for new, old in zip(so_far(), before, strict=True)))


async def _attend(caller: Caller) -> None:
    """Without a thread, so that hundreds of members leave the server some of the machine."""
    server, seen, answer = RoundsServiceStub(caller.channel), wire.Turn(), stepping()
    while True:
        request = wire.AwaitTaskRequest(versions=VERSIONS, seen=seen)
        news = await server.AwaitTask(request, metadata=caller.metadata)
        if seen.round not in (0, news.turn.round):
            return
        seen = news.turn
        if news.HasField("task"):
            given = wire.AnswerTaskRequest(turn=seen, answer=answer(seen, news.task))
            await server.AnswerTask(given, metadata=caller.metadata)


async def _busy(store: Store, members: int) -> None:
    await Heartbeat(store, 0, ["localhost:0"]).start(0)
    for lot in batched(range(members), PAGE, strict=False):
        pairs = ((member(n)[0], member((n + ahead) % members)[0]) for n in lot for ahead in (1, 2, 3))
        await votes.cast(store, {votes.Ballot(*pair): b"helped" for pair in pairs})
        await invites.make_invites(store, [f"Flat {n}" for n in lot], 1, timedelta(1))
        await store.commit({key: entry for _ in lot for key, entry in audit.entry("a", "invite").items()})


@contextmanager
def _visiting(folder: Path) -> Iterator[Callable[[str], object]]:
    opening = open_store(folder)
    with asyncio.Runner() as loop:
        store = loop.run(opening.__aenter__())
        client = httpx.AsyncClient(
            transport=httpx.ASGITransport(dashboard(store, Watch())),
            base_url="http://127.0.0.1",
            headers={"authorization": f"Bearer {loop.run(make_token(store, 'benchmark'))}"},
        )
        yield lambda path: loop.run(client.get(path)).raise_for_status()
        loop.run(opening.__aexit__(None, None, None))


def _run(folder: Path, *words: str) -> None:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        app(["server", *words, "--data", str(folder)], standalone_mode=False)


def _cost(work: Callable[[], object]) -> Cost:
    """The best of three. Tracing slows it, so memory has a run of its own."""
    times = []
    for _ in range(3):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return Cost(min(times), peak)


if __name__ == "__main__":
    main()
