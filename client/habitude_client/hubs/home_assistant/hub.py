"""Home Assistant as a hub."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager
from datetime import datetime

from habitude_base.errors import quoted
from habitude_client.acting.proposal import same_value
from habitude_client.home.aspects import Aspect
from habitude_client.home.model import Home
from habitude_client.hubs.access import Access
from habitude_client.hubs.home_assistant.causes import Causes
from habitude_client.hubs.home_assistant.commands import Call, calls_for
from habitude_client.hubs.home_assistant.connection import (
    Connection,
    Json,
    open_connection,
    skipping_malformed,
)
from habitude_client.hubs.home_assistant.discovery import find_home
from habitude_client.hubs.home_assistant.entities import (
    MOMENTARY,
    Context,
    Entity,
    apply,
    domain_of,
    milliseconds,
    value_of,
)
from habitude_client.hubs.home_assistant.history import read_history
from habitude_client.hubs.hub import HubError, Report, User, send_in_steps
from habitude_client.hubs.inbox import Inbox

_REARRANGEMENTS = (
    *(f"{registry}_registry_updated" for registry in ("area", "device", "entity")),
    *(f"user_{what}" for what in ("added", "updated", "removed")),
    "core_config_updated",
)
_SETTLING = 1
"""Seconds. Adding an integration changes the registries hundreds of times."""
_SETTLED = "settled"


class HomeAssistant:
    def __init__(self, connection: Connection, rooms: list[str]) -> None:
        self.connection, self._rooms = connection, rooms
        self.users: dict[str, User] = {}
        self._inbox: Inbox[Json] = Inbox()
        self._entities: dict[str, Entity] = {}
        self._unread: list[Json] = []
        self._settling: asyncio.TimerHandle | None = None

    async def discover(self) -> Home:
        if not (user := await self.connection.call("auth/current_user"))["is_admin"]:
            raise HubError(
                f"The token is of {quoted(user['name'])}, who is no administrator. "
                "Only an administrator's can tell people from automations."
            )
        for event in ("automation_triggered", "call_service", *_REARRANGEMENTS):
            await self.connection.subscribe(self._inbox, "subscribe_events", event_type=event)
        await self.connection.subscribe(self._inbox, "subscribe_entities")
        while not (everything := next((each for each in self._unread if "a" in each), None)):
            self._unread += await self._inbox.take()
        self._unread.remove(everything)
        list(apply(self._entities, everything))
        self._home = await self._find_home()
        self._causes = Causes(self._home, self.users)
        for id in self._home.by_id:
            self._causes.stands(self._entities[id])
        return self._home

    def history(self, since: int | None) -> AsyncGenerator[list[Report]]:
        until = {id: entity.at for id, entity in self._entities.items()}
        return read_history(self.connection, self._home, self.users, since, until)

    async def follow(self) -> AsyncGenerator[list[Report] | Home]:
        yield self._standing()
        messages, self._unread = self._unread, []
        while True:
            yield self._hear_all(messages)
            if any(_SETTLED in each for each in messages) and (home := await self._find_home()) != self._home:
                self._home = home
                self._causes.rearrange(home)
                yield home
                yield self._standing()
            messages = await self._inbox.take()

    async def send(self, address: str, value: str, levels: Mapping[Aspect, str]) -> None:
        # Home Assistant takes a call to such an entity without a word, and does nothing.
        if (entity := self._entities.get(address)) is None or entity.state == "unavailable":
            raise HubError(f"{quoted(address)} is unavailable.")

        async def operate(call: Call) -> None:
            self._causes.own.add(address)
            try:
                await self.call(call.domain, call.service, call.data | {"entity_id": address})
            except HubError:
                self._causes.own.discard(address)
                raise

        await send_in_steps(calls_for(address, value, levels, entity.attributes), operate)

    async def call(self, domain: str, service: str, data: Json) -> None:
        await self.connection.call("call_service", domain=domain, service=service, service_data=data)

    async def publish(self, topic: str, payload: str, *, retain: bool = False) -> None:
        """Through Home Assistant's own connection to its broker, so that we need no password for that."""
        await self.call("mqtt", "publish", {"topic": topic, "payload": payload, "retain": retain})

    @asynccontextmanager
    async def messages(self, topic: str) -> AsyncGenerator[AsyncIterator[tuple[str, str]]]:
        async with self.connection.subscribed("mqtt/subscribe", topic=topic) as inbox:
            yield ((each["topic"], each["payload"]) async for each in inbox if not each["retain"])

    async def _find_home(self) -> Home:
        listed = await self.connection.call("config/auth/list")
        self.users.clear()
        for user in listed:
            administrator = user["is_owner"] or "system-admin" in user["group_ids"]
            self.users[user["id"]] = User(user["name"] or user["id"], administrator, user["system_generated"])
        return await find_home(self.connection, self._entities, self._rooms)

    def _standing(self) -> list[Report]:
        entities = [entity for id, entity in self._entities.items() if id in self._home.by_id]
        return [_restated(entity) for entity in sorted(entities, key=lambda entity: entity.at)]

    def _hear_all(self, messages: list[Json]) -> list[Report]:
        reports: list[Report] = []
        for message in messages:
            with skipping_malformed():
                if "event_type" in message:
                    self._hear_event(message)
                else:
                    reports += self._hear_changes(message)
        return reports

    def _hear_event(self, event: Json) -> None:
        data, context = event["data"], Context(*map(event["context"].get, Context._fields))
        match event["event_type"]:
            case "automation_triggered":
                self._causes.triggered(context, data["name"], data.get("source"))
            case "call_service":
                at = milliseconds(datetime.fromisoformat(event["time_fired"]).timestamp())
                self._causes.called(context, data["domain"], data["service"], data["service_data"] or {}, at)
            case _:
                self._look_again_soon()

    def _hear_changes(self, message: Json) -> Iterator[Report]:
        for entity, before in apply(self._entities, message):
            id, thing = entity.id, self._home.by_id.get(entity.id)
            if before is None:
                self._look_again_soon()
            if thing is None or (before == entity.state and domain_of(id) in MOMENTARY):
                continue
            if before is None:
                yield _restated(entity)
                continue
            report = Report(entity.at, id, value_of(id, entity.state, entity.at), entity.levels())
            if thing.controllable:
                changed = domain_of(id) in MOMENTARY or not same_value(before, report.value)
                report = self._causes.explain(report, entity.context, value_changed=changed)
            yield report

    def _look_again_soon(self) -> None:
        if self._settling:
            self._settling.cancel()
        self._settling = asyncio.get_running_loop().call_later(_SETTLING, self._inbox.put, {_SETTLED: True})


def _restated(entity: Entity) -> Report:
    return Report(entity.at, entity.id, value_of(entity.id, entity.state, 0), entity.levels(), restated=True)


@asynccontextmanager
async def connect(access: Access) -> AsyncGenerator[HomeAssistant]:
    async with open_connection(access) as connection:
        yield HomeAssistant(connection, access.rooms)
