"""Hold one round: gather members, run the ServerApp, and publish its model if they find it better."""

import asyncio
import time

from flwr.serverapp import Grid

from habitude_base.errors import HabitudeError
from habitude_base.progress import Progress, unwatched
from habitude_protos.rounds import digest
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_protos.weights import encode
from habitude_server.keys import MEMBER
from habitude_server.replicas import list_replicas
from habitude_server.rounds import keys
from habitude_server.rounds.app import improve
from habitude_server.rounds.dispatch import Dispatch
from habitude_server.rounds.grid import PostGrid
from habitude_server.rounds.history import Round
from habitude_server.rounds.lease import INTERRUPTED, Lease, record_of
from habitude_server.rounds.plan import Plan, Strategy
from habitude_server.rounds.versions import current_version
from habitude_server.stores import Store

_GLANCE = 0.1
_LONGEST_LINEAGE = 64


async def hold_round(
    store: Store,
    plan: Plan,
    progress: Progress = unwatched,
    *,
    waits_for_all: bool = False,
    grid: Grid | None = None,
    by: str | None = None,
) -> Round:
    """The round as it ended, also if it failed. The common model changes at the very end or not at all.

    It starts as soon as enough members are ready, unless it `waits_for_all`. `grid` replaces our own.
    """
    lease = await Lease.take(store, plan, by)
    record = lease.record
    beside = [asyncio.create_task(lease.keep_alive()), asyncio.create_task(_show(record, progress))]
    try:
        if grid is None:
            await _check_possible(store, plan)
            await (dispatch := Dispatch(lease)).open()
            grid = PostGrid(dispatch, record.number)
        await _gather(lease, grid, plan, waits_for_all)
        await _improve(lease, grid, plan)
    except BaseException as error:
        expected = isinstance(error, HabitudeError)
        record.stage, record.fault = wire.STAGE_FAILED, str(error) if expected else INTERRUPTED
        await lease.close()
        if not expected:
            raise
    finally:
        for task in beside:
            task.cancel()
        await asyncio.gather(*beside, return_exceptions=True)
    # If it was stopped from outside, the store has the reason.
    return Round.of(await record_of(store, record.number))


async def _check_possible(store: Store, plan: Plan) -> None:
    if (count := await store.size(MEMBER)) < plan.members:
        raise HabitudeError(f"It needs {plan.members} members, and the federation has {count}.")
    if not any(replica.up for replica in await list_replicas(store)):
        raise HabitudeError("No server is running, so no member can come. Start `habitude server run` first.")


async def _gather(lease: Lease, grid: Grid, plan: Plan, waits_for_all: bool) -> None:
    record, deadline = lease.record, time.monotonic() + plan.wait
    while not lease.closed:
        record.members = len(list(await asyncio.to_thread(grid.get_node_ids)))
        late = time.monotonic() >= deadline
        if record.members >= plan.members and (late or not waits_for_all):
            return
        if late:
            raise HabitudeError(
                f"It needs {plan.members} members, and {record.members} came. "
                "Members opt in with `habitude contribute`."
            )
        await asyncio.sleep(_GLANCE + record.members / 1000)
    raise HabitudeError(INTERRUPTED)


async def _improve(lease: Lease, grid: Grid, plan: Plan) -> None:
    record = lease.record
    pointer = await lease.store.get(keys.COMMON)
    incumbent = await current_version(lease.store)
    record.stage, record.parent = wire.STAGE_TRAINING, incumbent.number
    # Booked before any of it is spent, so that no crash can lose the entry.
    record.spent = plan.strategy is Strategy.PRIVATE
    if not await lease.write():
        raise HabitudeError(INTERRUPTED)
    model, tally = await asyncio.to_thread(improve, grid, plan, incumbent.model)
    ended = wire.RoundRecord(
        stage=wire.STAGE_PUBLISHED if tally.approves else wire.STAGE_REJECTED,
        lineage=[*incumbent.lineage, digest(model)][-_LONGEST_LINEAGE:] if tally.approves else [],
        **vars(tally),
    )
    published = {keys.COMMON: b"%d" % record.number, keys.model(record.number): encode(model)}
    record.MergeFrom(ended)
    if not await lease.close(published if tally.approves else {}, {keys.COMMON: pointer}):
        rolled_back = await lease.store.get(keys.COMMON) != pointer
        raise HabitudeError("The common model was rolled back meanwhile." if rolled_back else INTERRUPTED)


async def _show(record: wire.RoundRecord, progress: Progress) -> None:
    while True:
        seen = Round.of(record)
        progress(seen.summary, seen.done)
        await asyncio.sleep(_GLANCE)
