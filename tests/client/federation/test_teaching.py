"""Sharing and learning through a real server."""

import json
import shutil
from dataclasses import replace
from datetime import timedelta

import grpc
import numpy as np
import pytest

from habitude import HabitudeError, Home, Node
from habitude.lab.federation import local_federation
from habitude_client.federation import outcomes
from habitude_client.federation.teacher import _FILE_HEADER, read_teacher
from habitude_client.home.model import Thing
from habitude_client.state.folder import State
from habitude_protos.v1 import federation_pb2 as wire
from habitude_protos.vocabulary import Kind, RoomType
from habitude_protos.weights import LARGEST_MODEL, encode, starter
from tests.homes import MONDAY, live, regular_days

DAYS = regular_days(16)
AT_REST = DAYS[:7]
EVENING = MONDAY + timedelta(hours=19)


@pytest.fixture(scope="module")
def invite(tmp_path_factory):
    with local_federation(tmp_path_factory.mktemp("server")) as invite:
        yield invite


@pytest.fixture(scope="module")
def teacher(tmp_path_factory, flat, invite):
    """Its folder, and the calls that it made."""
    folder = tmp_path_factory.mktemp("teacher") / "node"
    with Node.create(folder, flat) as node, pytest.MonkeyPatch.context() as patch:
        live(node, DAYS)
        node.join(invite)
        sent = tap(patch)
        node.teachers()
        node.share()
    return folder, sent


@pytest.fixture(scope="module")
def teacher_file(tmp_path_factory, teacher):
    path = tmp_path_factory.mktemp("file") / "flat.teacher"
    path.write_bytes(_FILE_HEADER + teacher[1][-1].teacher.SerializeToString())
    return path


def tap(patch, answer=lambda reply: reply):
    """Notes every request on its way out, and lets a test change the replies."""
    sent, real = [], grpc.secure_channel

    class Tap(grpc.UnaryUnaryClientInterceptor):
        def intercept_unary_unary(self, send, details, request):
            assert not details.metadata
            sent.append(request)
            call = send(details, request)
            if not call.exception():
                answer(call.result())
            return call

    patch.setattr(grpc, "secure_channel", lambda *given: grpc.intercept_channel(real(*given), Tap()))
    return sent


def chance(node, thing, at):
    return next(each.probability for each in node.suggest(at=at) if each.thing == thing)


def kettle_after_the_light(node):
    live(node, DAYS[:8])
    return chance(node, "switch.kettle", DAYS[8][2])


def test_a_new_home_learns_from_one_like_it(habitude, flat, flat_file, teacher, invite, tmp_path):
    folder = tmp_path / "new"
    for command in (["init", flat_file], ["join", invite]):
        assert habitude(*command, "--state", folder).code == 0
    assert "100% close" in habitude("teachers", "--state", folder).out
    assert "Expect noticeably better" in habitude("learn", "--state", folder).out
    borrowed = json.loads(habitude("habits", "--state", folder, "--json").out)["habits"]
    assert ("switch.kettle", "on") in {(each["thing"], each["value"]) for each in borrowed}
    assert {(each["borrowed"], each["choice"]) for each in borrowed} == {(True, "watch")}
    with Node.open(folder) as taught, Node.create(tmp_path / "alone", flat) as alone:
        assert kettle_after_the_light(taught) > 0.7 > kettle_after_the_light(alone)
        live(taught, DAYS[8:])
    with State.open(folder) as state:
        assert list(outcomes.report_outcomes(state).values()) == [True]
        assert outcomes.report_outcomes(state) == {}
    assert json.loads(habitude("teachers", "--state", folder, "--json").out)[0]["helped"] == 1
    assert habitude("leave", "--state", folder).code == 0


def test_nothing_that_names_or_dates_the_home_is_sent(teacher, flat):
    sent = b"".join(request.SerializeToString() for request in teacher[1])
    names = [flat.name, flat.timezone, "Desk lamp", *flat.rooms, *flat.by_id]
    assert [name for name in names if name.lower().encode() in sent.lower()] == []
    bare = wire.Teacher.FromString(teacher[1][-1].teacher.SerializeToString())
    bare.ClearField("model")
    # All that is left beside the model is small numbers, in which no time fits.
    assert max(int(word) for word in str(bare).split() if word.isdigit()) <= 128


def test_private_things_leave_no_trace_in_what_is_sent(node, teacher, invite, monkeypatch):
    restless = [
        ("lock.front", ("unlocked", "locked")[n % 2], MONDAY + timedelta(hours=1 + 3.3 * n))
        for n in range(90)
    ]
    live(node, sorted([row for row in DAYS if row[0] != "lock.front"] + restless, key=lambda row: row[2]))
    node.join(invite)
    sent = tap(monkeypatch)
    node.teachers()
    preview = node.share()
    assert [each.SerializeToString() for each in sent] == [each.SerializeToString() for each in teacher[1]]
    assert preview.left_out == ("lock.front",)
    assert (node.withdraw(), node.withdraw()) == (True, False)


def test_one_thing_is_learned_from_a_file(node, flat, teacher_file, tmp_path):
    live(node, AT_REST)
    lesson = node.learn(thing="switch.kettle", sources=teacher_file)
    assert (lesson.about, lesson.teachers[0].offer.room_type) == ("switch.kettle", "kitchen")
    with Node.create(tmp_path / "alone", flat) as alone:
        assert kettle_after_the_light(node) > 1.3 * kettle_after_the_light(alone)


def test_a_room_is_learned_from_another_node(node, teacher, tmp_path):
    live(node, AT_REST)
    before = chance(node, "light.desk", EVENING) / chance(node, "fan.study", EVENING)
    node.learn(room="study", sources=shutil.copytree(teacher[0], tmp_path / "other"))
    assert chance(node, "light.desk", EVENING) / chance(node, "fan.study", EVENING) > 3 * before


def test_an_audition_sees_through_a_like_teacher_that_teaches_nonsense(node, teacher_file, tmp_path):
    good = read_teacher(teacher_file)
    bad = replace(good, model=dict(good.model, output=-good.model["output"]))
    (impostor := tmp_path / "a.teacher").write_bytes(_FILE_HEADER + bad.to_wire().SerializeToString())
    live(node, regular_days(5))
    lesson = node.learn(sources=[impostor, teacher_file])
    assert (lesson.auditioned, [each.offer.teacher for each in lesson.teachers]) == (2, [str(teacher_file)])
    taught = node.suggest(at=EVENING)
    assert not node.learn(sources=impostor).adopted
    assert node.suggest(at=EVENING) == taught


def folder_bytes(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix == ".safetensors"}


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (encode(starter())[:-100], "it is damaged"),
        (bytes(LARGEST_MODEL + 1), "larger than the limit"),
        (encode(dict(starter(), linear=starter()["linear"] * np.inf)), "not finite"),
    ],
    ids=["damaged", "oversized", "non-finite"],
)
def test_a_bad_model_from_a_server_is_one_line(
    habitude, node, state, teacher, invite, monkeypatch, model, message
):
    def spoil(reply):
        if isinstance(reply, wire.GetModelResponse):
            reply.model = model

    node.join(invite)
    tap(monkeypatch, spoil)
    ran = habitude("learn", "--state", state.folder)
    assert (ran.code, ran.err.count("\n"), message in ran.err) == (1, 1, True)
    assert (state.prior.origin, folder_bytes(state.folder)) == ("starter", {})


def test_no_suitable_teacher_is_one_line(habitude, teacher, invite, tmp_path):
    shed = Home(
        "Shed", "UTC", frozendict(Shed=RoomType.OUTDOOR), (Thing("valve.hose", Kind.VALVE, "Shed", True),)
    )
    with Node.create(tmp_path / "shed", shed) as node:
        node.join(invite)
    ran = habitude("learn", "--state", tmp_path / "shed")
    assert (ran.code, ran.err.count("\n"), folder_bytes(tmp_path / "shed")) == (1, 1, {})
    assert "No teacher in the federation suits this home" in ran.err


@pytest.mark.parametrize(
    "spoil", [lambda content: content[:-50], lambda content: b"PK" + content], ids=["cut", "other"]
)
def test_a_bad_teacher_file_is_named(node, teacher_file, tmp_path, spoil):
    (path := tmp_path / "bad.teacher").write_bytes(spoil(teacher_file.read_bytes()))
    with pytest.raises(HabitudeError, match=r"bad\.teacher is (damaged|not a teacher)"):
        node.learn(sources=path)


def test_a_home_with_little_history_cannot_teach(node, tmp_path):
    live(node, regular_days(2))
    with pytest.raises(HabitudeError, match="has 16 actions to train on, and a teacher needs 100"):
        node.share(to=tmp_path / "early.teacher")


@pytest.mark.parametrize("days", [0, 10])
def test_a_home_whose_latest_values_never_repeat_cannot_teach(node, tmp_path, days):
    live(node, regular_days(days))
    live(node, [("fan.study", str(n), MONDAY + timedelta(days=20, hours=n)) for n in range(120)])
    with pytest.raises(HabitudeError, match="hardly ever repeat a value"):
        node.share(to=tmp_path / "restless.teacher")
