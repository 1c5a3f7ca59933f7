"""What a teacher with its model costs a store, and how an operator's work grows with ten times as many.

Times are the CPU time of this process for each teacher, without that of Redis. The floor hashes a model and
writes it durably to a file.
"""

import asyncio
import hashlib
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from redis import Redis

from benchmarks import population
from benchmarks.options import parser
from habitude_protos.teacher import Skill, Teacher
from habitude_protos.weights import encode, starter
from habitude_server import backups, invites, listings, members, restoring, teachers
from habitude_server.authority import Authority
from habitude_server.catalogue import Catalogue
from habitude_server.data import SQLITE, open_store
from habitude_server.replicas import Heartbeat
from tests.servers import RedisServer


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--teachers", type=int, default=1000)
    most = arguments.parse_args().teachers
    print(f"a model has {len(encode(starter())) / 1024:.0f} KiB")
    for on_redis in (False, True):
        for count in (most // 10, most):
            with tempfile.TemporaryDirectory() as folder, RedisServer(Path(folder)) as redis:
                print(f"{count:,} on {'Redis' if on_redis else 'SQLite'}:", end="")
                asyncio.run(measure(Path(folder), redis.url if on_redis else SQLITE, count))


async def measure(folder: Path, url: str, count: int) -> None:
    @contextmanager
    def timed(name: str) -> Iterator[None]:
        began = time.process_time()
        yield
        print(f" {name} {1e6 * (time.process_time() - began) / count:,.0f} µs,", end="", flush=True)

    shared = [Teacher(home, Skill(0.7, 0.5, 1024), starter()) for home in population.teachers(count)]
    model, backup = encode(starter()), folder / "backup"
    with timed("floor"), (folder / "floor").open("wb", buffering=0) as file:
        for _ in shared:
            file.write(hashlib.sha256(model).digest() + model)
            os.fsync(file.fileno())
    async with open_store(folder / "server", url, create=True) as store:
        await Authority.of(store)
        await Heartbeat(store, 0, ["localhost:0"]).start(0)
        invite = await invites.make_invite(store, count, timedelta(1))
        with timed("join"):
            ids = [(await members.admit(store, invite.secret))[0] for _ in shared]
        with timed("share"):
            for id, teacher in zip(ids, shared, strict=True):
                await teachers.publish(store, id, teacher)
        with timed("fetch"):
            for id in ids:
                await teachers.parts_of(store, id)
        with timed("list"):
            await listings.list_teachers(store)
        with timed("index afresh"):
            await Catalogue(store).open()
        with timed("back up"):
            await backups.back_up(store, backup, "benchmark")
    held = _emptied(folder / "server", url)
    with timed("restore"):
        await restoring.restore(folder / "restored", url, backup, "benchmark")
    print(f" {held / count / 1024:.0f} KiB stored")


def _emptied(folder: Path, url: str) -> int:
    """Gives the bytes that the store held. A Redis is then emptied, for the restore."""
    if url == SQLITE:
        return (folder / "server.sqlite").stat().st_size
    with Redis.from_url(url) as client:
        held: int = client.memory_usage("habitude:values", samples=0)
        client.flushall()
    return held


if __name__ == "__main__":
    main()
