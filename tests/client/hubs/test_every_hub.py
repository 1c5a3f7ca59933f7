"""One suite for the three hubs, each of them real, and seen through the journal of a running node."""

from contextlib import contextmanager

import pytest

from habitude_client.acting.requests import request_named
from habitude_client.home.aspects import Aspect
from habitude_client.home.events import BY_PEOPLE, Cause
from habitude_client.hubs.access import Access, HubKind
from habitude_client.hubs.hub import HubError
from habitude_client.hubs.things.sources import gather
from habitude_client.service import clock
from tests.hubs.fixtures import made
from tests.hubs.node_wot import NodeWot
from tests.hubs.programs import PATIENCE, until
from tests.hubs.service import Service

LAMP = "light.hall_lamp"


class Zigbee:
    def __init__(self, bridge, access, hub=None):
        self.bridge, self.access, self._hub = bridge, access, hub

    def wait_until_the_hub_knows(self):
        self.bridge.flush()
        until(
            lambda: not self._hub or self._hub.value(LAMP) == self.bridge.states["Hall/Lamp"]["state"].lower()
        )

    def switch_by_hand(self, on):
        self.bridge.report("Hall/Lamp", state="ON" if on else "OFF")

    def dim_by_hand(self):
        self.bridge.report("Hall/Lamp", brightness=127)

    def move(self):
        self.bridge.report("Hall/Motion", occupancy=True)

    def lights(self):
        lamp, ceiling = self.bridge.states["Hall/Lamp"], self.bridge.states["Kitchen/Ceiling"]
        return lamp["state"] == "ON", round(lamp["brightness"] / 25.4), ceiling["state"] == "ON"

    def is_locked(self):
        return self.bridge.states["Hall/Lock"]["state"] == "LOCK"

    @contextmanager
    def lamp_lost_and_back_on(self):
        self.bridge.availability("Hall/Lamp", False)
        yield
        self.bridge.states["Hall/Lamp"]["state"] = "ON"
        self.bridge.report("Hall/Lamp")
        self.bridge.availability("Hall/Lamp", True)


class Described:
    def __init__(self, devices):
        self._devices = devices
        self.access = gather(Access(HubKind.THINGS), devices.descriptions)

    def wait_until_the_hub_knows(self):
        """The device is the hub."""

    def switch_by_hand(self, on):
        self._devices.set("hall-lamp", "on", on)

    def dim_by_hand(self):
        self._devices.set("hall-lamp", "brightness", 127)

    def move(self):
        self._devices.set("hall-motion", "motion", True)

    def lights(self):
        get = self._devices.get
        return (
            get("hall-lamp", "on"),
            round(get("hall-lamp", "brightness") / 25.5),
            get("kitchen-ceiling", "on"),
        )

    def is_locked(self):
        return self._devices.get("hall-lock", "locked") == "locked"

    @contextmanager
    def lamp_lost_and_back_on(self):
        self._devices.kill()
        yield
        self._devices.start(lamp_on=True)


@pytest.fixture(params=HubKind)
def world(request, monkeypatch):
    match request.param:
        case HubKind.HOME_ASSISTANT:
            hub = request.getfixturevalue("home_assistant")
            yield Zigbee(hub.bridge, hub.access, hub)
        case HubKind.MQTT:
            url = request.getfixturevalue("broker").url
            yield Zigbee(request.getfixturevalue("bridge"), Access(HubKind.MQTT, url))
        case HubKind.THINGS:
            # However slow the machine, a change must not come before the first reading.
            monkeypatch.setattr("habitude_client.hubs.things.hub._FIRST_ANSWERS", PATIENCE)
            with NodeWot() as devices:
                yield Described(devices)


@pytest.fixture
def service(world, tmp_path):
    with Service(made(tmp_path / "node", world.access)) as started:
        yield started


def ask(service, thing, value, **levels):
    wanted = frozendict({Aspect(name): level for name, level in levels.items()})
    service.call(lambda it: it.send(request_named(it.state, thing, value, clock.now(), levels=wanted)))


def test_it_finds_the_home_and_learns_what_people_do(world, service):
    home, before = service.state.home, service.state.learner().actions
    found = {id: (each.kind, each.controllable, home.room_type(each)) for id, each in home.by_id.items()}
    assert found[LAMP] == ("light", True, "hallway")
    assert found["light.kitchen_ceiling"] == ("light", True, "kitchen")
    assert found["lock.hall_lock"] == ("lock", True, "hallway")
    [motion] = [id for id, described in found.items() if described == ("motion", False, "hallway")]

    world.move()
    service.wait_for(motion, "on")
    world.switch_by_hand(True)
    assert service.wait_for(LAMP, "on").cause in BY_PEOPLE
    world.dim_by_hand()
    assert service.wait_for(f"{LAMP}#brightness", "50").cause in BY_PEOPLE
    world.switch_by_hand(False)
    service.wait_for(LAMP, "off")
    assert service.state.learner().actions == before + 2


def test_a_request_reaches_the_right_thing_and_is_not_learned(world, service):
    before = service.state.learner().actions
    ask(service, LAMP, "on", brightness="30")
    ask(service, "lock.hall_lock", "unlocked")
    until(lambda: world.lights() == (True, 3, False) and not world.is_locked(), world.lights)
    for thing, value in ((LAMP, "on"), (f"{LAMP}#brightness", "30"), ("lock.hall_lock", "unlocked")):
        assert service.wait_for(thing, value).cause is Cause.HABITUDE
    assert service.state.learner().actions == before

    # Home Assistant still gives this the context of our call.
    world.switch_by_hand(False)
    assert service.wait_for(LAMP, "off").cause in BY_PEOPLE
    with pytest.raises(HubError, match=r"cannot be set to 'sideways'\. It takes on or off"):
        ask(service, LAMP, "sideways")


def test_a_return_from_unavailable_is_no_action(world, service):
    before = service.state.learner().actions
    with world.lamp_lost_and_back_on():
        service.wait_for(LAMP, "unavailable")
    service.wait_for(LAMP, "on")
    assert service.state.learner().actions == before


def test_after_a_gap_it_knows_the_present_and_acts_on_nothing_stale(world, tmp_path):
    folder, seen = made(tmp_path / "node", world.access), []

    class Witness:
        def see(self, event):
            seen.append((event.thing, event.value))
            return ()

        def tick(self, now):
            return ()

    async def watch(resident):
        resident.proposers.append(Witness())

    with Service(folder) as service:
        known = len(service.events(LAMP))
    world.switch_by_hand(True)
    world.wait_until_the_hub_knows()
    with Service(folder, watch) as service:
        service.wait_for(LAMP, "on")
        world.switch_by_hand(False)
        service.wait_for(LAMP, "off")
        until(lambda: (LAMP, "off") in seen)
        assert [each.value for each in service.events(LAMP)[known:] if each.value != "unknown"] == [
            "on",
            "off",
        ]
    assert [each for each in seen if each[0] == LAMP] == [(LAMP, "off")]
