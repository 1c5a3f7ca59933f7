"""Forgetting, in a node with habits that it found itself, a named situation and a routine."""

import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from habitude import Node
from habitude_client.acting.consent import Consent
from habitude_client.federation.forgetting import reset
from habitude_client.habits import choices
from habitude_client.habits.naming import name_situation, overview, situation_names
from habitude_client.habits.watching import watching
from habitude_client.home.events import to_milliseconds
from habitude_client.routines import shelf
from habitude_client.routines.source import Source
from habitude_client.state.folder import State
from tests.client.state.traces import NOW, bytes_of, forget_now
from tests.homes import MONDAY, live, regular_days

SITUATION = "Quirinus reads"
ROUTINE = """
routine: Zither practice
sequence:
  - task: Come home
    sensors: {binary_sensor.hall_motion: on}
    effects: {light.hall: on}
"""


def habits_of(state):
    return {habit.rule.thing: habit for habit in watching(state).complete().trials.habits.values()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, flat):
    with State.create(tmp_path_factory.mktemp("settled") / "node", flat) as state:
        # The fan comes and goes while the desk lamp is on, which makes that a situation.
        evenings = [MONDAY + timedelta(days=day, hours=19, minutes=30) for day in range(24)]
        fanning = [("fan.study", n % 2 == 0, at + timedelta(minutes=n)) for at in evenings for n in range(10)]
        live(Node(state), sorted(regular_days(24) + fanning, key=lambda row: row[2]))
        for thing in ("light.desk", "light.kitchen"):
            choices.choose(state, habits_of(state)[thing], choices.Choice.ACT)
        watcher = watching(state).complete()
        reading = next(each for each in overview(state, watcher).situations if "light.desk" in each.on)
        name_situation(state, watcher, reading.id, SITUATION)
        files = shelf.Files(Source("routine.yaml", ROUTINE))
        shelf.allow(state, shelf.add(state, files, files.compile(flat)).id, Consent.ACT, None)
    return state.folder


@pytest.fixture
def settled(folder, tmp_path):
    with State.open(Path(shutil.copytree(folder, tmp_path / "copy"))) as state:
        yield state


def keys_of(state):
    return {each.rule.thing: key.encode() for key, each in choices.kept(state).items()}


@pytest.mark.parametrize(
    "what", [{"thing": "light.desk"}, {"room": "Study"}, {"room": "Study", "until": "2026-03-27"}]
)
def test_a_thing_s_habits_and_situations_go_with_it_and_the_others_stay(settled, what):
    keys = keys_of(settled)
    assert all(each in bytes_of(settled.folder) for each in (*keys.values(), SITUATION.encode()))
    forget_now(settled, **what)
    found = habits_of(settled)
    settled.save()
    assert not any(each in bytes_of(settled.folder) for each in (keys["light.desk"], SITUATION.encode()))
    assert "light.desk" not in found
    assert keys_of(settled) == {"light.kitchen": keys["light.kitchen"]}
    assert [each.on for each in shelf.kept(settled)] == [Consent.ACT]


def test_a_habit_goes_with_the_period_in_which_it_was_found_and_with_no_other(settled):
    keys = keys_of(settled)
    forget_now(settled, since="2026-03-28")
    assert keys_of(settled) == keys
    forget_now(settled, since="2026-03-03")
    assert not habits_of(settled)
    settled.save()
    assert not any(key in bytes_of(settled.folder) for key in keys.values())


def test_a_situation_that_is_named_after_a_person_loses_its_name_with_them(settled):
    forget_now(settled, person="quirinus")
    assert b"quirinus" not in bytes_of(settled.folder).lower()
    assert (situation_names(settled), len(keys_of(settled))) == ({}, 2)


def test_reset_leaves_no_habit_situation_or_routine(settled):
    held = *keys_of(settled).values(), SITUATION.encode(), b"Zither practice", b"zither-practice"
    assert all(each in bytes_of(settled.folder) for each in held)
    reset(settled, to_milliseconds(NOW))
    assert not any(each in bytes_of(settled.folder) for each in held)
