import asyncio
import io
import json
import sys
from datetime import timedelta

import grpc
import pytest

from habitude.cli.server_options import with_store
from habitude_base.errors import HabitudeError
from habitude_protos.invite import Invite
from habitude_protos.protocol import VERSIONS
from habitude_server import keys, members, teachers
from habitude_server.backups import back_up
from habitude_server.listings import list_teachers
from habitude_server.logins import logins_of, make_token
from habitude_server.rekeying import rekey
from habitude_server.restoring import restore
from tests.browsing import in_background
from tests.servers import federation, refusal, replica, teacher


async def returned(server, *ids):
    """Those who are reinvited, by their ids."""
    callers = {}
    for made in await members.reinvite(server.store, ids, timedelta(1), "tester"):
        joined = await server.caller().Join(secret=Invite.parse(made.invite).secret, versions=VERSIONS)
        assert made.label == joined.member
        callers[joined.member] = server.caller(joined.member, joined.token)
    return callers


@pytest.mark.anyio
async def test_nothing_that_the_old_key_gave_away_works_and_members_return_as_themselves(store, tmp_path):
    async with replica(store) as old:
        tutor, banned, student = await old.teaching(), await old.teaching(), await old.member()
        await student.ReportOutcome(teacher=tutor.id, helped=True)
        invite = await old.invite()
    await teachers.set_ban(store, banned.id, "tester", banned=True)
    await make_token(store, "tester")
    await back_up(store, tmp_path / "exposed", "tester")
    before = {(each.id, each.joined, each.banned) for each in await members.list_members(store)}

    assert await rekey(store, "tester") == 3
    with pytest.raises(HabitudeError, match="before its key was replaced"):
        await restore(tmp_path / "server", None, tmp_path / "exposed", "tester")
    assert await logins_of(store) == []
    async with replica(store) as server:
        assert server.authority != old.authority
        await refusal(server.caller().Join(secret=invite.secret, versions=VERSIONS))
        callers = await returned(server)
        assert await returned(server) == {}
        assert (await refusal(server.as_(student).offered())).code() is grpc.StatusCode.UNAUTHENTICATED
        assert {(each.id, each.joined, each.banned) for each in await members.list_members(store)} == before
        assert await list_teachers(store) == []
        await callers[tutor.id].Share(teacher=teacher())
        assert [(each.id, each.helped) for each in await list_teachers(store)] == [(tutor.id, 1)]


@pytest.mark.anyio
async def test_a_members_own_invite_serves_once_and_not_after_a_revocation(sqlite):
    async with replica(sqlite) as server:
        member = await server.member()
        first, second = [
            Invite.parse(made.invite).secret
            for _ in range(2)
            for made in await members.reinvite(sqlite, [member.id], timedelta(1), "tester")
        ]
        assert await member.offered() == []
        tries = [server.caller().Join(secret=first, versions=VERSIONS, attempt=b"x" * 32) for _ in range(2)]
        assert len({each.token for each in await asyncio.gather(*tries)}) == 1
        await refusal(member.offered())
        assert "used up" in (await refusal(server.caller().Join(secret=first, versions=VERSIONS))).details()
        await members.revoke(sqlite, member.id)
        assert "has gone" in (await refusal(server.caller().Join(secret=second, versions=VERSIONS))).details()


def test_the_manuals_way_out_of_a_lost_key(habitude, node, state, tmp_path, monkeypatch):
    def operate(*words):
        return habitude("server", *words, "--data", tmp_path / "server")

    def on_node(*words):
        return habitude(*words, "--state", state.folder)

    with in_background(federation(tmp_path / "server")):
        member = node.join(operate("invite", "--label", "Loft").out).member
        assert "Nobody" in operate("reinvite").out
    with_store(tmp_path / "server", lambda store: store.commit({keys.AUTHORITY: b"damaged"}))
    assert "server rekey" in operate("invite").err
    monkeypatch.setattr(sys, "stdin", io.StringIO("n\n"))
    assert operate("rekey").code == 1
    assert "1 member" in operate("rekey", "--yes").out
    assert "locked out" in operate("members").out

    with in_background(federation(tmp_path / "server")):
        invite = operate("reinvite").out
        assert invite.endswith(f"  {member} Loft\n")
        assert "Run `leave` first" in on_node("join", invite).err
        assert on_node("leave", "--force").code == 0
        assert json.loads(on_node("join", invite, "--json").out)["member"] == member
        assert on_node("teachers").code == 0
    assert "Loft" in operate("members").out
