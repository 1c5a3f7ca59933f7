import pytest

from habitude_client.acting.present import changed_by_people
from habitude_client.home.events import Cause, Event
from habitude_client.state.folder import State
from habitude_client.state.marks import Mark, mark
from habitude_client.state.pausing import pause

LAMP = "light.desk"
EVENTS = [
    Event(1000, LAMP, "off"),
    Event(2000, LAMP, "on", Cause.PERSON, "Node-RED"),
    Event(3000, LAMP, "off", Cause.AUTOMATION, "Remote"),
    Event(4000, LAMP, "on", Cause.PERSON, "Resident"),
]


@pytest.mark.parametrize(
    ("name", "given", "by_people"),
    [("node-red", Mark.MACHINE, [4000]), ("Remote", Mark.PERSON, [2000, 3000, 4000])],
)
def test_a_mark_reaches_back_and_can_be_taken_back(state, name, given, by_people):
    state.journal.extend(EVENTS)
    assert state.learner().actions == 2
    state.save()
    with State.open(state.folder) as other:
        mark(other, name, given)
    assert changed_by_people(state, LAMP, 0, 5000) == by_people
    assert state.learner().actions == len(by_people)
    mark(state, name, None)
    assert (list(state.journal.events()), state.learner().actions) == (EVENTS, 2)


def test_a_mark_does_not_thaw_what_was_done_in_a_pause(state):
    pause(state, 2500)
    state.journal.extend(EVENTS)
    mark(state, "Remote", Mark.PERSON)
    assert state.learner().record.uses.total() == 1


def test_saying_the_same_again_or_marking_a_stranger_costs_no_relearning(state):
    state.journal.extend(EVENTS)
    mark(state, "Remote", Mark.PERSON)
    learner = state.learner()
    mark(state, " remote", Mark.PERSON)
    mark(state, "Cleaner", Mark.MACHINE)
    assert state.learner() is learner
