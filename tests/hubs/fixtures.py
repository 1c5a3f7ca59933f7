"""A broker, a bridge and a Home Assistant, and nodes that were made from them."""

import asyncio
import itertools

import pytest

from habitude_client.hubs.access import Access, HubKind
from habitude_client.service import clock
from habitude_client.service.adopting import adopt
from habitude_client.state.erasing import erase_all
from habitude_client.state.folder import State
from tests.hubs.home_assistant import HomeAssistant
from tests.hubs.mosquitto import Mosquitto
from tests.hubs.programs import until
from tests.hubs.zigbee import Bridge

_MARKERS = itertools.count(50_000)


@pytest.fixture
def broker(tmp_path_factory):
    with Mosquitto(tmp_path_factory.mktemp("mqtt")) as started:
        yield started


@pytest.fixture
def bridge(broker):
    with Bridge(broker) as started:
        yield started


@pytest.fixture
def mqtt_node(tmp_path, broker, bridge):
    """The folder of a node that was made from the bridge."""
    return made(tmp_path / "mqtt-node", Access(HubKind.MQTT, broker.url))


@pytest.fixture(scope="session")
def _shared_home_assistant(tmp_path_factory):
    with (
        Mosquitto(tmp_path_factory.mktemp("mqtt")) as broker,
        Bridge(broker) as bridge,
        HomeAssistant(tmp_path_factory.mktemp("hub"), broker, bridge) as hub,
    ):
        yield hub


@pytest.fixture
def home_assistant(_shared_home_assistant):
    """One for the whole process, since it is slow to start. It has no automations, and everything is off."""
    hub = _shared_home_assistant
    hub.automate([])
    hub.bridge.deaf.clear()
    for name, (_, first) in hub.bridge.devices.items():
        hub.bridge.availability(name, True)
        hub.bridge.report(name, **first)
    # Messages keep their order, so once this has come and gone, all before it has arrived.
    for lux in (next(_MARKERS), hub.bridge.devices["Hall/Lux"][1]["illuminance"]):
        hub.bridge.report("Hall/Lux", illuminance=lux)
        until(lambda lux=lux: hub.value("sensor.hall_lux") == str(lux), lambda: hub.state("sensor.hall_lux"))
    lights = [each["entity_id"] for each in hub.ask("get_states") if each["entity_id"].startswith("light.")]
    until(lambda: all(hub.value(id) == "off" for id in lights))
    hub.bridge.commands.clear()
    return hub


@pytest.fixture
def home_assistant_node(tmp_path, home_assistant):
    """The folder of a node that was made from it."""
    return made(tmp_path / "home-assistant-node", home_assistant.access)


def made(folder, access, with_past=False):
    """Home Assistant's recorder holds what earlier tests did, which a node would learn from and hold to."""
    asyncio.run(adopt(folder, access, update=False))
    if access.kind is HubKind.HOME_ASSISTANT and not with_past:
        with State.open(folder) as state:
            erase_all(state, clock.now())
        asyncio.run(adopt(folder, access, update=True))
    return folder
