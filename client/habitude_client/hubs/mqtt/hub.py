"""zigbee2mqtt as a hub. It keeps no history, so what changed in a gap is found out, not replayed."""

import asyncio
import json
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiomqtt import Message

from habitude_base.errors import quoted
from habitude_base.files import MIB
from habitude_client.home.aspects import Aspect
from habitude_client.home.model import Home
from habitude_client.hubs.access import Access
from habitude_client.hubs.assembling import assemble
from habitude_client.hubs.hub import PATIENCE, HubError, Report, User
from habitude_client.hubs.inbox import Inbox
from habitude_client.hubs.mqtt.causes import Causes
from habitude_client.hubs.mqtt.connection import Connection, open_connection
from habitude_client.hubs.mqtt.discovery import find_points
from habitude_client.hubs.mqtt.points import Point
from habitude_client.hubs.skipping import skip
from habitude_protos.vocabulary import Kind

_LARGEST = 16 * MIB
_ASKING_PAUSE = 0.05
"""Seconds between two requests for a device's state. A Zigbee network carries little."""
_FIRST_ANSWERS = 2
"""Seconds to wait for them before going on without."""
_NEVER_STALE = frozenset({Kind.BUTTON, Kind.MOTION})


class Zigbee2Mqtt:
    users: Mapping[str, User] = frozendict()

    def __init__(self, connection: Connection, inbox: Inbox[Message], rooms: list[str]) -> None:
        self._connection, self._inbox, self._rooms = connection, inbox, rooms
        self._base = f"{connection.base}/"
        self._listed: dict[str, list[Any]] = {}
        self._told: dict[str, tuple[str, Mapping[Aspect, str]]] = {}
        """How each thing last stood, unless it has been out of sight since."""
        self._offline: set[str] = set()
        """What is said of these is cached or optimistic. They are asked again on their return."""
        self._to_ask: Inbox[Point] = Inbox()
        self._rearrange()

    async def discover(self) -> Home:
        await self._connection.subscribe(*(f"{self._base}bridge/{x}" for x in ("state", "groups", "devices")))
        try:
            async with asyncio.timeout(PATIENCE / 2):
                while "devices" not in self._listed:
                    self._hear_all(await self._inbox.take())
        except TimeoutError:
            raise HubError(
                f"Nothing is at {quoted(f'{self._base}bridge/devices')} on {self._connection.where}. If "
                "zigbee2mqtt has another base topic, end the address with it: mqtt://HOST/TOPIC."
            ) from None
        return self._home

    async def history(self, since: int | None) -> AsyncGenerator[list[Report]]:
        yield []

    async def follow(self) -> AsyncGenerator[list[Report] | Home]:
        await self._connection.subscribe(f"{self._base}#")
        asking, home, reports = asyncio.create_task(self._ask()), self._home, []
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_FIRST_ANSWERS):
                    awaited = {id for id, point in self._points.items() if _is_asked(point)}
                    while not awaited <= self._told.keys():
                        reports += self._hear_all(await self._inbox.take())
            yield reports
            while True:
                reports = self._hear_all(await self._inbox.take())
                if home != (home := self._home):
                    yield home
                yield reports
        finally:
            asking.cancel()

    async def send(self, address: str, value: str, levels: Mapping[Aspect, str]) -> None:
        if (point := self._points.get(address)) is None:
            raise HubError(f"zigbee2mqtt has no thing {quoted(address)}.")
        await self.publish(f"{self._base}{point.topic}/set", json.dumps(point.command(value, levels)))

    async def publish(self, topic: str, payload: str, *, retain: bool = False) -> None:
        await self._connection.publish(topic, payload, retain=retain)

    @asynccontextmanager
    async def messages(self, topic: str) -> AsyncGenerator[AsyncIterator[tuple[str, str]]]:
        start = topic.partition("/")[0]

        def is_wanted(message: Message) -> bool:
            # Matching is slow, and every message of every device comes by.
            return (
                message.topic.value.startswith(start) and not message.retain and message.topic.matches(topic)
            )

        with self._connection.inbox(is_wanted) as inbox:
            await self._connection.subscribe(topic)
            yield ((each.topic.value, each.payload.decode(errors="replace")) async for each in inbox)

    async def _ask(self) -> None:
        with suppress(HubError):
            async for point in self._to_ask:
                if point.thing.id not in self._told:
                    await self.publish(f"{self._base}{point.topic}/get", json.dumps({point.field: ""}))
                    await asyncio.sleep(_ASKING_PAUSE)

    def _hear_all(self, messages: list[Message]) -> list[Report]:
        reports: list[Report] = []
        for message in messages:
            try:
                reports += self._hear(message, time.time_ns() // 1_000_000)
            except ValueError, RecursionError:
                skip(f"a message on {quoted(message.topic.value)}", "it is not what zigbee2mqtt sends")
        return reports

    def _hear(self, message: Message, at: int) -> Iterator[Report]:
        topic = message.topic.value.removeprefix(self._base)
        device, _, last = topic.rpartition("/")
        if not message.payload:
            return
        if device == "bridge":
            self._hear_bridge(last, message)
        elif points := self._by_topic.get(topic):
            payload = _parsed(message, dict)
            yield from filter(None, (self._report(point, payload, at, message.retain) for point in points))
        elif last == "availability":
            yield from self._hear_availability(self._by_topic.get(device, []), message, at)
        elif "/set" in topic and not message.retain:
            self._hear_command(topic, message, at)

    def _hear_availability(self, points: list[Point], message: Message, at: int) -> Iterator[Report]:
        asked = [point for point in points if _is_asked(point)]
        if b"offline" not in message.payload:
            self._offline -= {point.thing.id for point in asked}
            self._to_ask.put(*asked)
            return
        # One that is retained may date from before availability was switched off.
        if not message.retain:
            self._offline |= {point.thing.id for point in asked}
        self._lose_sight(points)
        yield from (Report(at, point.thing.id, "unavailable") for point in points)

    def _hear_bridge(self, what: str, message: Message) -> None:
        if what == "state" and b"offline" in message.payload:
            raise HubError("zigbee2mqtt is offline.")
        if what in ("devices", "groups") and (listed := _parsed(message, list)) != self._listed.get(what):
            self._listed[what] = listed
            self._rearrange()
        elif what == "event":
            match _parsed(message, dict):
                case {"type": "device_announce", "data": {"friendly_name": str(name)}}:
                    # It has its power back, and a bulb then comes on by itself.
                    self._lose_sight(points := self._by_topic.get(name, []))
                    self._to_ask.put(*filter(_is_asked, points))

    def _hear_command(self, topic: str, message: Message, at: int) -> None:
        """It may come as NAME/set, NAME/set/FIELD or NAME/ENDPOINT/set, in JSON or as a bare word."""
        device, _, field = topic.rpartition("/set")
        word = message.payload[:100].decode(errors="replace")
        payload = _parsed(message, dict) if word.startswith("{") else {field[1:] or "state": word}
        endpoint = ""
        if device not in self._by_name:
            device, _, endpoint = device.rpartition("/")
        for point in self._by_name.get(device, ()):
            self._causes.commanded(point, point.as_reported(payload, endpoint), at)

    def _report(self, point: Point, payload: dict[str, Any], at: int, retained: bool) -> Report | None:
        id, kind, value = point.thing.id, point.thing.kind, point.value(payload)
        if value is None or id in self._offline or (retained and kind is Kind.BUTTON):
            return None
        before, self._told[id] = self._told.get(id), (value, levels := point.levels_in(payload))
        if retained or (before is None and kind not in _NEVER_STALE):
            return Report(at, id, value, levels, restated=True)
        if before == self._told[id] and kind is not Kind.BUTTON and (point.words or point.thing.controllable):
            return None
        return self._causes.explain(point, Report(at, id, value, levels))

    def _lose_sight(self, points: list[Point]) -> None:
        for point in points:
            self._told.pop(point.thing.id, None)

    def _rearrange(self) -> None:
        points = find_points(self._listed.get("devices", []), self._listed.get("groups", []))
        self._home = assemble("Home", (point.thing for point in points.values()), self._rooms)
        self._points = {id: point for id, point in points.items() if id in self._home.by_id}
        self._by_topic: dict[str, list[Point]] = {}
        by_alias: dict[str, list[Point]] = {}
        for point in self._points.values():
            self._by_topic.setdefault(point.topic, []).append(point)
            by_alias.setdefault(point.alias, []).append(point)
        self._by_name = by_alias | self._by_topic
        self._told = {id: told for id, told in self._told.items() if id in self._points}
        self._causes = Causes(self._home)
        self._to_ask.drain()
        self._to_ask.put(*filter(_is_asked, self._points.values()))


def _is_asked(point: Point) -> bool:
    return point.can_be_asked and point.thing.controllable


def _parsed[T](message: Message, shape: type[T]) -> T:
    if len(message.payload) <= _LARGEST and isinstance(parsed := json.loads(message.payload), shape):
        return parsed
    raise ValueError(message.topic)


@asynccontextmanager
async def connect(access: Access) -> AsyncGenerator[Zigbee2Mqtt]:
    async with open_connection(access) as connection:
        with connection.inbox(lambda each: each.topic.value.startswith(f"{connection.base}/")) as inbox:
            yield Zigbee2Mqtt(connection, inbox, access.rooms)
