import asyncio
import threading

import numpy as np
import pytest

from habitude.lab.rounds import attending
from habitude_base.errors import HabitudeError
from habitude_protos.rounds import Stage
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_protos.weights import encode, starter
from habitude_server.backups import back_up
from habitude_server.data import open_store
from habitude_server.keys import BAN, MEMBER
from habitude_server.restoring import restore
from habitude_server.rounds import keys, lease
from habitude_server.rounds.dispatch import Dispatch
from habitude_server.rounds.grid import PostGrid
from habitude_server.rounds.history import history
from habitude_server.rounds.holding import hold_round
from habitude_server.rounds.plan import Plan, Strategy
from habitude_server.rounds.post import Post
from habitude_server.rounds.schedule import clear_schedule, set_schedule
from habitude_server.rounds.versions import current_version, roll_back
from tests.rounds.members import STEP, held, moves, plan_for, stepping
from tests.servers import PATIENCE, eventually, replica

pytestmark = pytest.mark.anyio
on_sqlite = pytest.mark.parametrize("store_url", ["sqlite"])


async def test_a_round_publishes_the_merged_model_and_keeps_no_update(server):
    ended = await held(server, [stepping()] * 3)
    assert (ended.stage, ended.judges, ended.better, ended.first_choice) == (Stage.PUBLISHED, 3, 3, 0.6)
    assert await moves(server.store) == pytest.approx(2 * STEP, abs=1e-5)
    assert [key async for key, _ in server.store.scan(keys.POST)] == []


@on_sqlite
async def test_a_model_that_only_half_find_better_is_not_published(server):
    ended = await held(server, [stepping(), stepping(better=False)] * 2)
    assert (ended.stage, ended.better) == (Stage.REJECTED, 2)
    assert (await current_version(server.store)).number == 0


async def test_members_may_talk_to_any_replica(replicas):
    first, second = replicas
    async with attending(first.store, [first.address, second.address], members := [stepping()] * 4):
        assert (await hold_round(second.store, plan_for(members))).judges == 4
    assert (await current_version(first.store)).number == 1


@on_sqlite
async def test_too_few_members_start_nothing_and_hear_how_many_it_needs(server):
    assert "needs 5 members, and the federation has 0" in (await hold_round(server.store, Plan())).fault
    for _ in range(3):
        await server.member()
    ended = await hold_round(server.store, Plan(3, wait=0))
    assert (ended.stage, ended.task) == (Stage.FAILED, 0)
    assert "needs 3 members, and 0 came" in ended.fault
    with pytest.raises(HabitudeError, match="from 3 to 500 members, not 2"):
        Plan(2)


@on_sqlite
async def test_it_finishes_when_a_third_vanish_or_stall(server, monkeypatch):
    over, pull, answers = threading.Event(), PostGrid.pull_messages, 0

    def stalling(turn, task):
        over.wait(PATIENCE)
        return stepping(1)(turn, task)

    def pulling(grid, ids):
        """Patience runs out just when the four have answered, however slow this machine is."""
        nonlocal answers
        replies = pull(grid, ids)
        answers += len(replies)
        return replies

    monkeypatch.setattr(PostGrid, "pull_messages", pulling)
    monkeypatch.setattr("habitude_server.rounds.grid.monotonic", lambda: answers // 4 * PATIENCE)
    members = [*[stepping()] * 4, lambda *_: None, stalling]
    async with attending(server.store, [server.address], members):
        ended = await hold_round(server.store, plan_for(members))
        over.set()
    assert (ended.stage, ended.members, ended.judges) == (Stage.PUBLISHED, 4, 4)
    assert await moves(server.store) == pytest.approx(2 * STEP, abs=1e-5)


@on_sqlite
async def test_it_fails_when_most_decline(server):
    ended = await held(server, [stepping(), *[lambda *_: wire.Answer()] * 2])
    assert ended.stage is Stage.FAILED
    assert "Only 1 of 3 members gave a usable answer" in ended.fault


@on_sqlite
async def test_two_updates_are_never_merged_since_each_would_reveal_the_other(server):
    ended = await held(server, [stepping(), stepping(), lambda *_: wire.Answer()])
    assert (ended.stage, ended.task) == (Stage.FAILED, 1)


BAD_ANSWERS = {
    "scaled": stepping(100 * STEP),
    "reversed": stepping(-10 * STEP),
    "not a number": stepping(np.nan),
    "infinite": stepping(np.inf),
    "unmoved": stepping(0),
    "damaged": lambda *_: wire.Answer(model=b"weights"),
    "too large": lambda *_: wire.Answer(model=2 * encode(starter())),
    "a verdict for an update": lambda *_: wire.Answer(verdict=wire.Verdict(first_choice=4000)),
}


@on_sqlite
@pytest.mark.parametrize("fault", BAD_ANSWERS)
async def test_a_bad_fifth_does_not_move_the_default(server, fault):
    assert (await held(server, [*[stepping()] * 4, BAD_ANSWERS[fault]])).stage is Stage.PUBLISHED
    assert await moves(server.store) == pytest.approx(2 * STEP, abs=1e-5)


@on_sqlite
async def test_plain_averaging_counts_every_home_once_and_is_not_robust(server):
    await held(server, [stepping(), stepping(), stepping(100 * STEP)], strategy=Strategy.AVERAGE, passes=1)
    assert await moves(server.store) == pytest.approx(34 * STEP, abs=1e-5)


async def test_versions_roll_back_and_forward(server):
    for _ in range(2):
        await held(server, [stepping()] * 3, passes=1)
    assert [(await roll_back(server.store)).now for _ in range(2)] == [1, 0]
    with pytest.raises(HabitudeError, match="nothing to roll back"):
        await roll_back(server.store)
    with pytest.raises(HabitudeError, match="Round 7 published no model"):
        await roll_back(server.store, 7)
    await roll_back(server.store, 2)
    assert await moves(server.store) == pytest.approx(2 * STEP, abs=1e-5)


@on_sqlite
async def test_a_rollback_in_mid_round_is_not_undone_by_it(server):
    await held(server, [stepping()] * 3, passes=1)
    loop = asyncio.get_running_loop()

    def meanwhile(turn, task):
        asyncio.run_coroutine_threadsafe(roll_back(server.store, 0), loop).result()
        return stepping()(turn, task)

    assert "rolled back meanwhile" in (await held(server, [stepping(), stepping(), meanwhile])).fault
    found = await history(server.store)
    assert (found.version, found.rounds[0].stage) == (0, Stage.FAILED)


@on_sqlite
async def test_only_one_round_is_open_at_a_time(server, monkeypatch):
    monkeypatch.setattr(lease, "_HEARTBEAT", 0)
    for _ in range(3):
        await server.member()
    first = asyncio.create_task(hold_round(server.store, Plan(3)))
    await eventually(lambda: server.store.get(keys.TURN))
    with pytest.raises(HabitudeError, match="Round 1 is under way"):
        await hold_round(server.store, Plan(3))
    first.cancel()
    await asyncio.wait([first])
    assert (await history(server.store)).rounds[0].fault == lease.INTERRUPTED


async def test_a_holder_that_was_given_up_for_dead_writes_nothing(store, monkeypatch):
    slept = await lease.Lease.take(store, Plan())
    monkeypatch.setattr(lease, "LAPSE", -1)
    assert (await lease.Lease.take(store, Plan())).record.number == 2
    assert not await slept.close({keys.COMMON: b"1"})
    assert await store.get(keys.COMMON) is None


@on_sqlite
async def test_an_operator_stops_a_round_that_another_process_holds(server, monkeypatch):
    monkeypatch.setattr(lease, "_HEARTBEAT", 0)
    for _ in range(3):
        await server.member()
    holding = asyncio.create_task(hold_round(server.store, Plan(3)))
    await eventually(lambda: server.store.get(keys.TURN))
    assert await lease.stop_round(server.store) == 1
    assert (await holding).fault == "The operator stopped it."
    with pytest.raises(HabitudeError, match="No round is open"):
        await lease.stop_round(server.store)


async def test_a_banned_member_is_not_counted_as_ready(store):
    dispatch = Dispatch(await lease.Lease.take(store, Plan()))
    await dispatch.open()
    await store.commit({BAN + "a": b"banned"})
    for member in "ab":
        await Post(store).await_turn(member, wire.Turn())
    assert await dispatch.ready() == {"b"}


async def test_one_who_is_banned_or_goes_in_mid_round_is_neither_heard_nor_waited_for(store):
    dispatch, post, update = (
        Dispatch(await lease.Lease.take(store, Plan())),
        Post(store),
        wire.Answer(model=b"x"),
    )
    await store.commit({MEMBER + member: b"member" for member in "abcd"})
    await dispatch.post(wire.Task(model=b"x"), [*"abcd"])
    for member in "ab":
        await post.hand_in(member, await post.turn(), update)
    await store.commit({BAN + "b": b"banned", MEMBER + "c": None})
    assert await dispatch.collect([*"abcd"]) == {"a": update, "b": wire.Answer(), "c": wire.Answer()}


@on_sqlite
async def test_a_round_does_not_wait_for_members_when_no_server_runs(store):
    async with replica(store) as server:
        for _ in range(3):
            await server.member()
    assert "No server is running" in (await hold_round(store, Plan(3))).fault


@on_sqlite
async def test_restoring_a_backup_from_mid_round_in_any_order_undoes_nothing(store, tmp_path, monkeypatch):
    earlier, later = tmp_path / "earlier", tmp_path / "later"
    await set_schedule(store, Plan(), 7)
    for number in (1, 2):
        holder = await lease.Lease.take(store, Plan())
        if number == 1:
            await back_up(store, earlier, "tester")
        holder.record.stage = wire.STAGE_PUBLISHED
        await holder.close({keys.COMMON: b"%d" % number, keys.model(number): encode(starter())})
    await clear_schedule(store)
    await back_up(store, later, "tester")
    monkeypatch.setattr(lease, "LAPSE", -1)
    before = await history(store)
    for folder, copies in (("server", [earlier]), ("a", [earlier, later]), ("b", [later, earlier])):
        for copy in copies:
            await restore(tmp_path / folder, None, copy, "tester")
        async with open_store(tmp_path / folder) as restored:
            assert await history(restored) == before
            assert (await lease.Lease.take(restored, Plan())).record.number == 3
