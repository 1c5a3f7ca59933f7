import asyncio
from dataclasses import replace
from unittest import mock

import pytest

from habitude_client.acting.requests import request_named
from habitude_client.home.aspects import Aspect
from habitude_client.home.events import Cause
from habitude_client.home.model import Thing
from habitude_client.hubs.hub import HubError, Report, Unconfirmed
from habitude_client.service import clock
from habitude_client.service.recorder import Recorder
from habitude_client.service.sending import send
from habitude_client.state.marks import Mark, mark
from habitude_protos.vocabulary import Kind

MINUTE = 60_000
POWER = Thing("sensor.kettle_power", Kind.POWER, "Kitchen", False)
LIGHTS = Thing("light.all", Kind.LIGHT, None, True, members=("light.desk", "light.hall"))


@pytest.fixture
def recorded(state, flat):
    """The events for some reports, each given as (minute, thing, value)."""
    state.change_home(replace(flat, things=(*flat.things, POWER, LIGHTS)))
    recorder = Recorder(state)

    def record(*told):
        reports = [Report(round(minute * MINUTE), id, value) for minute, id, value in told]
        return [event for each in reports for event, _ in recorder.events([each], each.at, live=True)]

    return record


def test_a_reading_that_comes_too_soon_is_journalled_later_if_it_still_stands(recorded):
    readings = [(0, "2000"), (2, "900"), (3, "0"), (30, "2000"), (31, "0"), (32, "1900")]
    events = recorded(*((minute, POWER.id, watts) for minute, watts in readings), (50, "light.desk", "on"))
    assert [(event.at / MINUTE, event.value) for event in events] == [
        (0, "2000"),
        (10, "0"),
        (30, "2000"),
        (50, "on"),
    ]


def test_a_member_that_goes_against_our_command_to_its_group_is_a_persons_change(state, recorded):
    recorded((0, "light.desk", "on"), (0, "light.hall", "off"))
    request_named(state, LIGHTS.id, "on", MINUTE)
    events = recorded((1.01, "light.hall", "on"), (1.2, "light.desk", "off"))
    assert [event.cause for event in events] == [Cause.HABITUDE, Cause.UNKNOWN]


def test_levels_that_a_marked_machine_nudges_are_thinned_and_a_persons_are_not(state):
    mark(state, "Node-RED", Mark.MACHINE)
    reports = [
        Report(n * MINUTE, "light.desk", "on", {Aspect.BRIGHTNESS: str(50 + n)}, Cause.PERSON, person)
        for n, person in enumerate(["Node-RED", "Node-RED", "Resident"])
    ]
    events = Recorder(state).events(reports, 2 * MINUTE, live=True)
    assert [event.value for event, _ in events] == ["on", "50", "52"]


@pytest.mark.parametrize(
    ("fault", "minute", "cause"),
    [
        (Unconfirmed, 1.3, Cause.HABITUDE),
        (Unconfirmed, 5, Cause.HABITUDE),
        (Unconfirmed, 7, Cause.UNKNOWN),
        (HubError, 1.3, Cause.UNKNOWN),
    ],
)
def test_a_command_that_got_no_answer_may_be_carried_out_late(state, recorded, fault, minute, cause):
    class Failing:
        async def send(self, *_):
            raise fault("It went wrong.")

    recorded((0, "light.desk", "off"))
    with mock.patch.object(clock, "now", return_value=MINUTE), pytest.raises(HubError, match="went wrong"):
        asyncio.run(send(state, Failing(), request_named(state, "light.desk", "on", MINUTE)))
    events = recorded(*((minute + n / 100, "light.desk", each) for n, each in enumerate(["on", "off", "on"])))
    assert [event.cause for event in events] == [cause, Cause.UNKNOWN, Cause.UNKNOWN]


@pytest.mark.parametrize(
    ("before", "wanted", "reported", "cause"),
    [
        ("off", "on", "heat", Cause.HABITUDE),
        ("playing", "off", "standby", Cause.HABITUDE),
        ("playing", "off", "paused", Cause.HABITUDE),
        ("cleaning", "docked", "returning", Cause.HABITUDE),
        ("heat", "on", "off", Cause.UNKNOWN),
        ("paused", "off", "playing", Cause.UNKNOWN),
        ("off", "heat", "cool", Cause.UNKNOWN),
    ],
)
def test_a_device_may_answer_a_command_in_its_own_words(state, recorded, before, wanted, reported, cause):
    recorded((0, "light.desk", before))
    request_named(state, "light.desk", wanted, MINUTE)
    assert [event.cause for event in recorded((1.01, "light.desk", reported))] == [cause]
