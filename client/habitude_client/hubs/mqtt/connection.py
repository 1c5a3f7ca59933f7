"""A connection to a broker, whose faults are one line each."""

import asyncio
import logging
import socket
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from urllib.parse import unquote

import aiomqtt

from habitude_base.errors import quoted
from habitude_client.hubs.access import Access
from habitude_client.hubs.hub import PATIENCE, HubError, Unconfirmed
from habitude_client.hubs.inbox import Inbox
from habitude_client.hubs.reaching import parse_address, trusting, unreachable

SCHEMES = ("mqtt", "mqtts")
_PORTS = {"mqtt": 1883, "mqtts": 8883}
_BAD_LOGIN = (4, 5, 134, 135)
"""The codes of MQTT 3.1.1, and the same two as paho translates them to MQTT 5."""

_silent = logging.Logger("mqtt", logging.CRITICAL)


class Connection:
    def __init__(self, client: aiomqtt.Client, where: str, base: str) -> None:
        self._client, self.where = client, where
        self.base = base
        """zigbee2mqtt's base topic."""
        self._inboxes: dict[Inbox[aiomqtt.Message], Callable[[aiomqtt.Message], bool]] = {}

    async def publish(self, topic: str, payload: str, *, retain: bool = False) -> None:
        with self._explained():
            await self._client.publish(topic, payload, qos=1, retain=retain)

    async def subscribe(self, *topics: str) -> None:
        with self._explained():
            for topic in topics:
                await self._client.subscribe(topic)

    @contextmanager
    def inbox(self, wants: Callable[[aiomqtt.Message], bool]) -> Iterator[Inbox[aiomqtt.Message]]:
        self._inboxes[inbox := Inbox[aiomqtt.Message]()] = wants
        try:
            yield inbox
        finally:
            del self._inboxes[inbox]

    async def read(self) -> None:
        try:
            async for message in self._client.messages:
                for inbox, wants in self._inboxes.items():
                    if wants(message):
                        inbox.put(message)
        except aiomqtt.MqttError:
            for inbox in self._inboxes:
                inbox.fail(self._lost())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except aiomqtt.MqttError as error:
            raise self._lost() from error
        except ValueError as error:
            raise HubError(f"That is no MQTT topic: {error}") from error

    def _lost(self) -> HubError:
        return Unconfirmed(f"Lost the connection to {self.where}.")


@asynccontextmanager
async def open_connection(access: Access) -> AsyncGenerator[Connection]:
    address = parse_address(access.url, SCHEMES)
    port = address.port or _PORTS[address.scheme]
    where = f"the broker at {address.scheme}://{address.hostname}:{port}"
    client = aiomqtt.Client(
        str(address.hostname),
        port,
        username=access.user,
        password=access.secret,
        tls_context=trusting(access.authority) if address.scheme == "mqtts" else None,
        timeout=PATIENCE,
        keepalive=2 * PATIENCE,
        socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        logger=_silent,
    )
    stack = AsyncExitStack()
    try:
        await stack.enter_async_context(client)
    except aiomqtt.MqttError as error:
        if isinstance(error, aiomqtt.MqttCodeError) and getattr(error.rc, "value", error.rc) in _BAD_LOGIN:
            whose = f"the password of {quoted(access.user)}" if access.user else "a login without --user"
            raise HubError(f"T{where[1:]} refused {whose}.") from error
        raise unreachable(where, error) from error
    connection = Connection(client, where, unquote(address.path).strip("/") or "zigbee2mqtt")
    reading = asyncio.create_task(connection.read())
    try:
        yield connection
    finally:
        reading.cancel()
        with suppress(aiomqtt.MqttError):
            await stack.aclose()
