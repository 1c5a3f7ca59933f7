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


type _Inboxes = dict[Inbox[aiomqtt.Message], Callable[[aiomqtt.Message], bool]]


class Connection:
    def __init__(self, client: aiomqtt.Client, inboxes: _Inboxes, where: str, base: str) -> None:
        self._client, self._inboxes, self.where = client, inboxes, where
        self.base = base
        """zigbee2mqtt's base topic."""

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

    async def watch(self) -> None:
        """No message comes this way, so it waits until the connection is lost."""
        try:
            await anext(self._client.messages)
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


def _delivering(inboxes: _Inboxes) -> type[asyncio.Queue[aiomqtt.Message]]:
    """aiomqtt's own queue takes a task, and three turns of the loop, for each message."""

    class Delivering(asyncio.Queue[aiomqtt.Message]):
        def put_nowait(self, item: aiomqtt.Message) -> None:
            for inbox, wants in inboxes.items():
                if wants(item):
                    inbox.put(item)

    return Delivering


@asynccontextmanager
async def open_connection(access: Access) -> AsyncGenerator[Connection]:
    address = parse_address(access.url, SCHEMES)
    port = address.port or _PORTS[address.scheme]
    where = f"the broker at {address.scheme}://{address.hostname}:{port}"
    inboxes: _Inboxes = {}
    client = aiomqtt.Client(
        str(address.hostname),
        port,
        username=access.user,
        password=access.secret,
        tls_context=trusting(access.authority) if address.scheme == "mqtts" else None,
        timeout=PATIENCE,
        keepalive=2 * PATIENCE,
        socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        queue_type=_delivering(inboxes),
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
    connection = Connection(client, inboxes, where, unquote(address.path).strip("/") or "zigbee2mqtt")
    watching = asyncio.create_task(connection.watch())
    try:
        yield connection
    finally:
        watching.cancel()
        with suppress(aiomqtt.MqttError):
            await stack.aclose()
