from dataclasses import replace

import pytest

from habitude import HabitudeError
from habitude_client.acting.commands import Command, commands
from habitude_client.acting.consent import Consent, give_consent
from habitude_client.acting.holds import OVERRIDE_HOLD
from habitude_client.acting.judging import Declined, judge
from habitude_client.acting.proposal import HOLD, Proposal
from habitude_client.acting.questions import OPEN_FOR, Question, answer, open_questions
from habitude_client.acting.requests import request_named, undo
from habitude_client.home.aspects import Aspect
from habitude_client.home.events import MINUTE, Cause, Event, to_milliseconds
from habitude_client.home.values import Direction
from tests.homes import MONDAY

NOON = to_milliseconds(MONDAY) + 720 * MINUTE
ON = Proposal("light.hall", "on", "habit:1", "It is dark.")
OFF = replace(ON, value="off")


@pytest.fixture(autouse=True)
def _at_rest(state):
    for thing, value in (("light.hall", "off"), ("lock.front", "locked")):
        state.journal.append(Event(NOON - MINUTE, thing, value))


def acts(state, proposal, at):
    """Whether the proposal is carried out. The light then answers."""
    done = isinstance(judge(state, proposal, at), Command)
    if done:
        state.journal.append(Event(at + 100, proposal.thing, proposal.value, Cause.HABITUDE))
    return done


def test_a_new_node_only_watches(state):
    assert isinstance(judge(state, ON, NOON), Declined)
    assert commands(state) == []


def test_it_can_be_trusted_to_switch_off_but_not_on(state):
    give_consent(state, "habit:1", Consent.ACT, Direction.OFF)
    assert not acts(state, ON, NOON)
    state.journal.append(Event(NOON, "light.hall", "on", Cause.AUTOMATION))
    assert not acts(state, replace(OFF, source="habit:2"), NOON + MINUTE)
    assert acts(state, OFF, NOON + MINUTE)
    assert [(each.proposal, each.previous) for each in commands(state)] == [(OFF, "on")]


def test_a_persons_change_holds(state):
    give_consent(state, "habit:1", Consent.ACT)
    state.journal.append(Event(NOON, "light.hall", "on"))
    assert not acts(state, OFF, NOON + HOLD - 1)
    assert acts(state, OFF, NOON + HOLD)


def test_an_override_holds_longer(state):
    give_consent(state, "habit:1", Consent.ACT)
    assert acts(state, ON, NOON)
    state.journal.append(Event(NOON + MINUTE, "light.hall", "off"))
    assert not acts(state, ON, NOON + OVERRIDE_HOLD)
    assert acts(state, ON, NOON + MINUTE + OVERRIDE_HOLD)


def test_a_request_holds_like_a_change_by_hand(state):
    give_consent(state, "habit:1", Consent.ACT)
    request_named(state, "light.hall", "on", NOON)
    state.journal.append(Event(NOON + 100, "light.hall", "on", Cause.HABITUDE))
    assert not acts(state, OFF, NOON + 2 * MINUTE)


def test_a_lamp_and_its_light_sensor_do_not_loop(state):
    give_consent(state, "habit:1", Consent.ACT)
    wanted, switched = ON, []
    for second in range(0, 3600, 5):
        if acts(state, wanted, NOON + 1000 * second):
            wanted = OFF if wanted is ON else ON
            switched.append(second)
    assert switched[1] >= 30
    assert len(switched) == 6


def test_a_guarded_thing_is_only_asked_about(state):
    give_consent(state, "habit:1", Consent.ACT)
    assert isinstance(judge(state, replace(ON, thing="lock.front", value="unlocked"), NOON), Question)
    assert commands(state) == []


def test_a_question_is_asked_once_and_answered_once(state):
    give_consent(state, "habit:1", Consent.ASK)
    asked = judge(state, ON, NOON)
    assert isinstance(judge(state, ON, NOON + MINUTE), Declined)
    assert open_questions(state, NOON + MINUTE) == [asked]
    assert answer(state, asked.serial, True, NOON + MINUTE, "Kim").proposal == replace(ON, person="Kim")
    with pytest.raises(HabitudeError, match="not open"):
        answer(state, asked.serial, True, NOON + MINUTE)


def test_a_question_closes_with_time_or_when_someone_sees_to_it(state):
    give_consent(state, "habit:1", Consent.ASK)
    judge(state, ON, NOON)
    assert open_questions(state, NOON + OPEN_FOR) == []
    state.journal.append(Event(NOON + MINUTE, "light.hall", "on"))
    assert open_questions(state, NOON + 2 * MINUTE) == []


def test_undo_puts_back_the_value_and_the_levels(state):
    state.journal.append(Event(NOON, "light.hall", "on"))
    state.journal.append(Event(NOON, "light.hall#brightness", "80"))
    done = request_named(state, "light.hall", "on", NOON + 1, levels=frozendict({Aspect.BRIGHTNESS: "20"}))
    back = undo(state, done.serial, NOON + MINUTE).proposal
    assert (back.value, dict(back.levels)) == ("on", {Aspect.BRIGHTNESS: "80"})
    with pytest.raises(HabitudeError, match="undone already"):
        undo(state, done.serial, NOON + MINUTE)
