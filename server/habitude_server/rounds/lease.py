"""The right to hold the one open round. It lapses if its holder dies, and a lapsed holder writes nothing."""

import asyncio
import time
from typing import Self

from habitude_base.errors import HabitudeError
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_server import audit
from habitude_server.rounds import keys
from habitude_server.rounds.plan import Plan
from habitude_server.stores import Store, Values

LAPSE = 30
"""Seconds without a sign of life, after which a round counts as interrupted."""
INTERRUPTED = "It was interrupted."

_HEARTBEAT = 5
_GLANCE = 0.5


class Lease:
    def __init__(self, store: Store, record: wire.RoundRecord) -> None:
        self.store = store
        self.record = record
        self.closed = False
        self._written = b""
        self._writing = asyncio.Lock()

    @classmethod
    async def take(cls, store: Store, plan: Plan, by: str | None = None) -> Self:
        """Open a round. If one is open already, wait to see whether its holder is alive."""
        first_seen = None
        while True:
            if other := await tidy(store):
                first_seen = first_seen or other.alive
                if other.alive != first_seen:
                    raise HabitudeError(
                        f"Round {other.number} is under way. `habitude server rounds` shows it."
                    )
                await asyncio.sleep(_GLANCE)
                continue
            latest = await store.get(keys.LATEST)
            number, now = int(latest or 0) + 1, time.time()
            record = wire.RoundRecord(
                number=number, plan=plan.to_wire(), stage=wire.STAGE_GATHERING, opened=int(now), alive=now
            )
            writes = dict.fromkeys((keys.LATEST, keys.OPEN), b"%d" % number)
            writes[keys.record(number)] = record.SerializeToString()
            noted = audit.entry(by, "hold round", plan.strategy)
            if await store.commit({**writes, **noted}, {keys.LATEST: latest, keys.OPEN: None}):
                return cls(store, record)

    async def write(self, writes: Values = frozendict(), expected: Values = frozendict()) -> bool:
        """Save the record, and these with it. False if the lease has lapsed or an expectation fails."""
        async with self._writing:
            self.record.alive = time.time()
            self._written = self.record.SerializeToString()
            return await self.store.commit(
                {keys.record(self.record.number): self._written, **writes},
                {keys.OPEN: b"%d" % self.record.number, **expected},
            )

    async def keep_alive(self) -> None:
        """Saves the round's progress too, for whoever watches it."""
        while not self.closed:
            stale = self.record.alive < time.time() - _HEARTBEAT
            if (stale or self.record.SerializeToString() != self._written) and not await self.write():
                self.closed = True
            await asyncio.sleep(_GLANCE)

    async def close(self, writes: Values = frozendict(), expected: Values = frozendict()) -> bool:
        self.closed = True
        done = await self.write({keys.OPEN: None, keys.TURN: None, **writes}, expected)
        await tidy(self.store)
        return done


async def record_of(store: Store, number: int) -> wire.RoundRecord:
    """An empty one if there was no such round."""
    return wire.RoundRecord.FromString(await store.get(keys.record(number)) or b"")


async def stop_round(store: Store, by: str | None = None) -> int:
    """End the open round, whichever process holds it, and give its number."""
    if record := await tidy(store):
        record.stage, record.fault = wire.STAGE_FAILED, "The operator stopped it."
        writes = {keys.record(record.number): record.SerializeToString(), keys.OPEN: None}
        noted = audit.entry(by, "stop round", str(record.number))
        if await store.commit({**writes, **noted}, {keys.OPEN: b"%d" % record.number}):
            await tidy(store)
            return record.number
    raise HabitudeError("No round is open.")


async def tidy(store: Store) -> wire.RoundRecord | None:
    """Give the open round. If there is none, or its holder has died, delete what members left in the post."""
    if number := await store.get(keys.OPEN):
        key = keys.record(int(number))
        stored = await store.get(key)
        record = wire.RoundRecord.FromString(stored or b"")
        if record.alive > time.time() - LAPSE:
            return record
        record.stage, record.fault = wire.STAGE_FAILED, INTERRUPTED
        await store.commit(
            {key: record.SerializeToString(), keys.OPEN: None}, {key: stored, keys.OPEN: number}
        )
    if left := {key: None async for key, _ in store.scan(keys.POST)}:
        await store.commit(left, {keys.OPEN: None})
    return None
