import pickle
import random

import pytest

from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.onlooker import Onlooker
from habitude_client.deciding.riot.voice import Voice
from habitude_client.home.events import Event, to_milliseconds
from habitude_client.home.model import Home, Thing
from habitude_client.state import snapshot
from habitude_protos.vocabulary import Kind
from tests.homes import regular_days


def follow(voice, onlooker, events):
    """The chance that each action was given."""
    given = []
    for event in events:
        if onlooker.is_action(event):
            glance = onlooker.glance(event.at)
            say = voice.consider(onlooker.scene, glance, event.person)
            row = int(glance.number.searchsorted(onlooker.candidate(event.thing, event.value)))
            assert say.chances.sum() == pytest.approx(1, abs=1e-4)
            given.append(float(say.chances[row]))
            voice.learn(say, row)
        onlooker.observe(event)
    return given


def days(count):
    return [Event(to_milliseconds(at), thing, value) for thing, value, at in regular_days(count)]


def test_it_becomes_sure_of_a_regular_day(flat):
    given = follow(Voice(), Onlooker(Floorplan(flat)), days(8))
    assert given[0] == pytest.approx(1 / 6)
    assert min(given[-10:]) > 0.8


def test_a_refusal_lowers_that_candidate_alone(flat):
    voice, onlooker = Voice(), Onlooker(Floorplan(flat))
    glance = onlooker.glance(0)
    voice.refuse(voice.consider(onlooker.scene, glance), 2)
    chances = voice.consider(onlooker.scene, glance).chances
    assert chances.argmin() == 2
    assert len(set(chances.tolist())) == 2


def test_it_goes_on_from_a_snapshot_as_if_it_had_never_stopped(flat, tmp_path):
    events, voice, onlooker = days(4), Voice(), Onlooker(Floorplan(flat))
    follow(voice, onlooker, events[:30])
    given = [onlooker.plan]
    snapshot.save(tmp_path / "snapshot", "", (voice, onlooker), given)
    restored = snapshot.load(tmp_path / "snapshot", "", given)
    assert follow(*restored, events[30:]) == follow(voice, onlooker, events[30:])


def test_it_stays_small_in_the_largest_home():
    things = tuple(Thing(f"light.{n}", Kind.LIGHT, None, True) for n in range(5000))
    voice, onlooker = Voice(), Onlooker(Floorplan(Home("Large", "UTC", frozendict(), things)))
    follow(voice, onlooker, [Event(0, thing.id, "off") for thing in things])
    used = random.Random(1).sample(things, 900)
    follow(voice, onlooker, [Event(60_000 * n, thing.id, "on") for n, thing in enumerate(used)])
    assert len(pickle.dumps(voice)) < 1_500_000
