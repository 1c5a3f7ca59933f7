"""A server's folder with many simulated teachers in it, for the benchmarks of the server.

They have listings and no models, which no search reads and which would take 90 GB at a million.
"""

import argparse
import asyncio
import gc
import hashlib
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import batched
from pathlib import Path
from time import sleep, time

from benchmarks import population
from benchmarks.options import parser
from habitude_protos.teacher import Skill
from habitude_protos.v1.federation_pb2 import Match
from habitude_protos.v1.records_pb2 import ListingRecord, MemberRecord
from habitude_recommender.ranking import Listing
from habitude_recommender.recommender import Recommender
from habitude_server import keys, snapshots
from habitude_server.data import open_store
from habitude_server.policy import Policy
from tests.servers import ServerProcess


def crowd_parser(description: str | None, teachers: int) -> argparse.ArgumentParser:
    made = parser(description)
    made.add_argument("--teachers", type=int, default=teachers)
    made.add_argument("--keep", type=Path, help="a folder that keeps what was built, for the next run")
    return made


@contextmanager
def crowd(teachers: int, keep: Path | None = None, store: str | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = (keep if keep and not store else Path(scratch)) / str(teachers)
        if not (folder / snapshots.FILE).exists():
            asyncio.run(_fill(folder, teachers, keep and keep / "flats", store))
            gc.collect()
        yield folder


def member(number: int) -> tuple[str, str]:
    """Its id and token."""
    return f"{number:016x}", f"{number:016x}.simulated"


def await_sweep(server: ServerProcess) -> None:
    """It comes once an hour, and the first would fall in the midst of a benchmark's few seconds."""
    while "swept" not in server.log.read_text():
        assert server.process.poll() is None
        sleep(0.1)


def recommender_in(folder: Path) -> Recommender:
    async def identity() -> bytes:
        async with open_store(folder) as store:
            return await store.get(keys.IDENTITY) or b""

    saved = snapshots.read(folder / snapshots.FILE, asyncio.run(identity()))
    assert saved, f"{folder} is from another version: delete it"
    return saved[0]


async def _fill(folder: Path, teachers: int, flats: Path | None, url: str | None) -> None:
    """The snapshot is made in the same pass, which spares the server minutes of reading."""
    recommender, dice = Recommender(), random.Random(0)
    gc.disable()
    async with open_store(folder, url, create=True) as store:
        for lot in batched(enumerate(population.teachers(teachers, flats)), 2000, strict=False):
            writes: dict[str, MemberRecord | ListingRecord] = {}
            for number, home in lot:
                (id, token), skill = member(number), Skill(dice.randint(45, 85) / 100, 0.45, 1024)
                card = Match(teacher=id, home=home.to_wire(), skill=skill.to_wire())
                recommender.put(Listing(id, home, skill), card.SerializeToString())
                writes[keys.MEMBER + id] = MemberRecord(token_hash=hashlib.sha256(token.encode()).digest())
                writes[keys.LISTING + id] = ListingRecord(home=card.home, skill=card.skill, shared=time())
            await store.commit({key: record.SerializeToString() for key, record in writes.items()})
        while build := recommender.rebuilding():
            build()()
        identity, position = await store.get(keys.IDENTITY) or b"", (await store.changes(None)).position
    snapshots.writing(folder / snapshots.FILE, identity, recommender, position, Policy())()
    gc.enable()
