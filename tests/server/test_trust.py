import time

import grpc
import pytest

from habitude_server import keys, teachers, upkeep
from habitude_server.listings import list_teachers
from habitude_server.policy import change_policy
from tests.servers import HOME, refusal, teacher

pytestmark = pytest.mark.anyio


async def test_the_bar_keeps_out_new_teachers_and_hides_old_ones_until_it_is_lowered(server):
    good, poor, student = (
        await server.teaching(HOME, 0.85),
        await server.teaching(HOME, 0.84),
        await server.member(),
    )
    await student.offered()
    await change_policy(server.store, "tester", least_skill=85)
    assert await student.offered() == [good.id]
    assert (await refusal(student.GetModel(teacher=poor.id))).code() is grpc.StatusCode.NOT_FOUND
    refused = await refusal(student.Share(teacher=teacher(HOME, 0.6)))
    assert refused.code() is grpc.StatusCode.PERMISSION_DENIED
    assert "60%, and the bar is 85%" in refused.details()
    await change_policy(server.store, "tester", least_actions=2000)
    assert await student.offered() == []
    await change_policy(server.store, "tester", least_skill=0, least_actions=0)
    assert await student.offered() == [good.id, poor.id]


async def test_a_ban_holds_across_replicas_and_outlasts_a_withdrawal(replicas):
    one, two = replicas
    banned, student = await one.teaching(), two.as_(await one.member())
    assert await student.offered() == [banned.id]
    await teachers.set_ban(one.store, banned.id, "tester", banned=True)
    assert await student.offered() == []
    assert (await refusal(student.GetModel(teacher=banned.id))).code() is grpc.StatusCode.NOT_FOUND
    await banned.Withdraw()
    assert "banned" in (await refusal(banned.Share(teacher=teacher()))).details()
    assert await banned.offered() == []
    await teachers.set_ban(one.store, banned.id, "tester", banned=False)
    await banned.Share(teacher=teacher())
    assert await student.offered() == [banned.id]


async def test_a_teacher_that_is_not_shared_again_expires(server, monkeypatch):
    long_ago = time.time() - 366 * 24 * 3600
    with monkeypatch.context() as patched:
        patched.setattr(teachers, "now_but_after", lambda _: long_ago)
        stale, renewed = await server.teaching(), await server.teaching()
    await renewed.Share(teacher=teacher())
    await change_policy(server.store, "tester", stale_days=0)
    assert await teachers.expire(server.store) == 0
    await change_policy(server.store, "tester", stale_days=365)
    await upkeep.sweep(server.store)
    assert await stale.offered() == [each.id for each in await list_teachers(server.store)] == [renewed.id]
    assert await server.store.get(keys.MODEL + stale.id) is None
