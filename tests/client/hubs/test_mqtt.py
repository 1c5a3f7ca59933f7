import json
import signal
import stat
import subprocess
from unittest import mock

import pytest

from habitude_base.errors import HabitudeError
from habitude_client.acting.guard import is_guarded
from habitude_client.acting.requests import request_named
from habitude_client.home.events import BY_PEOPLE, Cause
from habitude_client.hubs.access import Access, HubKind
from habitude_client.hubs.assembling import assemble
from habitude_client.hubs.mqtt import hub
from habitude_client.hubs.mqtt.discovery import find_points
from habitude_client.service import clock
from habitude_client.service.link import Health
from habitude_client.state.marks import Mark, mark
from tests.homes import RECORDED, needs_recordings
from tests.hubs import zigbee
from tests.hubs.certificates import self_signed
from tests.hubs.fixtures import made
from tests.hubs.mosquitto import Mosquitto
from tests.hubs.programs import require, until
from tests.hubs.service import Service

LAMP = "light.hall_lamp"


@pytest.fixture
def service(mqtt_node):
    with Service(mqtt_node) as started:
        yield started


def actions(service):
    return service.state.learner().actions


def test_another_programs_command_is_a_persons_only_after_a_press_or_a_mark(service, bridge):
    bridge.publish("Hall/Lamp/set", {"state": "ON"})
    assert service.wait_for(LAMP, "on")[3:] == (Cause.AUTOMATION, "mqtt")
    mark(service.state, "mqtt", Mark.PERSON)
    bridge.publish("Hall/Lamp/set", {"state": "OFF"})
    assert service.wait_for(LAMP, "off").cause is Cause.PERSON
    mark(service.state, "mqtt", None)
    bridge.press("Study/Remote")
    bridge.publish("Hall/Lamp/set", {"state": "ON"})
    assert service.wait_for(LAMP, "on").cause is Cause.PERSON


def test_a_command_is_known_however_it_names_the_device_and_the_change(service, bridge):
    bridge.deaf |= bridge.devices.keys()
    for topic, payload, name, thing, state, value in (
        (f"{bridge.addresses['Hall/Lamp']}/set", {"state": "ON"}, "Hall/Lamp", LAMP, "ON", "on"),
        (
            "Kitchen/Ceiling/set/brightness_percent",
            40,
            "Kitchen/Ceiling",
            "light.kitchen_ceiling",
            "ON",
            "on",
        ),
        ("Study/Blind/set", {"position": 80}, "Study/Blind", "cover.study_blind", "OPEN", "open"),
        ("Study/Shelf/1/set", {"state": "ON"}, "Study/Shelf", "light.study_shelf", "ON", "on"),
        ("1/set", {"scene_recall": 3}, "Study/Desk", "light.study_desk", "ON", "on"),
    ):
        bridge.publish(topic, payload)
        bridge.report(name, state=state)
        assert service.wait_for(thing, value).cause is Cause.AUTOMATION
    bridge.publish("Hall/Lamp/set", {"power_on_behavior": "off"})
    bridge.report("Hall/Lamp", state="OFF")
    assert service.wait_for(LAMP, "off").cause in BY_PEOPLE
    assert actions(service) == 1


def test_a_command_that_a_hung_broker_passes_on_late_is_not_learned(service, broker):
    async def ask(resident):
        with mock.patch.object(resident.link.hub._connection._client, "timeout", 0.05):
            await resident.send(request_named(resident.state, LAMP, "on", clock.now()))

    mark(service.state, "mqtt", Mark.PERSON)
    broker.process.send_signal(signal.SIGSTOP)
    with pytest.raises(HabitudeError, match="may have been carried out"):
        service.call(ask)
    broker.process.send_signal(signal.SIGCONT)
    assert service.wait_for(LAMP, "on").cause is Cause.HABITUDE


def test_a_group_is_one_action(service, bridge):
    bridge.press("Study/Remote")
    bridge.publish("Study/Lights/set", {"state": "ON"})
    lights = ("light.study_lights", "light.study_desk", "light.study_shelf")
    assert [service.wait_for(each, "on").cause in BY_PEOPLE for each in lights] == [True, False, False]


def test_what_changed_while_the_broker_or_the_bridge_was_down_is_state(service, broker, bridge):
    def lost():
        until(lambda: service.resident.link.status.health is Health.LOST)

    bridge.report("Hall/Lamp", state="ON")
    service.wait_for(LAMP, "on")
    broker.kill()
    lost()
    bridge.states["Hall/Lamp"]["state"] = "OFF"
    broker.start()
    service.wait_for(LAMP, "off")
    service.wait_until_live()

    bridge.stop()
    lost()
    bridge.states["Hall/Lamp"]["state"] = "ON"
    bridge.start()
    service.wait_for(LAMP, "on")
    assert actions(service) == 1
    service.wait_until_live()
    bridge.report("Hall/Lamp", state="OFF")
    until(lambda: actions(service) == 2)
    assert [each.value for each in service.events("light.kitchen_ceiling")] == ["off"]


def test_a_bulb_that_gets_its_power_back_is_no_action(service, bridge):
    bridge.states["Hall/Lamp"]["state"] = "ON"
    bridge.publish("bridge/event", {"type": "device_announce", "data": {"friendly_name": "Hall/Lamp"}})
    service.wait_for(LAMP, "on")
    assert actions(service) == 0


def test_what_is_cached_of_a_device_that_is_offline_does_not_make_its_return_an_action(service, bridge):
    bridge.availability("Hall/Lamp", False)
    for state in ("OFF", "ON"):
        bridge.report("Hall/Lamp", state=state)
    bridge.availability("Hall/Lamp", True)
    service.wait_for(LAMP, "on")
    assert actions(service) == 0


def test_a_renamed_device_keeps_its_id(service, bridge):
    for table in (bridge.devices, bridge.addresses, bridge.states):
        table["Porch/Lantern"] = table.pop("Hall/Lamp")
    bridge.announce()
    until(lambda: service.state.home.thing(LAMP).room == "Porch")
    bridge.report("Porch/Lantern", state="ON")
    service.wait_for(LAMP, "on")


def test_malformed_messages_are_reported_and_skipped(service, bridge, caplog):
    for payload in (b"\xff\xfe", "{", "[1]", "[" * 100_000, {"state": {"a": 1}, "brightness": "NaN"}):
        for topic in ("Hall/Lamp", "Hall/Lamp/set", "Hall/Lux", "bridge/event", "bridge/groups"):
            bridge.client.publish(
                f"zigbee2mqtt/{topic}", payload if isinstance(payload, str | bytes) else json.dumps(payload)
            )
    bridge.publish("Hall/Lux", '{"illuminance": 1e999}')
    bridge.report("Hall/Lamp", state="ON")
    service.wait_for(LAMP, "on")
    assert "Skipped a message on 'zigbee2mqtt/Hall/Lux'" in caplog.text
    assert "Trying again" not in caplog.text


def test_a_malformed_device_is_reported_and_skipped(caplog):
    lamp = {"friendly_name": "Lamp", "ieee_address": "1", "definition": {"exposes": [zigbee.LIGHT[0]]}}
    broken = [
        None,
        3,
        lamp | {"friendly_name": "a/#"},
        lamp | {"friendly_name": "Odd", "definition": {"exposes": [{}]}},
    ]
    assert list(find_points([*broken, lamp], [{"id": 1}])) == ["light.lamp"]
    assert "Skipped device 'Odd': its description is malformed." in caplog.text


@pytest.mark.parametrize(
    ("names", "endpoint", "operated"),
    [
        (("left", "right"), "right", ["state_right"]),
        (("left", "right"), "3", ["state_right"]),
        (("left", "right"), "9", []),
        (("l2", "l3"), "2", ["state_l2"]),
        (("1", "2"), "2", ["state_2"]),
    ],
)
def test_an_endpoint_is_known_by_its_name_or_its_number(names, endpoint, operated):
    [state] = zigbee.SWITCH[0]["features"]
    exposes = [
        {"type": "switch", "features": [state | {"property": f"state_{name}", "endpoint": name}]}
        for name in names
    ]
    numbered = {
        str(n): {"name": name} if name in ("left", "right") else {} for n, name in enumerate(names, 2)
    }
    wall = {"friendly_name": "Wall", "ieee_address": "1", "definition": {"exposes": exposes}}
    points = find_points([wall | {"endpoints": numbered}], []).values()
    assert [
        each.field for each in points if each.is_operated_by(each.as_reported({"state": "ON"}, endpoint))
    ] == operated


def test_a_group_with_a_device_that_we_cannot_see_is_guarded():
    lamp = {"friendly_name": "Lamp", "ieee_address": "1", "definition": {"exposes": [zigbee.LIGHT[0]]}}
    members = [{"ieee_address": address, "endpoint": 1} for address in "12"]
    for other, guarded in (({}, False), ({"disabled": True}, True), ({"definition": None}, True)):
        devices = [lamp, lamp | {"friendly_name": "Other", "ieee_address": "2"} | other]
        points = find_points(devices, [{"id": 1, "friendly_name": "All", "members": members}])
        home = assemble("Home", (point.thing for point in points.values()))
        assert is_guarded(home, home.thing("light.all")) == guarded


def test_a_choice_of_rooms_outlasts_an_update(broker, bridge, habitude):
    init = "init", "--mqtt", broker.url
    assert " 1 room " in habitude(*init, "--room", "hall").out
    assert " 1 room " in habitude(*init, "--update").out
    assert " 3 rooms " in habitude(*init, "--update", "--all-rooms").out


def test_names_stay_text_in_topics_output_and_exports(broker, tmp_path, habitude):
    names = ['=HYPERLINK("x")', "Лампа <b>\u202e'; --", "a b", "a_b"]
    with zigbee.Bridge(broker, dict.fromkeys(names, zigbee.LIGHT)) as bridge:
        node = ["--state", made(tmp_path / "node", Access(HubKind.MQTT, broker.url))]
        things = json.loads(habitude("status", "--json", *node).out)["things"]
        assert [each["id"] for each in things] == [
            "light.hyperlink_x",
            "light.лампа_b",
            "light.a_b",
            "light.a_b_2",
        ]
        for thing in things:
            assert habitude("do", "--thing", thing["id"], "--value", "on", *node).code == 0
        assert bridge.commands == [(name, {"state": "ON"}) for name in names]
    assert "=HYPER" not in habitude("export", *node).out


def test_tls_and_passwords(tmp_path, tmp_path_factory, habitude, monkeypatch):
    folder = tmp_path_factory.mktemp("mqtt")
    certificate, key = self_signed(folder)
    passwd = require("mosquitto_passwd", "apt-get install mosquitto")
    subprocess.run([passwd, "-c", "-b", folder / "users", "resident", "s3cret/@"], check=True)
    settings = [f"certfile {certificate}", f"keyfile {key}", f"password_file {folder / 'users'}"]
    with Mosquitto(folder, *settings) as broker, zigbee.Bridge(broker, base="my/zigbee"):
        host, trust = f"127.0.0.1:{broker.guarded_port}", ["--authority", certificate]
        init = ["init", "--state", tmp_path / "node", "--mqtt"]
        for options, complaint in (
            ([f"mqtts://{host}"], f"The certificate of the broker at mqtts://{host} is not trusted"),
            ([f"mqtts://{host}", "--authority", key], "holds no certificate"),
            ([f"mqtts://{host}", *trust], "refused a login without --user"),
            ([f"mqtts://resident:mistaken@{host}", *trust], "refused the password of 'resident'"),
            (
                [f"mqtts://127.0.0.1:{broker.port}"],
                f"Cannot reach the broker at mqtts://127.0.0.1:{broker.port}",
            ),
            (["ftp://resident:mistaken@host"], "'ftp://host' is not an address"),
        ):
            ran = habitude(*init, *options)
            assert (ran.code, ran.err.count("\n"), "mistaken" in ran.err) == (1, 1, False)
            assert complaint in ran.err
        monkeypatch.setenv("HABITUDE_PASSWORD", "s3cret/@")
        monkeypatch.setenv("HABITUDE_TOKEN", "for another hub")
        ran = habitude(
            *init, f"mqtts://{host}/my/zigbee", "--user", "resident", *trust, "--timezone", "asia/tokyo"
        )
        assert "3 rooms and 12 things" in ran.out
        assert stat.S_IMODE((tmp_path / "node/hub.json").stat().st_mode) == 0o600
        with Service(tmp_path / "node") as service:
            assert service.state.home.timezone == "Asia/Tokyo"


def test_a_wrong_base_topic_is_named(broker, habitude, monkeypatch):
    monkeypatch.setattr(hub, "PATIENCE", 0.2)
    assert "Nothing is at 'other/bridge/devices'" in habitude("init", "--mqtt", f"{broker.url}/other").err


def test_a_freezers_plug_is_guarded(service):
    home = service.state.home
    guarded = {each.id for each in home.things if each.controllable and is_guarded(home, each)}
    assert guarded == {"switch.kitchen_freezer_plug", "lock.hall_lock", "cover.study_blind"}


@needs_recordings
def test_a_real_list_of_devices_loads_with_sensible_kinds(caplog):
    devices = json.loads((RECORDED / "samples/zigbee2mqtt-devices.json").read_text())
    points = find_points(devices, []).values()

    def kinds(name):
        return sorted(point.thing.kind for point in points if point.topic == name)

    assert all(kinds(each["friendly_name"]) for each in devices if each["type"] != "Coordinator")
    assert kinds("Moes thermo") == ["thermostat"]  # Its child lock is no lock.
    assert kinds("Moes dimmer double") == ["light", "light"]
    assert kinds("Moes switch double") == ["switch", "switch"]
    assert kinds("Window shutter") == ["blind"]
    assert kinds("Light sensor") == ["illuminance"]
    assert kinds("Contact sensor") == ["door"]
    assert not caplog.text
