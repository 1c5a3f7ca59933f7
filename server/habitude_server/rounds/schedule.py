"""Rounds that the server holds by itself. Every replica watches the clock, and one wins each round."""

import asyncio
import importlib
from time import time

from habitude_base.errors import HabitudeError
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_server import audit, logs
from habitude_server.rounds import keys
from habitude_server.rounds.history import Schedule
from habitude_server.rounds.lease import tidy
from habitude_server.rounds.plan import DAY, Plan
from habitude_server.stores import Store
lazy from habitude_server.rounds import holding


async def set_schedule(store: Store, plan: Plan, days: float, by: str | None = None) -> Schedule:
    """A round every so many days. The first is due at once."""
    if not plan.wait < days * DAY <= 366 * DAY:
        raise HabitudeError(
            f"Rounds can be at most 366 days apart, and must be more than the {plan.wait:g} seconds apart "
            "that each waits for members."
        )
    record = wire.ScheduleRecord(plan=plan.to_wire(), every=days * DAY, due=time())
    noted = audit.entry(by, "schedule rounds", f"{plan.strategy}, every {days:g} days")
    await store.commit({keys.SCHEDULE: record.SerializeToString(), **noted})
    return Schedule.of(record)


async def request_round(store: Store, plan: Plan, by: str | None = None) -> None:
    """Have a running server hold one round."""
    if under_way := await tidy(store):
        raise HabitudeError(f"Round {under_way.number} is under way.")
    request = wire.ScheduleRecord(plan=plan.to_wire()).SerializeToString()
    await store.commit({keys.REQUEST: request, **audit.entry(by, "hold round", plan.strategy)})


async def clear_schedule(store: Store, by: str | None = None) -> None:
    await store.commit({keys.SCHEDULE: None, **audit.entry(by, "unschedule rounds")})


async def hold_if_due(store: Store) -> None:
    """It also clears up after a round whose holder has died."""
    if await tidy(store):
        return
    for key in (keys.REQUEST, keys.SCHEDULE):
        if plan := await _claim(store, key):
            # Flower takes a second to load, in which no call would be answered.
            await asyncio.to_thread(importlib.import_module, "habitude_server.rounds.holding")
            held = await holding.hold_round(store, plan, waits_for_all=key == keys.SCHEDULE)
            logs.event("round ended", round=held.number, stage=held.stage, result=held.summary)
            return


async def _claim(store: Store, key: str) -> Plan | None:
    """The plan under a key, if it is due and no other replica was quicker."""
    if (stored := await store.get(key)) is None:
        return None
    schedule = wire.ScheduleRecord.FromString(stored)
    if (overdue := time() - schedule.due) < 0:
        return None
    if schedule.every:
        # Rounds that were missed while the server was down are not made up for.
        schedule.due += schedule.every * (overdue // schedule.every + 1)
    claimed = await store.commit(
        {key: schedule.SerializeToString() if schedule.every else None}, {key: stored}
    )
    return Plan.from_wire(schedule.plan) if claimed else None
