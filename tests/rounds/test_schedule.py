import asyncio
import time

import pytest

from habitude.lab.rounds import attending
from habitude_base.errors import HabitudeError
from habitude_protos.rounds import Stage
from habitude_server.rounds import schedule
from habitude_server.rounds.history import history
from habitude_server.rounds.plan import DAY, Plan
from tests.rounds.members import plan_for, stepping

pytestmark = pytest.mark.anyio


async def test_of_several_replicas_one_holds_each_round_and_missed_ones_are_not_made_up(store, monkeypatch):
    await schedule.set_schedule(store, Plan(), days=7)
    start = time.time()
    for days, expected in ((0, 1), (6, 1), (30, 2)):
        monkeypatch.setattr(schedule, "time", lambda days=days: start + days * DAY)
        await asyncio.gather(*(schedule.hold_if_due(store) for _ in range(3)))
        assert len((await history(store)).rounds) == expected
    assert (await history(store)).schedule.due.timestamp() == pytest.approx(start + 35 * DAY, abs=DAY / 2)
    await schedule.clear_schedule(store)
    monkeypatch.setattr(schedule, "time", lambda: start + 99 * DAY)
    await schedule.hold_if_due(store)
    assert len((await history(store)).rounds) == 2


@pytest.mark.parametrize("days", [0.001, -1, 400, float("nan")])
@pytest.mark.parametrize("store_url", ["sqlite"])
async def test_an_impossible_schedule_is_refused(store, days):
    with pytest.raises(HabitudeError, match="at most 366 days apart"):
        await schedule.set_schedule(store, Plan(), days)


async def test_running_replicas_hold_a_requested_round_once(replicas):
    first, second = replicas
    async with attending(first.store, [first.address, second.address], members := [stepping()] * 3):
        await schedule.request_round(first.store, plan_for(members))
    found = await history(second.store)
    assert ([each.stage for each in found.rounds], found.requested) == ([Stage.PUBLISHED], False)
