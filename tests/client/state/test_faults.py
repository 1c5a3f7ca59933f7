import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from habitude import HabitudeError, Node
from habitude_client.federation import sharing
from habitude_client.federation.describing import describe
from habitude_client.home.events import Event, to_milliseconds
from habitude_client.home.history import write_history
from habitude_client.state import merging
from habitude_client.state.editing import edit_thing
from habitude_client.state.folder import State
from habitude_client.state.locks import only_one
from habitude_client.state.prior import Origin
from habitude_client.state.transfer import add_history
from habitude_protos.teacher import Skill, Teacher
from habitude_protos.weights import starter
from tests.client.state import mishaps
from tests.client.state.traces import NOW, SECRET, answers, bytes_of, forget_now, imported
from tests.homes import MONDAY, live, regular_days

START = to_milliseconds(MONDAY)
MOTION = "binary_sensor.hall_motion"
NEWS = [Event(START + 1000 * n + 7, MOTION, "on" if n % 2 else "off") for n in range(1200)]
SECRETS = [Event(START + 1000 * n + 9, MOTION, f"{SECRET}{n % 2}", person="Ada") for n in range(1000)]


@pytest.fixture
def folder(tmp_path, flat):
    """A closed node with a snapshot."""
    with State.create(tmp_path / "node", flat) as state:
        live(Node(state), regular_days(2))
        add_history(state, [SECRETS])
        state.learner()
    return state.folder


@pytest.fixture
def news(tmp_path):
    with (tmp_path / "news.csv").open("wb") as file:
        write_history(NEWS, file)
    return tmp_path / "news.csv"


def events_in(folder):
    with State.open(folder) as state:
        assert state.journal.database.rows("PRAGMA integrity_check") == [("ok",)]
        events = list(state.journal.events())
        assert state.learner().events == len(events)
        return events


def test_an_import_that_fails_adds_all_or_nothing_and_can_be_run_again(folder, news):
    before = events_in(folder)
    whole, outcomes = sorted(before + NEWS), set()
    for mishap, copy, code in mishaps.after(folder, "import", news):
        found = events_in(copy)
        assert found in ([before, whole] if code else [whole])
        outcomes.add((mishap, found == whole))
        with State.open(copy) as state:
            assert imported(state, news).added == len(whole) - len(found)
            assert list(state.journal.events()) == whole
    assert outcomes == mishaps.EVERY_OUTCOME


def test_forgetting_that_fails_has_not_begun_or_is_finished_by_the_next_process(folder):
    before, outcomes = events_in(folder), set()
    rest = [event for event in before if not event.person]
    for mishap, copy, code in mishaps.after(folder, "forget", "--person", "Ada", "--yes"):
        with State.open(copy):
            wiped = SECRET.encode() not in bytes_of(copy)
        assert events_in(copy) == (rest if wiped else before)
        assert wiped or code
        outcomes.add((mishap, wiped))
    assert outcomes == mishaps.EVERY_OUTCOME


def test_training_that_fails_leaves_the_old_model_or_the_new_one(flat, tmp_path, monkeypatch):
    with State.create(folder := tmp_path / "node", flat) as state:
        live(Node(state), regular_days(1))
        model = {name: 0.9 * array for name, array in starter().items()}
        teacher = Teacher(describe(state, state.home.things), Skill(0.9, 0.5, 1024), model, ())
        monkeypatch.setattr(sharing, "make_teacher", lambda *_: teacher)
        sharing.share(state, to=tmp_path / "teacher")
        state.change_prior(model)
        before, old, outcomes = list(state.journal.events()), state.prior.digest, set()
    for mishap, copy, code in mishaps.after(folder, "learn", "--from", tmp_path / "teacher", kills=6):
        assert events_in(copy) == before
        with State.open(copy) as state, only_one(copy, "training"):
            assert state.prior.origin is Origin.TAUGHT
            assert code or state.prior.digest != old
            outcomes.add((mishap, state.prior.digest))
            state.change_prior(model)
        assert not list(copy.glob(".prior.*"))
    assert len({digest for _, digest in outcomes}) == 2
    assert {(mishap, digest == old) for mishap, digest in outcomes} == mishaps.EVERY_OUTCOME


def test_an_event_that_was_acknowledged_survives_a_kill(folder):
    writer = (
        "import itertools, sys; from habitude import Node; node = Node.open(sys.argv[1])\n"
        "for n in itertools.count(): node.observe('fan.study', n); print(n, flush=True)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", writer, folder], stdout=subprocess.PIPE, text=True
    ) as process:
        acknowledged = [process.stdout.readline() for _ in range(200)]
        process.kill()
        acknowledged += process.stdout
    assert {line.strip() for line in acknowledged} <= {event.value for event in events_in(folder)}


def damaged(content):
    dice = random.Random(1)
    yield from (b"", content[: len(content) // 2], dice.randbytes(len(content)))
    for place in (5, *dice.sample(range(len(content)), 4), len(content) - 4):
        yield content[:place] + bytes([content[place] ^ 16]) + content[place + 1 :]


def test_a_damaged_snapshot_changes_no_answer(folder):
    path = folder / "learner.snapshot"
    with Node.open(folder) as node:
        right = answers(node)
    for content in damaged(path.read_bytes()):
        path.write_bytes(content)
        with Node.open(folder) as node:
            assert answers(node) == right


def test_a_snapshot_spares_the_replay_also_after_a_thing_is_given_a_name(folder):
    with State.open(folder) as state:
        edit_thing(state, "light.hall", name="Porch")
        assert state.learning.catch_up(most=1)
        edit_thing(state, "light.hall", room="Study")
        assert not state.learning.catch_up(most=1)


def test_a_damaged_model_is_noticed_and_the_starter_stands_in(folder):
    with State.open(folder) as state:
        untaught = answers(Node(state))
        state.change_prior({name: 0.9 * array for name, array in starter().items()})
        assert state.prior.origin is Origin.TAUGHT
    path = folder / "prior.safetensors"
    for content in damaged(path.read_bytes()):
        path.write_bytes(content)
        with State.open(folder) as state:
            assert (state.prior.origin, answers(Node(state))) == (Origin.DAMAGED, untaught)


def test_a_snapshot_that_is_ahead_of_a_restored_journal_is_not_used(folder):
    backup, before = (folder / "journal.sqlite").read_bytes(), events_in(folder)
    with Node.open(folder) as node:
        node.observe("light.desk", "on", at=MONDAY + timedelta(days=9))
        node.suggest(NOW)
    (folder / "journal.sqlite").write_bytes(backup)
    assert events_in(folder) == before


def test_during_an_import_life_goes_on_and_none_of_it_shows_and_other_big_work_is_refused(
    folder, news, monkeypatch
):
    monkeypatch.setattr(merging, "_ROWS_AT_ONCE", 400)
    before, lived = len(events_in(folder)), []

    def meanwhile(stage, done):
        if stage == "Adding to the journal":
            lived.append(other.journal.append(Event(to_milliseconds(NOW) + len(lived), "fan.study", "on")))
            assert other.learner().events == before + len(lived)
            for work in (lambda: imported(other, news), lambda: forget_now(other, room="Hall")):
                with pytest.raises(HabitudeError, match="Another process is importing"):
                    work()

    with State.open(folder) as state, State.open(folder) as other:
        add_history(state, [NEWS], meanwhile)
        assert other.learner().events == before + len(NEWS) + 3


def test_writers_at_once_lose_nothing_and_end_with_the_same_answers(folder):
    def write(thing):
        with Node.open(folder) as node:
            for n in range(12):
                node.observe(thing, n % 2 == 0, at=MONDAY + timedelta(days=3, minutes=n, seconds=len(thing)))
                node.suggest(NOW)

    before = len(events_in(folder))
    with ThreadPoolExecutor() as pool:
        list(pool.map(write, ["fan.study", "light.desk", "light.kitchen"]))
    assert len(events_in(folder)) == before + 36
    with Node.open(folder) as node:
        from_snapshot = answers(node)
    (folder / "learner.snapshot").unlink()
    with Node.open(folder) as node:
        assert answers(node) == from_snapshot
