"""What only Home Assistant can show: who did it, its registries, and its recorder."""

import asyncio
import io
import itertools
import json
import random
import sys
import threading
from dataclasses import replace
from unittest import mock

from habitude_base.files import MIB
from habitude_client.federation.forgetting import reset
from habitude_client.home.aspects import Aspect
from habitude_client.home.events import BY_PEOPLE, Cause
from habitude_client.hubs.access import write_access
from habitude_client.hubs.home_assistant.commands import OPERATED, calls_for
from habitude_client.service import clock, link
from habitude_client.state.folder import State
from habitude_client.state.marks import Mark, mark
from tests.hubs.fixtures import made
from tests.hubs.programs import until
from tests.hubs.service import Run, Service

LAMP, CEILING, DESK, SHELF = (
    "light.hall_lamp",
    "light.kitchen_ceiling",
    "light.study_desk",
    "light.study_shelf",
)


def automation(name, trigger, action, **target):
    return {
        "id": name,
        "alias": name,
        "triggers": [trigger],
        "actions": [{"action": action, "target": target}],
    }


ON_MOTION = {"trigger": "state", "entity_id": "binary_sensor.hall_motion", "to": "on"}
ON_PRESS = {"trigger": "state", "entity_id": "event.study_remote"}


def changes(state, since):
    return [
        (event.thing, event.value, event.cause, event.person)
        for event in state.journal.events()
        if event.at >= since and event.thing.startswith(("light.", "scene.")) and "#" not in event.thing
    ]


def test_people_are_told_from_automations_live_and_in_the_recorder(
    home_assistant, home_assistant_node, tmp_path
):
    hub, bridge = home_assistant, home_assistant.bridge
    with Service(home_assistant_node) as service:
        began = clock.now()
        hub.automate(
            [
                automation("Motion", ON_MOTION, "light.turn_on", entity_id=LAMP),
                automation("Remote", ON_PRESS, "light.toggle", entity_id=CEILING),
            ]
        )
        bridge.report("Hall/Motion", occupancy=True)
        service.wait_for(LAMP, "on")
        bridge.report("Hall/Lamp", state="OFF")
        service.wait_for(LAMP, "off")
        bridge.press("Study/Remote")
        service.wait_for(CEILING, "on")
        each_second = {"trigger": "time_pattern", "seconds": "*"}
        hub.automate([automation("Clock", each_second, "light.turn_off", area_id="kitchen")])
        service.wait_for(CEILING, "off")
        hub.automate([])
        hub.call("light.turn_on", entity_id=LAMP)
        service.wait_for(LAMP, "on")
        expected = [
            (LAMP, "on", Cause.AUTOMATION, "Motion"),
            (LAMP, "off", Cause.UNKNOWN, None),
            (CEILING, "on", Cause.PERSON, None),
            (CEILING, "off", Cause.AUTOMATION, "Clock"),
            (LAMP, "on", Cause.PERSON, "Resident"),
        ]
        assert changes(service.state, began) == expected
    with State.open(made(tmp_path / "later", hub.access, with_past=True)) as later:
        assert changes(later, began) == expected


def test_a_group_or_a_scene_is_one_action(home_assistant, home_assistant_node, tmp_path):
    hub = home_assistant
    with Service(home_assistant_node) as service:
        began = clock.now()
        hub.call("light.turn_on", entity_id="light.study_lights")
        for thing in (DESK, SHELF, "light.study_lights"):
            service.wait_for(thing, "on")
        hub.call("scene.turn_on", entity_id="scene.evening")
        for thing in (LAMP, CEILING):
            service.wait_for(thing, "on")
        for name, thing in (("Study/Desk", DESK), ("Study/Shelf", SHELF)):
            hub.bridge.report(name, state="OFF")
            service.wait_for(thing, "off")
        service.wait_for("light.study_lights", "off")
    for folder in (home_assistant_node, made(tmp_path / "later", hub.access, with_past=True)):
        with State.open(folder) as state:
            actions = [each[:2] for each in changes(state, began) if each[2] in BY_PEOPLE]
        assert actions == [
            ("light.study_lights", "on"),
            ("scene.evening", "on"),
            (DESK, "off"),
            (SHELF, "off"),
        ]


def test_a_user_marked_as_a_machine_teaches_nothing(home_assistant, home_assistant_node):
    token = home_assistant.add_user("Node-RED")
    with Service(home_assistant_node) as service:
        mark(service.state, "node-red", Mark.MACHINE)
        home_assistant.call("light.turn_on", token, entity_id=LAMP)
        assert service.wait_for(LAMP, "on")[3:] == (Cause.AUTOMATION, "Node-RED")


def test_a_restart_mid_stream_loses_nothing_and_repeats_nothing(home_assistant, home_assistant_node):
    hub, wanted = home_assistant, []

    def flip(times):
        for _ in range(times):
            wanted.append("off" if wanted[-1:] == ["on"] else "on")
            hub.call(f"light.turn_{wanted[-1]}", entity_id=LAMP)
            until(lambda: hub.value(LAMP) == wanted[-1])

    with Service(home_assistant_node) as service:
        began, before = clock.now(), service.state.learner().actions
        flip(3)
        hub.stop()
        hub.start()
        # The service is still waiting to try again, or comes back in the middle of these.
        flip(6)
        service.wait_until_live()
        flip(2)
        until(
            lambda: service.state.learner().actions >= before + len(wanted),
            lambda: [each for each in changes(service.state, began) if each[0] == LAMP],
        )
        assert [each[1] for each in changes(service.state, began) if each[2] is Cause.PERSON] == wanted
        assert service.state.learner().actions == before + len(wanted)


def test_an_option_keeps_its_spelling_and_is_chosen_in_any(home_assistant, home_assistant_node, habitude):
    house = "input_select.house"
    with Service(home_assistant_node) as service:
        for typed, option in (("Home", "Home"), ("away", "Away")):
            habitude("do", "--state", home_assistant_node, "--thing", house, "--value", typed)
            assert service.wait_for(house, option).cause is Cause.HABITUDE


def test_a_revoked_token_is_tried_once_and_a_new_one_is_taken_up(home_assistant, tmp_path):
    hub = home_assistant
    token = hub.ask("auth/long_lived_access_token", client_name="revoked", lifespan=1)
    [id] = [each["id"] for each in hub.ask("auth/refresh_tokens") if each["client_name"] == "revoked"]
    with (
        Service(node := made(tmp_path / "node", replace(hub.access, secret=token))) as service,
        mock.patch.object(link, "connect", wraps=link.connect) as connect,
        mock.patch.object(link, "_FIRST_WAIT", 0),
    ):
        hub.ask("auth/delete_refresh_token", refresh_token_id=id)
        until(lambda: "Then run `habitude init --update" in (service.resident.link.status.problem or ""))
        service.call(lambda _: asyncio.sleep(0.2))
        assert connect.call_count == 1
        write_access(node, hub.access)
        service.wait_until_live()


def test_a_renamed_entity_keeps_its_history_and_a_hidden_one_goes(
    home_assistant, home_assistant_node, habitude
):
    hub, plug = home_assistant, "switch.kitchen_freezer_plug"
    with Service(home_assistant_node) as service:
        try:
            hub.ask("config/entity_registry/update", entity_id=plug, hidden_by="user")
            hub.ask("config/entity_registry/update", entity_id=LAMP, new_entity_id="light.porch")
            until(lambda: LAMP in (things := service.state.home.by_id) and things[LAMP].renamed)
            until(lambda: hub.value("light.porch") == "off")
            assert plug not in service.state.home.by_id
            service.wait_for(LAMP, "off")
            hub.call("light.turn_on", entity_id="light.porch")
            assert service.wait_for(LAMP, "on").person == "Resident"
            node = "--state", home_assistant_node
            assert "now calls it light.porch" in habitude("thing", "light.porch", *node).out
            habitude("do", "--thing", "light.porch", "--value", "off", *node)
            assert service.wait_for(LAMP, "off").cause is Cause.HABITUDE
        finally:
            hub.ask("config/entity_registry/update", entity_id=plug, hidden_by=None)
            hub.ask("config/entity_registry/update", entity_id="light.porch", new_entity_id=LAMP)
            until(lambda: hub.value(LAMP) in ("on", "off"))


def test_init_takes_some_areas_unattended_and_do_switches_the_right_entity(
    home_assistant, habitude, monkeypatch
):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{home_assistant.token}\n"))
    made = habitude("init", "--home-assistant", f"{home_assistant.url}/lovelace/0", "--area", "hall")
    assert made.code == 0, made.err
    status = json.loads(habitude("status", "--json").out)
    assert (status["rooms"], status["timezone"]) == ({"Hall": "hallway"}, "Europe/Berlin")
    assert {each["kind"] for each in status["things"]} == {"light", "lock", "motion", "illuminance"}

    assert habitude("do", "--kind", "lights", "--value", "on").out.startswith(f"Set {LAMP} to on.")
    assert "only by name: it is of a guarded kind" in habitude("thing", "lock.hall_lock").out
    rows = [line.split() for line in habitude("status").out.splitlines()[-4:]]
    assert [row[-1] for row in rows] == ["no", "yes", "guarded", "no"]
    refused = habitude("do", "--kind", "lock")
    assert (refused.code, "guarded" in refused.out) == (1, True)
    until(lambda: home_assistant.value(LAMP) == "on")
    assert home_assistant.bridge.commands == [("Hall/Lamp", {"state": "ON"})]


def test_a_wrong_token_user_or_area_gets_one_line_and_no_node(
    home_assistant, habitude, monkeypatch, tmp_path
):
    for token, options, complaint in (
        ("wrong-secret", [], f"Home Assistant at {home_assistant.url} refused the token"),
        (home_assistant.add_user("Guest"), [], "'Guest', who is no administrator"),
        (home_assistant.token, ["--area", "Kitchn"], "unknown room 'Kitchn'; the nearest known is 'Kitchen'"),
    ):
        monkeypatch.setenv("HABITUDE_TOKEN", token)
        ran = habitude("init", "--home-assistant", home_assistant.url, "--state", tmp_path / "node", *options)
        assert (ran.code, ran.err.count("\n")) == (1, 1)
        assert complaint in ran.err
        assert token not in ran.err
        assert not (tmp_path / "node").exists()


def test_every_action_that_we_call_exists_with_its_fields(home_assistant):
    offered = home_assistant.ask("get_services")
    levels = dict.fromkeys(Aspect, "20")
    for domain, services in OPERATED.items():
        for value in [*services, *(["eco"] if domain in ("climate", "water_heater", "input_select") else [])]:
            for call in calls_for(f"{domain}.any", value, levels):
                fields = offered[domain][call.service]["fields"]
                folded = [name for section in fields.values() for name in section.get("fields", ())]
                assert set(call.data) <= {*fields, *folded}, call


def test_a_reply_may_exceed_four_mebibytes(home_assistant, tmp_path):
    home_assistant.set_state("switch.large", "on", note="x" * 5 * MIB)
    try:
        with State.open(made(tmp_path / "node", home_assistant.access)) as state:
            assert "switch.large" in state.home.by_id
    finally:
        home_assistant.remove_state("switch.large")


def test_killed_at_random_it_loses_nothing_and_repeats_nothing(home_assistant, home_assistant_node):
    hub, run, chance = (
        home_assistant,
        Run(home_assistant_node, "--no-page", "--no-entities"),
        random.Random(1),
    )
    began, values = clock.now(), itertools.cycle(["ON", "OFF"])

    def flip(times):
        for value in itertools.islice(values, times):
            hub.bridge.report("Hall/Lamp", state=value)
            until(lambda value=value: hub.value(LAMP) == value.lower())

    for _ in range(3):
        with run:
            threading.Timer(chance.uniform(0, 0.1), run.process.kill).start()
            flip(10)
    with Service(home_assistant_node) as service:
        # An earlier test's call may still stick to the lamp, and name its user.
        found = [
            (thing, value, cause in BY_PEOPLE) for thing, value, cause, _ in changes(service.state, began)
        ]
    assert found == [(LAMP, each, True) for each in ["on", "off"] * 15]


def test_what_was_reset_is_not_fetched_again(home_assistant, home_assistant_node):
    with Service(home_assistant_node) as service:
        home_assistant.call("light.turn_on", entity_id=LAMP)
        service.wait_for(LAMP, "on")
        reset(service.state, now := clock.now())
        service.wait_for(LAMP, "on")
        assert service.state.journal.span()[0] > now
        assert service.state.learner().actions == 0
