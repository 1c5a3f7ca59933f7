import stat
from contextlib import asynccontextmanager

import grpc
import pytest

from habitude_base.errors import HabitudeError, StorageError
from habitude_protos.protocol import VERSIONS
from habitude_server import audit, keys, members, restoring, teachers
from habitude_server.authority import Authority
from habitude_server.backups import back_up, open_backup
from habitude_server.data import SQLITE, open_store
from habitude_server.listings import list_teachers, removal
from habitude_server.policy import change_policy, policy_of
from habitude_server.restoring import restore
from tests.servers import HOME, refusal, replica, teacher, tiny_model

pytestmark = pytest.mark.anyio


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "a backup? #1"


@asynccontextmanager
async def restored(folder, url, *copies):
    for copy in copies:
        await restore(folder, url, copy, "tester")
    async with open_store(folder) as store, replica(store) as server:
        yield server


async def test_a_federation_moves_to_the_other_store_and_nobody_joins_again(
    server, store_url, redis_url, tmp_path, copy
):
    tutor, banned, student = await server.teaching(), await server.teaching(), await server.member()
    await student.ReportOutcome(teacher=tutor.id, helped=True)
    await teachers.set_ban(server.store, banned.id, "tester", banned=True)
    policy, invite = await change_policy(server.store, "tester", least_skill=9), await server.invite()
    await server.store.commit({"round/common": b"0", "post/answer/x": b"a raw update"})
    made = await back_up(server.store, copy, "tester")
    assert (made.members, made.teachers, stat.S_IMODE(copy.stat().st_mode)) == (3, 2, 0o600)
    assert b"a raw update" not in copy.read_bytes()

    async with restored(tmp_path / "new", redis_url if store_url == SQLITE else SQLITE, copy) as moved:
        assert moved.authority == server.authority
        assert await list_teachers(moved.store) == await list_teachers(server.store)
        assert await moved.as_(student).offered() == [tutor.id]
        assert (await moved.as_(student).GetModel(teacher=tutor.id)).model == teacher().model
        assert await policy_of(moved.store) == policy
        assert await moved.store.get("round/common") == b"0"
        assert [each.action for each in await audit.trail(moved.store)] == ["restore", "set policy", "ban"]
        await refusal(moved.caller().Join(secret=invite.secret, versions=VERSIONS))
        await moved.as_(student).Leave()
        assert {each.helped for each in await list_teachers(moved.store)} == {0}


async def test_a_restore_brings_back_nothing_that_was_ended_and_loses_nothing_newer(server, tmp_path, copy):
    withdrawn, revoked, replaced, lost = [await server.teaching() for _ in range(4)]
    student, invite, store = await server.member(), await server.invite(), server.store
    await revoked.ReportOutcome(teacher=lost.id, helped=False)
    await student.ReportOutcome(teacher=lost.id, helped=False)
    await teachers.set_ban(store, replaced.id, "tester", banned=True)
    await back_up(store, copy, "tester")

    await withdrawn.Withdraw()
    await members.revoke(store, revoked.id)
    await teachers.set_ban(store, replaced.id, "tester", banned=False)
    await replaced.Share(teacher=teacher(HOME, 0.9))
    await student.ReportOutcome(teacher=lost.id, helped=True)
    newcomer = await server.teaching()
    before = await list_teachers(store)
    await store.commit(removal(lost.id))

    for _ in range(2):
        await restore(tmp_path / "server", None, copy, "tester")
        assert await list_teachers(store) == before
    assert set(await student.offered()) == {replaced.id, lost.id, newcomer.id}
    assert (await refusal(revoked.offered())).code() is grpc.StatusCode.UNAUTHENTICATED
    await refusal(server.caller().Join(secret=invite.secret, versions=VERSIONS))


@pytest.mark.parametrize("order", [1, -1])
async def test_what_a_later_backup_knows_was_ended_is_ended_in_either_order(sqlite, tmp_path, order):
    copies = [tmp_path / "earlier", tmp_path / "later"]
    async with replica(sqlite) as server:
        withdrawn, revoked, again = [await server.teaching() for _ in range(3)]
        await back_up(sqlite, copies[0], "tester")
        for each in (withdrawn, again):
            await each.Withdraw()
        await again.Share(teacher=teacher(HOME, 0.9))
        await revoked.Leave()
        await back_up(sqlite, copies[1], "tester")
    async with restored(tmp_path / "new", None, *copies[::order]) as server:
        assert await list_teachers(server.store) == await list_teachers(sqlite)
        assert await server.store.size(keys.MEMBER) == 2


async def test_a_backup_is_of_one_moment_however_the_store_changes_under_it(server, copy, monkeypatch):
    leaves, stays, store = await server.teaching(), await server.teaching(), server.store
    scan = store.scan

    async def disturbed(prefix, start="", page=1):
        async for key, value in scan(prefix, start, 1):
            if not prefix and key == min(keys.MEMBER + each.id for each in (leaves, stays)):
                await leaves.Withdraw()
                await stays.Share(teacher=teacher(HOME, 0.9, tiny_model()))
            yield key, value

    monkeypatch.setattr(store, "scan", disturbed)
    await back_up(store, copy, "tester")
    with open_backup(copy) as backup:
        for key in [*removal(leaves.id), *removal(stays.id)]:
            assert backup.get(key) == await store.get(key)
    assert teacher().model[-999:] not in copy.read_bytes()


async def test_a_bad_file_changes_nothing(sqlite, tmp_path, copy):
    async with replica(sqlite) as server:
        await server.teaching()
    await back_up(sqlite, copy, "tester")
    whole, middle = copy.read_bytes(), copy.stat().st_size // 2
    for content, cause in (
        (b"", "not a backup"),
        (b"entity_id,state\n" * 99, "not a backup"),
        ((tmp_path / "server" / "server.sqlite").read_bytes(), "not a backup"),
        (whole[:middle], "damaged"),
        (whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :], "damaged"),
        (whole.replace(b"\n", b"\r\n"), "damaged"),
        (whole[:60] + (99).to_bytes(4) + whole[64:], "newer habitude"),
    ):
        copy.write_bytes(content)
        with pytest.raises(HabitudeError, match=cause):
            await restore(tmp_path / "new", None, copy, "tester")
        assert not (tmp_path / "new").exists()
    with pytest.raises(HabitudeError, match="not a backup"):
        await back_up(sqlite, tmp_path / "server" / "store.json", "tester")


async def test_another_federation_is_not_mixed_in_but_an_unused_one_gives_way(sqlite, tmp_path, copy):
    async with replica(sqlite) as ours:
        member = await ours.member()
    await back_up(sqlite, copy, "tester")
    async with open_store(tmp_path / "other", create=True) as store:
        async with replica(store) as other:
            stranger = await other.member()
        with pytest.raises(HabitudeError, match="another federation"):
            await restore(tmp_path / "other", None, copy, "tester")
        await members.revoke(store, stranger.id)
    async with restored(tmp_path / "other", None, copy) as server:
        assert server.authority == ours.authority
        assert await server.as_(member).offered() == []


@pytest.mark.parametrize("has_run", [False, True])
async def test_half_a_restore_is_not_served_and_can_be_finished(sqlite, tmp_path, copy, monkeypatch, has_run):
    async def full(*_):
        raise StorageError("The disk is full.")

    async with replica(sqlite) as server:
        tutor = await server.teaching()
    await back_up(sqlite, copy, "tester")
    if has_run:
        async with open_store(tmp_path / "new", create=True) as store:
            await Authority.of(store)
    with monkeypatch.context() as patched:
        patched.setattr(restoring, "_restore_the_rest", full)
        with pytest.raises(StorageError):
            await restore(tmp_path / "new", None, copy, "tester")
    with pytest.raises(HabitudeError, match="did not finish"):
        await open_store(tmp_path / "new", create=True).__aenter__()
    async with restored(tmp_path / "new", None, copy) as server:
        assert await (await server.member()).offered() == [tutor.id]
