"""Which servers are running, and so which addresses an invite carries."""

import socket
import time
from dataclasses import dataclass
from datetime import UTC, datetime

from habitude_base.errors import HabitudeError
from habitude_protos.invite import MOST_ADDRESSES
from habitude_protos.protocol import release
from habitude_protos.v1.records_pb2 import ReplicaRecord
from habitude_server import keys
from habitude_server.stores import Store

_BEAT_SECONDS = 60
_SILENT_SECONDS = 3 * _BEAT_SECONDS
_FORGOTTEN_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Replica:
    name: str
    addresses: tuple[str, ...]
    release: str
    started: datetime
    seen: datetime
    up: bool
    teachers: int
    calls_a_second: float
    busy: float


class Heartbeat:
    def __init__(self, store: Store, port: int, addresses: list[str]) -> None:
        self._store, self._key = store, f"{keys.REPLICA}{socket.gethostname()}:{port}"
        self._record = ReplicaRecord(addresses=addresses, release=release(), started=time.time())
        self._last = time.monotonic(), time.process_time(), 0

    async def start(self, teachers: int) -> None:
        self._record.seen, self._record.teachers = time.time(), teachers
        address = ",".join(self._record.addresses).encode()
        await self._store.commit({keys.ADDRESS: address, self._key: self._record.SerializeToString()})

    async def beat(self, calls: int, teachers: int) -> None:
        """`calls` are all so far. An idle server seldom writes."""
        now = time.monotonic(), time.process_time(), calls
        seconds, worked, called = (new - old for new, old in zip(now, self._last, strict=True))
        record = self._record
        if called or record.calls_a_second or teachers != record.teachers or seconds >= _BEAT_SECONDS:
            self._last, record.seen, record.teachers = now, time.time(), teachers
            record.calls_a_second, record.busy = called / seconds, worked / seconds
            await self._store.commit({self._key: record.SerializeToString()})

    async def stop(self) -> None:
        await self._store.commit({self._key: None})


async def list_replicas(store: Store) -> list[Replica]:
    """The newest first. One that stopped cleanly is not listed, and one that died is for a day."""
    found = []
    async for key, stored in store.scan(keys.REPLICA):
        each = ReplicaRecord.FromString(stored)
        found.append(
            Replica(
                key.removeprefix(keys.REPLICA),
                tuple(each.addresses),
                each.release,
                datetime.fromtimestamp(each.started, UTC),
                datetime.fromtimestamp(each.seen, UTC),
                time.time() - each.seen < _SILENT_SECONDS,
                each.teachers,
                each.calls_a_second,
                each.busy,
            )
        )
    return sorted(found, key=lambda replica: replica.started, reverse=True)


async def public_address(store: Store) -> str:
    """Those of the replicas that are up, or else of the last that started."""
    addresses = {
        address: None for each in await list_replicas(store) if each.up for address in each.addresses
    }
    if (
        address := ",".join(list(addresses)[:MOST_ADDRESSES])
        or (await store.get(keys.ADDRESS) or b"").decode()
    ):
        return address
    raise HabitudeError("The server has not listened yet, so its address is unknown. Start it first.")


async def local_address(store: Store) -> str:
    """That of the replica that started last on this machine."""
    for each in await list_replicas(store):
        host, _, port = each.name.rpartition(":")
        if host == socket.gethostname():
            return f"127.0.0.1:{port}"
    raise HabitudeError("No server of this federation is running on this machine.")


async def forget_dead_replicas(store: Store) -> None:
    for each in await list_replicas(store):
        if time.time() - each.seen.timestamp() > _FORGOTTEN_SECONDS:
            await store.commit({keys.REPLICA + each.name: None})
