import re
from collections import Counter
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest

from habitude import HabitudeError, Home, Node
from habitude.lab.simulator import Household
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.learner import Learner
from habitude_client.deciding.network import untrained
from habitude_client.deciding.scoring import Scores, replay
from habitude_client.deciding.tracker import FEATURES
from habitude_client.home.events import Event
from habitude_client.home.model import Thing
from habitude_protos.vocabulary import Kind, RoomType
from habitude_protos.weights import FEATURE_COUNT, starter
from tests.homes import MONDAY, live, regular_days

MORNING = MONDAY + timedelta(days=10, hours=6)
LAMPS = ("light.a", "light.b")


def best(node, at, **request):
    return node.suggest(at=at, **request)[0].thing


def chance(node, thing, at, **request):
    return next(each.probability for each in node.suggest(at=at, **request) if each.thing == thing)


@pytest.fixture
def two_rooms(tmp_path):
    things = (
        Thing("light.a", Kind.LIGHT, "A", True),
        Thing("light.b", Kind.LIGHT, "B", True),
        Thing("sensor.lux", Kind.ILLUMINANCE, None, False),
        Thing("sensor.one", Kind.PRESENCE, None, False, name="one"),
        Thing("sensor.two", Kind.PRESENCE, None, False, name="two"),
    )
    home = Home("Two rooms", "UTC", frozendict(A=RoomType.OTHER, B=RoomType.OTHER), things)
    with Node.create(tmp_path / "two", home) as node:
        live(node, [(lamp, "off", MONDAY) for lamp in LAMPS])
        yield node


def share_right(node, setting):
    """Which lamp is wanted is a coin's toss, which `setting` alone gives away."""
    right = []
    for n, side in enumerate(np.random.default_rng(0).integers(2, size=100).tolist()):
        at = MONDAY + timedelta(hours=5 * (n + 1))
        asker = setting(side, at - timedelta(minutes=1))
        right.append(best(node, at, value="on", person=asker) == LAMPS[side])
        node.observe(LAMPS[side], "on", at=at, person=asker)
        node.observe(LAMPS[side], "off", at=at + timedelta(minutes=9), person=asker)
    return np.mean(right[50:])


def test_the_weights_format_knows_how_many_features_there_are():
    assert len(set(FEATURES)) == len(FEATURES) == FEATURE_COUNT


def test_who_is_asking_counts(two_rooms):
    assert share_right(two_rooms, lambda side, at: ("one", "two")[side]) >= 0.95


def test_the_light_level_counts(two_rooms):
    assert (
        share_right(two_rooms, lambda side, at: two_rooms.observe("sensor.lux", (3, 400)[side], at=at))
        >= 0.95
    )


def test_where_the_asker_is_counts(two_rooms):
    def swap_rooms(side, at):
        two_rooms.observe("sensor.one", "AB"[side], at=at)
        two_rooms.observe("sensor.two", "BA"[side], at=at + timedelta(seconds=1))
        return "One"

    assert share_right(two_rooms, swap_rooms) >= 0.95


def test_a_no_is_remembered_after_it_has_lapsed(node):
    live(node, regular_days(10))
    later = MORNING + timedelta(minutes=20)
    before = chance(node, "light.kitchen", later)
    node.reject("light.kitchen", "on", at=MORNING)
    node.observe("binary_sensor.hall_motion", "off", at=MORNING + timedelta(minutes=10))
    after = chance(node, "light.kitchen", later)
    assert 0.05 < after / (1 - after) / (before / (1 - before)) < 0.5


def test_a_no_survives_a_rebuild(node, state):
    live(node, regular_days(3))
    node.reject("light.kitchen", "on", at=MONDAY + timedelta(days=3))
    node.suggest(at=MONDAY + timedelta(days=3))
    live(node, regular_days(4)[-12:])
    before = node.suggest(at=MORNING)
    with Node.open(state.folder) as rebuilt:
        assert rebuilt.suggest(at=MORNING) == before


def test_the_say_goes_to_whoever_foretells_best():
    recording = Household.of(2001).live(300)
    learner = Learner(Floorplan(recording.home), [starter(), {k: 9 * v for k, v in untrained(0).items()}])
    assert learner.council.shares.argmax() == 1
    assert Scores.of(list(replay(learner, recording.events))).first_choice > 0.4
    assert learner.council.shares[1] < 0.01


def test_probabilities_sum_to_one_within_a_request(node):
    live(node, regular_days(2))
    for request in ({}, {"kind": "lights"}, {"room": "study"}, {"value": "ON"}, {"kind": "climate"}):
        assert sum(each.probability for each in node.suggest(at=MORNING, **request)) == pytest.approx(1)


def test_a_node_that_has_heard_nothing_takes_things_to_be_at_rest(node):
    assert sum(each.probability for each in node.suggest(at=MORNING) if each.value == "off") < 0.1


def test_a_class_takes_in_the_kinds_below_it(node):
    assert {each.thing for each in node.suggest(at=MORNING, kind="appliances")} == {"switch.kettle"}


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"kind": "tv"}, "This home has no .tv. to control. It has: fan, kettle, light, lock"),
        ({"kind": "lite"}, "It has: fan, kettle, light, lock"),
        ({"kind": "fan", "room": "hall"}, "Hall has no .fan. to control. It has: light, lock"),
        ({"room": "Studio"}, "Study"),
        ({"kind": "lock", "value": "purple"}, "purple.* It can be set to: unlocked"),
    ],
)
def test_a_request_that_nothing_can_satisfy_lists_what_there_is(node, asked, message):
    live(node, regular_days(1))
    with pytest.raises(HabitudeError, match=message):
        node.suggest(at=MORNING, **asked)


def test_a_request_that_is_met_already_has_no_candidates(node):
    live(node, regular_days(1))
    assert node.suggest(at=MORNING, kind="light", value="off") == []


def test_the_counts_in_reasons_are_true():
    recording = Household.of(2003).live(250)
    learner, last, checked = Learner(Floorplan(recording.home), [starter()]), None, 0
    could, did = Counter(), Counter()
    for event in recording.events:
        if learner.tracker.is_action(event):
            offered = learner.rank(event.at).suggestions()
            pair = last, offered[0].thing, offered[0].value
            if said := re.fullmatch(r"After .* went to .* next (\d+) of (\d+) times.", offered[0].reason):
                assert (int(said[1]), int(said[2])) == (did[pair], could[pair])
                checked += 1
            could.update((last, each.thing, each.value) for each in offered)
            did[last, event.thing, event.value] += 1
            last = event.thing, event.value
        learner.observe(event)
    assert checked > 5


def test_changes_by_automations_are_not_learned(flat):
    learner = Learner(Floorplan(flat), [starter()])
    for n, cause in enumerate(("unknown", "automation", "habitude", "frozen", "person")):
        learner.observe(Event(n, "light.desk", ("off", "on")[n % 2], cause))
    assert sum(day.actions for day in learner.record.days.values()) == 1


def test_hundreds_of_meters_that_say_nothing_new_cost_nothing_that_was_learned():
    recording = Household.of(2001).live(60)
    plain = recording.home.only(lambda thing: thing.kind is not Kind.HUMIDITY)
    meters = [Thing(f"meter.{n}", (Kind.HUMIDITY, Kind.POWER)[n % 2], None, False) for n in range(400)]
    learners = [
        Learner(Floorplan(home), [starter()])
        for home in (plain, replace(plain, things=(*plain.things, *meters)))
    ]
    for event in recording.events:
        readings = [Event(event.at, meter.id, "50") for meter in meters]
        for learner in learners:
            for each in (event, *readings) if learner.tracker.is_action(event) else (event,):
                learner.observe(each)
    without, among = (learner.rank(event.at).chances for learner in learners)
    assert among == pytest.approx(without, abs=1e-4)


@pytest.mark.parametrize("option", ["home", "Home", "Open"])
def test_an_option_is_given_no_opposite_that_its_list_may_lack(flat, option):
    learner = Learner(Floorplan(flat), [starter()])
    for at, value in enumerate(("Night", option)):
        learner.observe(Event(at, "fan.study", value))
    assert [each.value for each in learner.rank(2).suggestions() if each.thing == "fan.study"] == ["Night"]
