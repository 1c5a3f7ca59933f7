"""Described devices as a hub. They keep no history, and do not say who changed them."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from habitude_base.errors import quoted
from habitude_client.home.aspects import Aspect
from habitude_client.home.model import Home
from habitude_client.hubs.access import Access
from habitude_client.hubs.assembling import assemble
from habitude_client.hubs.hub import HubError, Report, User, send_in_steps
from habitude_client.hubs.inbox import Inbox
from habitude_client.hubs.skipping import skip
from habitude_client.hubs.things.connection import Connection, open_connection
from habitude_client.hubs.things.description import Description, Form
from habitude_client.hubs.things.discovery import find_points
from habitude_client.hubs.things.points import Point, Slot

_log = logging.getLogger("habitude")

_POLL_SECONDS = 2
_CHECK_SECONDS = 30
"""Between readings of a property that is observed, which only show that the device is still there."""
_BREATH_SECONDS = 0.1
_FIRST_ANSWERS = 3
_UNREAD = sentinel("_UNREAD")


@dataclass
class _Property:
    """One that one or more things stand in."""

    points: list[Point] = field(default_factory=list)
    value: object = _UNREAD
    observations: int = 0
    doubted: asyncio.Event = field(default_factory=asyncio.Event)
    """Set to have it read again soon."""
    tried: asyncio.Event = field(default_factory=asyncio.Event)


class Things:
    users: Mapping[str, User] = frozendict()

    def __init__(self, connection: Connection, access: Access) -> None:
        self._connection, self._access = connection, access
        self._inbox: Inbox[Report] = Inbox()
        self._properties: dict[tuple[Form | None, Form | None], _Property] = {}
        self._told: dict[str, tuple[str, Mapping[Aspect, str]]] = {}
        self._problems: dict[str, str] = {}
        """By host."""

    async def discover(self) -> Home:
        points = find_points(
            each
            for found in self._access.descriptions
            for each in Description.parse(*found, self._access.url)
        )
        home = assemble("Home", (point.thing for point in points.values()), self._access.rooms)
        self._points = {id: points[id] for id in home.by_id}
        for point in self._points.values():
            for slot in (point.slot, *point.levels.values()):
                self._property(slot).points.append(point)
        return home

    async def history(self, since: int | None) -> AsyncGenerator[list[Report]]:
        yield []

    async def follow(self) -> AsyncGenerator[list[Report] | Home]:
        tasks, firsts = [], []
        for (read, observe), watched in self._properties.items():
            if read:
                tasks.append(asyncio.create_task(self._poll(read, watched, observed=bool(observe))))
                firsts.append(watched.tried)
            if observe:
                tasks.append(asyncio.create_task(self._observe(observe, watched)))
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_FIRST_ANSWERS):
                    for first in firsts:
                        await first.wait()
            yield self._inbox.drain()
            while True:
                yield await self._inbox.take()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def send(self, address: str, value: str, levels: Mapping[Aspect, str]) -> None:
        if (point := self._points.get(address)) is None:
            raise HubError(f"No description has a thing {quoted(address)}.")
        await send_in_steps(point.requests(value, levels), lambda each: self._connection.request(*each))
        for slot in (point.slot, *point.levels.values()):
            self._property(slot).doubted.set()

    def _property(self, slot: Slot) -> _Property:
        return self._properties.setdefault((slot.read, slot.observe), _Property())

    async def _poll(self, form: Form, watched: _Property, *, observed: bool) -> None:
        while True:
            watched.doubted.clear()
            observations = watched.observations
            try:
                answer = await self._connection.request(form)
                self._problems.pop(urlsplit(form.url).netloc, None)
                # An observation that came meanwhile may be newer than this answer.
                if observations == watched.observations:
                    self._hear(form, watched, answer)
            except HubError as error:
                self._lose(form, watched, error)
            watched.tried.set()
            with suppress(TimeoutError):
                resting = observed and watched.value is not _UNREAD
                async with asyncio.timeout(_CHECK_SECONDS if resting else _POLL_SECONDS):
                    await watched.doubted.wait()
            await asyncio.sleep(_BREATH_SECONDS)

    async def _observe(self, form: Form, watched: _Property) -> None:
        while True:
            before, began = watched.observations, time.monotonic()
            try:
                async with aclosing(self._connection.observe(form)) as observations:
                    # A change between two requests is told to nobody, so a reading follows each.
                    watched.doubted.set()
                    async for answer in observations:
                        watched.observations += 1
                        self._hear(form, watched, answer)
            except HubError:
                watched.doubted.set()
            # Some devices answer a long poll at once, and would be asked without end.
            least = _POLL_SECONDS if watched.observations == before else _BREATH_SECONDS
            await asyncio.sleep(began + least - time.monotonic())

    def _hear(self, form: Form, watched: _Property, answer: bytes) -> None:
        try:
            value = json.loads(answer)
        except ValueError, RecursionError:
            skip(f"an answer from {quoted(form.url)}", "it is not JSON")
            return
        first, watched.value = watched.value is _UNREAD, value
        self._tell(watched, restated=first)

    def _lose(self, form: Form, watched: _Property, error: HubError) -> None:
        if self._problems.get(host := urlsplit(form.url).netloc) != str(error):
            self._problems[host] = str(error)
            _log.warning("%s Trying again.", error)
        watched.value = _UNREAD
        self._tell(watched, restated=True)

    def _tell(self, watched: _Property, *, restated: bool) -> None:
        for point in watched.points:
            said = self._property(point.slot).value
            if said is _UNREAD and self._property(point.slot) is not watched:
                continue
            value = "unavailable" if said is _UNREAD else point.value(point.slot.within(said))
            found = ((scale, slot.within(self._property(slot).value)) for scale, slot in point.levels.items())
            levels = {scale.aspect: level for scale, raw in found if (level := scale.ours(raw))}
            if self._told.get(point.thing.id) != (value, levels):
                self._told[point.thing.id] = value, levels
                self._inbox.put(
                    Report(time.time_ns() // 1_000_000, point.thing.id, value, levels, restated=restated)
                )


@asynccontextmanager
async def connect(access: Access) -> AsyncGenerator[Things]:
    async with open_connection(access) as connection:
        yield Things(connection, access)
