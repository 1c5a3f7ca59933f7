"""The top suggestion, a "do it" button and a pause switch, as entities through MQTT discovery."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator
from contextlib import suppress

from habitude_base.errors import HabitudeError
from habitude_client.acting.guard import is_guarded
from habitude_client.acting.requests import request_named
from habitude_client.deciding.ranking import Suggestion
from habitude_client.home.values import LONGEST_VALUE
from habitude_client.hubs.hub import Broker, Hub, HubError
from habitude_client.service import clock
from habitude_client.service.resident import Resident
from habitude_client.state import pausing

_log = logging.getLogger("habitude")

_REST = 3
"""Seconds between two changes of the suggestion, each of which is a row in Home Assistant's recorder."""
_HEARTBEAT = 60
_BOUNCE = 2_000
"""Milliseconds in which a second press was meant for the suggestion that has just been carried out."""


async def offer_entities(resident: Resident) -> None:
    async def beside(hub: Hub) -> None:
        while isinstance(hub, Broker):
            try:
                await _Device(resident, hub).live()
            except* HubError as errors:
                _log.debug("No entities without MQTT: %s", errors.exceptions[0])
            await asyncio.sleep(_HEARTBEAT)

    resident.link.companions.append(beside)


class _Device:
    def __init__(self, resident: Resident, broker: Broker) -> None:
        self._resident, self._state, self._broker = resident, resident.state, broker
        self._id = f"habitude_{self._state.journal.setting('id')[:8]}"
        self._topic = self._id.replace("_", "/")
        self._published: dict[str, str] = {}
        self._shown: Suggestion | None = None
        self._pressed = 0

    async def live(self) -> None:
        broker = self._broker
        async with (
            broker.messages(f"{self._topic}/+/set") as orders,
            broker.messages("homeassistant/status") as births,
        ):
            try:
                async with asyncio.TaskGroup() as group:
                    group.create_task(self._obey(orders))
                    group.create_task(self._greet(births))
                    group.create_task(self._beat())
                    async for _ in self._resident.changes.follow(_REST):
                        await self._show()
            finally:
                with suppress(HubError, TimeoutError):
                    async with asyncio.timeout(1):
                        await broker.publish(f"{self._topic}/availability", "offline", retain=True)

    def _described(self) -> dict[str, object]:
        topic = self._topic
        suggestion: dict[str, object] = {
            "state_topic": f"{topic}/suggestion",
            "value_template": "{{ value_json.text }}",
            "json_attributes_topic": f"{topic}/suggestion",
            # A process that is killed cannot say that it is offline.
            "expire_after": 3 * _HEARTBEAT,
        }
        parts: list[tuple[str, str, str, dict[str, object]]] = [
            ("sensor", "suggestion", "lightbulb-auto", suggestion),
            ("button", "do_it", "gesture-tap", {"command_topic": f"{topic}/do_it/set"}),
            (
                "switch",
                "pause",
                "pause",
                {"state_topic": f"{topic}/pause", "command_topic": f"{topic}/pause/set"},
            ),
        ]
        return {
            "device": {"identifiers": [self._id], "name": "habitude"},
            "origin": {"name": "habitude"},
            "availability_topic": f"{topic}/availability",
            "components": {
                name: {
                    "platform": platform,
                    "unique_id": f"{self._id}_{name}",
                    "name": name.replace("_", " ").capitalize(),
                    "icon": f"mdi:{icon}",
                    **settings,
                }
                for platform, name, icon, settings in parts
            },
        }

    async def _show(self) -> None:
        is_ready = await self._resident.learning.is_ready()
        best = next(iter(await self._resident.suggest(most=1)), None) if is_ready else None
        if not (best and self._shown and (best.thing, best.value) == (self._shown.thing, self._shown.value)):
            self._shown = best
        paused = "ON" if pausing.is_paused(self._state, clock.now()) else "OFF"
        wanted = {
            f"{self._topic}/availability": "online",
            f"{self._topic}/pause": paused,
            f"{self._topic}/suggestion": self._suggestion(),
            f"homeassistant/device/{self._id}/config": json.dumps(self._described()),
        }
        for topic, payload in wanted.items():
            if self._published.get(topic) != payload:
                self._published[topic] = payload
                await self._broker.publish(topic, payload, retain=True)

    def _suggestion(self) -> str:
        if (shown := self._shown) is None:
            is_learning = self._resident.learning.progress is not None
            return json.dumps({"text": "Learning from history" if is_learning else "Nothing"})
        thing = self._state.home.thing(shown.thing)
        told = {"text": f"{thing.label}: {shown.value}"[:LONGEST_VALUE], "thing": thing.address()}
        told |= {"value": shown.value, "reason": shown.reason}
        return json.dumps(
            told
            | {"probability": round(shown.probability, 2), "guarded": is_guarded(self._state.home, thing)}
        )

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(_HEARTBEAT)
            self._published.pop(f"{self._topic}/suggestion", None)
            self._shown = None
            await self._show()

    async def _greet(self, births: AsyncIterator[tuple[str, str]]) -> None:
        """A broker that was restarted may have lost what was retained."""
        async for _ in births:
            self._published.clear()
            await self._show()

    async def _obey(self, orders: AsyncIterator[tuple[str, str]]) -> None:
        async for topic, payload in orders:
            try:
                match topic.split("/")[-2], payload:
                    case "pause", "ON":
                        pausing.pause(self._state, clock.now())
                    case "pause", "OFF" if pausing.is_paused(self._state, clock.now()):
                        pausing.resume(self._state, clock.now())
                    case "do_it", _:
                        await self._do_it()
            except HabitudeError as error:
                _log.warning("%s", error)
            self._resident.changes.announce()
            await self._show()

    async def _do_it(self) -> None:
        """What is shown, and nothing else. It may have changed under the finger, so never a guarded thing."""
        shown, now, home = self._shown, clock.now(), self._state.home
        if shown is None or abs(now - self._pressed) < _BOUNCE:
            return
        if is_guarded(home, thing := home.thing(shown.thing)):
            raise HabitudeError(f'"Do it" does not operate {thing.label}, which is guarded.')
        self._pressed = now
        await self._resident.send(
            request_named(self._state, shown.thing, shown.value, now, levels=shown.levels)
        )
