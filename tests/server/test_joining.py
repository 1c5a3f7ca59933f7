"""A node that joins and calls, as its resident sees it."""

import asyncio
import json
import socket
import threading
from contextlib import AsyncExitStack, contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest

from habitude_base.errors import HabitudeError, StorageError
from habitude_client.federation.connection import connect_as
from habitude_client.state.membership import read_membership, write_membership
from habitude_protos.invite import Invite
from habitude_protos.v1.federation_pb2 import WithdrawRequest
from habitude_server import members
from habitude_server.data import open_store
from habitude_server.invites import make_invite
from habitude_server.running import serving
from tests.browsing import in_background
from tests.servers import closed_port, federation, replica


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    with in_background(federation(tmp_path_factory.mktemp("ours"))) as running:
        yield running


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    with in_background(federation(tmp_path_factory.mktemp("theirs"))) as running:
        yield running


@pytest.fixture
def invite(habitude, ours):
    return lambda *options: Invite.parse(habitude("server", "invite", "--data", ours[0], *options).out)


@pytest.fixture
def fails(habitude, state):
    """Runs a command that must give one line and leave the node as it was, and returns the line."""

    def files():
        kept = [path for path in state.folder.rglob("*") if path.is_file() and "shm" not in path.suffix]
        return {
            path: path.read_bytes() for path in kept if "snapshot" not in path.name and path.stat().st_size
        }

    def run(*arguments):
        before = files()
        ran = habitude(*arguments, "--state", state.folder)
        assert (ran.code, ran.out, ran.err.count("\n")) == (1, "", 1)
        assert files() == before
        return ran.err

    return run


@contextmanager
def web_server():
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def answer():
            with listener.accept()[0] as connection:
                connection.recv(65536)
                connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

        (thread := threading.Thread(target=answer)).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        thread.join()


def test_a_wrong_spent_or_expired_invite(fails, invite, node):
    spent = invite()
    node.join(str(spent))
    assert "Run `leave` first" in fails("join", replace(invite(), fingerprint="a" * 52))
    node.leave()
    assert "used up" in fails("join", spent)
    assert "expired" in fails("join", invite("--days", 0))
    assert "does not know this invite" in fails("join", replace(spent, secret="a" * 32))
    assert "not a whole invite" in fails("join", str(spent)[:-1])
    assert "not an address" in fails("join", replace(spent, address="127.0.0.1:99999"))


def test_a_server_that_is_down_or_is_another_gets_no_secret(fails, invite, theirs, node):
    good = invite()
    with closed_port() as nobody:
        assert "does not answer" in fails("join", replace(good, address=nobody))
    assert "is not the one in the invite" in fails("join", replace(good, address=theirs[1]))
    with web_server() as address:
        assert "is not the one in the invite" in fails("join", replace(good, address=address))
    assert node.join(str(good)).member


@pytest.mark.parametrize("command", ["teachers", "learn", "withdraw"])
def test_a_member_whose_server_is_down_another_or_done_with_it(
    fails, habitude, invite, ours, theirs, node, state, command
):
    assert "has not joined" in fails(command)
    node.join(str(invite()))
    membership = read_membership(state.folder)
    with closed_port() as nobody:
        for address, cause in ((nobody, "does not answer"), (theirs[1], "is not the one in the invite")):
            write_membership(state.folder, replace(membership, address=address))
            assert cause in fails(command)
            assert "leave --force" in fails("leave")
    write_membership(state.folder, membership)
    habitude("server", "revoke", membership.member, "--data", ours[0])
    assert "not a member" in fails(command)
    assert habitude("leave", "--state", state.folder).code == 0


def test_leaving_drops_all_that_was_owed_to_the_federation(invite, node, state):
    owed = {"shared": {"at": 0}, "withdrawal_due": True, "taught_by": {"teachers": ["a"], "after": 0}}
    owed |= {"standing": {"as": "a", "to": {"learn": True}}, "contributing": "a", "common_version": 2}
    node.join(str(invite()))
    state.journal.set(**owed)
    node.leave()
    assert [state.journal.setting(name) for name in owed] == [None] * len(owed)


def test_a_member_follows_its_server_to_a_new_address_and_to_no_other_server(
    fails, habitude, invite, ours, theirs, node, state
):
    node.join(str(invite()))
    membership = read_membership(state.folder)
    with closed_port() as old:
        for notice in (f" {ours[1]}\n", invite("--days", 0)):
            write_membership(state.folder, replace(membership, address=old))
            assert "whether it has moved" in fails("teachers")
            assert "is not the one in the invite" in fails("join", theirs[1])
            assert "does not answer" in fails("join", old)
            assert "not an address" in fails("join", "example.org")
            assert "still member" in habitude("join", notice, "--state", state.folder).out
            assert read_membership(state.folder) == membership


def test_an_invite_survives_mail_and_chat():
    text = str(invite := Invite("example.org:7451,[::1]:7451", "f" * 52, "s" * 32))
    wrapped = f"\ufeff{text[:40]}\n  {text[40:80]}\u200b{text[80:]}"
    for pasted in (text.upper(), f"<{text}>.", f"“{text}”\r\n", wrapped, f"Here it is: {text}  Flat 7"):
        assert Invite.parse(pasted) == invite


def test_a_node_passes_over_dead_and_foreign_addresses(invite, ours, theirs, habitude, state):
    with closed_port() as nobody:
        several = replace(invite(), address=f"{nobody},{theirs[1]},{ours[1]}")
        assert habitude("join", several, "--state", state.folder).code == 0
        for _ in range(5):
            assert json.loads(habitude("teachers", "--json", "--state", state.folder).out) == []


@pytest.mark.anyio
async def test_a_node_fails_over_between_replicas_in_the_midst_of_its_work(tmp_path, redis_url, node, state):
    async with open_store(tmp_path / "server", redis_url, create=True) as store, AsyncExitStack() as stack:
        stops = {}
        for _ in range(2):
            own = await stack.enter_async_context(AsyncExitStack())
            stops[await own.enter_async_context(serving(store, "127.0.0.1:0"))] = own.aclose
        invite = await make_invite(store, 1, timedelta(1))
        assert set(invite.address.split(",")) == set(stops)
        await asyncio.to_thread(node.join, str(invite))
        with connect_as(read_membership(state.folder)) as server:
            for address in list(stops):
                await stops[address]()
                await asyncio.to_thread(server.Withdraw, WithdrawRequest())
                again = await stack.enter_async_context(AsyncExitStack())
                await again.enter_async_context(serving(store, address))


@pytest.mark.anyio
async def test_a_failing_store_is_named_and_its_path_is_not(sqlite, node, monkeypatch):
    async def full(*_):
        raise StorageError("Cannot use /secret/place.")

    async with replica(sqlite) as server:
        invite = await server.invite()
        monkeypatch.setattr(sqlite, "commit", full)
        with pytest.raises(HabitudeError, match=r"cannot serve: Its storage is failing\. Try again later\.$"):
            await asyncio.to_thread(node.join, str(invite))


@pytest.mark.anyio
async def test_the_public_name_may_differ_from_the_listening_address(sqlite, node):
    async def forward(reader, writer):
        async def pipe(source, sink):
            while data := await source.read(65536):
                sink.write(data)
            sink.close()

        [inner] = await list_ports()
        back, onward = await asyncio.open_connection("127.0.0.1", inner)
        await asyncio.gather(pipe(reader, onward), pipe(back, writer), return_exceptions=True)

    async def list_ports():
        return [int(key.rpartition(":")[2]) async for key, _ in sqlite.scan("replica/")]

    async with await asyncio.start_server(forward, "127.0.0.1", 0) as router:
        public = f"localhost:{router.sockets[0].getsockname()[1]}"
        async with serving(sqlite, "127.0.0.1:0", public):
            joined = await asyncio.to_thread(node.join, str(await make_invite(sqlite, 1, timedelta(1))))
    assert joined.server == public


@pytest.mark.anyio
async def test_a_call_tells_the_operator_when_and_with_what_release(sqlite, node, monkeypatch):
    async with replica(sqlite) as server:
        await asyncio.to_thread(node.join, str(await server.invite()))
        monkeypatch.setattr("habitude_client.federation.connection.release", lambda: "9.1")
        await asyncio.to_thread(node.withdraw)
    assert [each.version for each in await members.list_members(sqlite)] == ["9.1"]
