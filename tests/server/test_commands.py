import json
import socket
import stat

import pytest

from habitude_client.federation.connection import connect_as
from habitude_client.state.membership import read_membership
from habitude_protos.invite import Invite
from habitude_protos.protocol import release
from habitude_protos.v1.federation_pb2 import ShareRequest
from tests.servers import ServerProcess, closed_port, teacher


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("commands") / "data", "--dashboard", "127.0.0.1:0") as server:
        yield server


@pytest.fixture
def operate(habitude, running):
    return lambda *arguments: habitude("server", *arguments, "--data", running.data)


@pytest.fixture
def member(operate, node, state):
    """One that teaches."""
    node.join(operate("invite").out)
    with connect_as(membership := read_membership(state.folder)) as server:
        server.Share(ShareRequest(teacher=teacher()))
    return membership.member


def test_an_invite_stands_alone_on_standard_output(operate, running):
    ran = operate("invite", "--uses", 2)
    [line] = ran.out.splitlines()
    assert Invite.parse(line).address == running.address
    assert "own machine" in ran.err


def test_a_member_is_listed_until_it_is_revoked(operate, member):
    for listing in ("members", "teachers"):
        assert member in operate(listing).out
        assert member in [each["id"] for each in json.loads(operate(listing, "--json").out)]
    assert operate("revoke", member).code == 0
    assert member not in operate("members").out + operate("teachers").out
    again = operate("revoke", member)
    assert again.code == 1
    assert "no member" in again.err


def test_invites_come_in_bulk_and_their_labels_follow_them(operate, node):
    lines = operate("invite", "--label", "Café", "--label", "=Loft", "--count", 2).out.splitlines()
    assert [line.split("  ")[1] for line in lines] == ["Café 1", "Café 2", "=Loft 1", "=Loft 2"]
    joined = node.join(lines[1])
    [member] = json.loads(operate("members", "--find", "CAFÉ", "--json").out)
    assert (member["id"], member["label"], member["version"]) == (joined.member, "Café 2", release())
    assert operate("void", lines[0]).code == 0
    still_open = {each["label"]: each["id"] for each in json.loads(operate("invites", "--json").out)}
    assert not {"Café 1", "Café 2"} & still_open.keys()
    assert operate("void", still_open["=Loft 1"]).code == 0
    assert "=Loft 1" not in operate("invites").out


def test_what_an_operator_does_is_in_the_audit_trail(operate, member, tmp_path):
    operate("ban", member)
    assert "banned" in operate("teachers", "--find", member).out
    operate("unban", member)
    assert "at least 5%" in operate("policy", "--least-skill", 5).out
    operate("token")
    assert "1 teacher" in operate("backup", tmp_path / "copy").out
    operate("restore", tmp_path / "copy")
    operate("revoke", member)
    trail = json.loads(operate("audit", "--json").out)[:8]
    done = ["invite", "ban", "unban", "set policy", "make token", "back up", "restore", "revoke"]
    assert [each["action"] for each in reversed(trail)] == done
    assert (trail[0]["detail"], trail[0]["by"].partition("@")[2]) == (member, socket.gethostname())


def test_the_log_is_json_and_holds_no_secret(operate, running, member, state):
    events = [json.loads(line) for line in running.log.read_text().splitlines()]
    assert [each["event"] for each in events if each.get("member") == member] == ["joined", "shared"]
    assert read_membership(state.folder).token.partition(".")[2] not in running.log.read_text()
    operate("revoke", member)


def test_health_and_status(operate, running):
    assert operate("health").code == operate("health", "--listen", running.address).code == 0
    [replica] = json.loads(operate("status", "--json").out)["replicas"]
    assert (replica["addresses"], replica["up"]) == ([running.address], True)
    assert running.address in operate("status").out
    assert operate("gaps").code == 0
    with closed_port() as nobody:
        assert "No server" in operate("health", "--listen", nobody).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("invite", "--label", "a\x1b[2J"), "plain text"),
        (("invite", "--label", "a" * 101), "at most 100"),
        (("invite", "--count", 10**12), "at most 10,000"),
        (("invite", "--days", "nan"), "number"),
        (("void", "a"), "no such invite"),
        (("ban", "nobody"), "no member"),
        (("policy", "--least-skill", 101), "percentage"),
        (("backup", "/nowhere/at/all"), "Cannot write"),
        (("restore", "/nowhere/at/all"), "Cannot read"),
        (("run", "--listen", "7451"), "not an address"),
        (("run", "--listen", "127.0.0.1:0", "--public", "https://example.org"), "not an address"),
        (("run", "--listen", "127.0.0.1:0", "--public", "0.0.0.0:7451"), "No node can call"),
        (("reinvite", "nobody"), "no member"),
        (("run", "--limit", "Share"), "not a limit"),
        (("run", "--limit", "Shares=1"), "'Share'"),
    ],
)
def test_bad_input_is_one_line(operate, arguments, cause):
    ran = operate(*arguments)
    assert (ran.code, ran.out, ran.err.count("\n")) == (1, "", 1)
    assert cause in ran.err


def test_a_store_that_is_not_redis_is_refused_without_its_password(habitude, tmp_path):
    ran = habitude("server", "run", "--data", tmp_path, "--store", "postgres://me:hunter2@localhost")
    assert "not an address" in ran.err
    assert "hunter2" not in ran.err


def test_a_folder_keeps_its_store_while_its_server_runs(operate, member, redis_url, tmp_path):
    operate("backup", tmp_path / "copy")
    assert "Stop its server first" in operate("restore", tmp_path / "copy", "--store", redis_url).err
    assert json.loads(operate("status", "--json").out)["replicas"]
    operate("revoke", member)


def test_the_data_is_private(running):
    for path in (running.data, *running.data.iterdir()):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path


def test_a_folder_where_no_server_has_run_is_left_alone(habitude, tmp_path):
    ran = habitude("server", "invite", "--data", tmp_path / "typo")
    assert ran.code == 1
    assert "No server has run" in ran.err
    assert not (tmp_path / "typo").exists()


def test_a_taken_port_is_one_line(habitude, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = habitude("server", "run", "--data", tmp_path, "--listen", f"127.0.0.1:{taken.getsockname()[1]}")
    assert ran.code == 1
    assert ran.err.startswith("Cannot listen")
    assert ran.err.count("\n") == 1
