"""Cases of who did it that would take a real Home Assistant too long to show."""

import pytest

from habitude_client.home.events import BY_PEOPLE, Cause
from habitude_client.home.model import Home, Thing
from habitude_client.hubs.home_assistant.causes import Causes
from habitude_client.hubs.home_assistant.entities import Context, Entity
from habitude_client.hubs.hub import Report, User
from habitude_protos.vocabulary import Kind

RUN = Context("run")


@pytest.fixture
def causes(flat):
    return Causes(flat, {"add-on": User("Supervisor", True, system=True)})


def cause(causes, value, context, at):
    return causes.explain(Report(at, "light.hall", value), context, value_changed=True).cause


def test_a_slow_device_answers_with_a_fresh_context(causes):
    causes.triggered(RUN, "Dusk", "sunset")
    causes.called(RUN, "light", "turn_on", {"entity_id": ["light.hall"]}, 0)
    assert cause(causes, "on", Context("fresh"), 8_000) is Cause.AUTOMATION
    assert cause(causes, "off", Context("later"), 9_000) is Cause.UNKNOWN


@pytest.mark.parametrize("target", [{"entity_id": "light.hall"}, {"area_id": "hall"}])
def test_a_call_that_changed_nothing_does_not_explain_the_opposite(causes, target):
    causes.triggered(RUN, "Motion", "state of binary_sensor.hall_motion")
    causes.called(RUN, "light", "turn_on", target, 0)
    assert cause(causes, "off", RUN, 2_000) is Cause.UNKNOWN


def test_an_automation_may_switch_on_and_later_off(causes):
    causes.triggered(RUN, "Motion", "state of binary_sensor.hall_motion")
    for at, value in ((0, "on"), (120_000, "off")):
        causes.called(RUN, "light", f"turn_{value}", {"area_id": "hall"}, at)
        assert cause(causes, value, RUN, at + 50) is Cause.AUTOMATION


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("event 'zha_event'", Cause.PERSON),
        ("event 'shelly.click'", Cause.PERSON),
        ("Tag scanned", Cause.PERSON),
        ("mqtt topic zigbee2mqtt/Remote/action", Cause.PERSON),
        (None, Cause.PERSON),
        ("time", Cause.AUTOMATION),
        ("event 'timer.finished'", Cause.AUTOMATION),
        ("state of event.doorbell", Cause.AUTOMATION),
    ],
)
def test_a_trigger_that_takes_a_finger_is_a_persons(causes, source, expected):
    causes.triggered(RUN, "Any", source)
    assert cause(causes, "on", RUN, 0) is expected


def test_an_automation_that_presses_a_button_is_no_person(causes):
    causes.triggered(RUN, "Clock", "time")
    causes.triggered(child := Context("child", RUN.id), "Button", "state of input_button.bedside")
    assert cause(causes, "on", child, 0) is Cause.AUTOMATION


def test_an_add_on_is_no_person(causes):
    assert cause(causes, "on", Context("call", user_id="add-on"), 0) is Cause.AUTOMATION


def test_a_context_from_before_the_connection_may_stick_too(causes):
    earlier = Context("earlier", parent_id="trigger")
    causes.stands(Entity("light.hall", "on", 0, earlier))
    assert cause(causes, "off", earlier, 2_000) is Cause.UNKNOWN


@pytest.mark.parametrize(
    ("domain", "story", "actions"),
    [
        ("cover", "open person:closing open", "closing"),
        ("cover", "open clock:closing open", ""),
        ("cover", "open habitude:closing open", "open"),
        ("cover", "open closing opening", "closing opening"),
        ("cover", "open closed open", "closed open"),
        ("alarm_control_panel", "disarmed person:arming armed_away pending triggered", "armed_away"),
        ("alarm_control_panel", "disarmed clock:arming armed_night disarmed", "disarmed"),
        ("vacuum", "docked cleaning error cleaning returning docked", "cleaning cleaning"),
        ("vacuum", "cleaning person:returning docked", "returning"),
        ("media_player", "idle clock:playing idle playing paused idle", "playing paused"),
        ("media_player", "playing person:idle off", "idle off"),
        ("lock", "unlocked locking jammed", "locking"),
    ],
)
def test_what_a_device_goes_on_to_do_by_itself_is_no_action(domain, story, actions):
    id, (first, *steps) = f"{domain}.any", story.split()
    causes = Causes(Home("Flat", "UTC", frozendict(), (Thing(id, Kind.OTHER, None, True),)), {})
    causes.stands(Entity(id, first))
    reports = []
    for at, step in enumerate(steps, 1):
        who, _, value = step.rpartition(":")
        context = Context(str(at), "trigger" if who == "clock" else None, "ada" if who == "person" else None)
        if who == "habitude":
            causes.own.add(id)
            causes.called(context, domain, "close_cover", {"entity_id": id}, at)
        reports.append(causes.explain(Report(at, id, value), context, value_changed=True))
    assert [each.value for each in reports if each.cause in BY_PEOPLE and not each.follows] == actions.split()
