"""What a real Home Assistant cannot be made to do here: hold thousands of entities, and talk nonsense."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from benchmarks.made_up import made_up_home
from benchmarks.stand_in import StandIn
from habitude_base.errors import HabitudeError
from habitude_client.home.model import Thing
from habitude_client.hubs.assembling import assemble
from habitude_client.service import doing
from habitude_client.service.adopting import adopt
from habitude_client.service.resident import Resident
from habitude_client.state.folder import State
from habitude_protos.vocabulary import Kind
from tests.servers import eventually

LAMP = "light.number_0"


@asynccontextmanager
async def following(hub, folder):
    async def is_live():
        return resident.link.hub

    async with hub.serving() as access:
        await adopt(folder, access, update=False)
        with State.open(folder) as state:
            living = asyncio.create_task((resident := Resident(state)).live())
            await eventually(is_live)
            yield resident
            living.cancel()
            await asyncio.wait([living])


async def actions(resident, count):
    async def have_come():
        return resident.state.learner().actions == count

    await eventually(have_come)


def test_a_home_of_thousands_is_followed_and_a_burst_is_kept_whole(tmp_path):
    hub = StandIn(made_up_home(3000))
    sensors = [id for id in hub.states if id.startswith("binary_sensor.")]

    async def story():
        async with following(hub, tmp_path) as resident:
            await hub.change([*((id, "on", False) for id in sensors), (LAMP, "on", False)])
            await actions(resident, 1)
            assert len(resident.state.home.things) == 3000
            on = [each.thing for each in resident.state.journal.events() if each.value == "on"]
            assert on == [*sensors, LAMP]

    asyncio.run(story())


def test_a_home_past_the_limit_is_told_to_take_some_areas():
    lights = [Thing(f"light.number_{n}", Kind.LIGHT, f"Floor {n % 2}", True) for n in range(5001)]
    with pytest.raises(HabitudeError, match=r"can have 5,000 controllable .* --area NAME"):
        assemble("Tower", lights)
    assert len(assemble("Tower", lights, only=["floor 1"]).things) == 2500


def test_malformed_messages_are_reported_and_skipped(tmp_path, caplog):
    hub = StandIn(made_up_home(60))
    changes = [3, {"+": 3}, {"+": {"c": [1]}}, {"+": {"c": {"odd": 1}}}, {"+": {"a": None}}]
    changes += [{"+": {"lc": each}} for each in ("soon", float("inf"), float("nan"))]
    changes += [{"+": {"a": {"brightness": each}}} for each in ([], "NaN", 1e308)]

    async def story():
        async with following(hub, tmp_path) as resident:
            for text in ("{", "3", "[null]", b"\xff", "[" * 100_000, '{"type": "event", "id": []}'):
                await hub.say(text)
            await hub.tell(None, 3, "text", {"c": 3}, {"a": [1]}, {"event_type": "call_service"})
            await hub.tell(*({"c": {"light.number_1": each}} for each in changes))
            await hub.change([(LAMP, "on", False)])
            await actions(resident, 1)

    asyncio.run(story())
    assert "Skipped a message from Home Assistant: it is malformed." in caplog.text
    assert "Trying again" not in caplog.text


def test_the_service_goes_on_while_another_process_holds_the_journal(tmp_path):
    hub = StandIn(made_up_home(60))

    async def story():
        async def has_heard():
            return resident.link.hub._entities[LAMP].state == "on"

        async with following(hub, tmp_path) as resident:
            with State.open(tmp_path) as other, other.journal.database.writing():
                await hub.change([(LAMP, "on", False)])
                await eventually(has_heard)
                assert await resident.suggest()
            await actions(resident, 1)

    asyncio.run(story())


def test_do_shows_its_progress_when_the_hub_brings_a_change_to_relearn_for(tmp_path, monkeypatch):
    monkeypatch.setattr(doing, "PAGE", 10)
    hub, stages = StandIn(made_up_home(60)), []

    async def story():
        async with hub.serving() as access:
            await adopt(tmp_path, access, update=False)
            del hub.states[LAMP]
            with State.open(tmp_path) as state:
                await doing.carry_out(state, lambda: None, lambda stage, _: stages.append(stage), ranks=True)

    asyncio.run(story())
    assert stages.count("Learning from history") >= 5
