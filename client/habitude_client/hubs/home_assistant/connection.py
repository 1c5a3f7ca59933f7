"""An authenticated websocket to Home Assistant: calls with their answers, and subscriptions."""

import asyncio
import itertools
import json
import logging
from collections.abc import AsyncGenerator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from habitude_base.errors import quoted
from habitude_base.files import MIB
from habitude_client.hubs.access import Access
from habitude_client.hubs.home_assistant.address import Address
from habitude_client.hubs.hub import PATIENCE, HubError, Unconfirmed, Unwelcome
from habitude_client.hubs.inbox import Inbox
from habitude_client.hubs.reaching import trusting, unreachable
from habitude_client.hubs.skipping import skip

type Json = dict[str, Any]

_LARGEST_REPLY = 256 * MIB
_SLOWEST_ANSWER = 120
"""Seconds. The recorder of a Raspberry Pi is slow, and a dead connection is found by pings anyway."""

_silent = logging.Logger("websockets", logging.CRITICAL)


class Refused(HubError):
    """Home Assistant is there, and has answered with an error."""


class Connection:
    def __init__(self, socket: ClientConnection, where: str) -> None:
        self._socket, self.where = socket, where
        self._ids = itertools.count(1)
        self._answers: dict[int, Inbox[Json]] = {}
        self._subscriptions: dict[int, Inbox[Json]] = {}

    async def call(self, type: str, **fields: object) -> Any:
        return await self._call(next(self._ids), type, fields)

    async def subscribe(self, inbox: Inbox[Json], type: str, **fields: object) -> int:
        """Subscriptions that share an inbox keep the order in which things happened."""
        self._subscriptions[id := next(self._ids)] = inbox
        try:
            await self._call(id, type, fields)
        except HubError:
            del self._subscriptions[id]
            raise
        return id

    @asynccontextmanager
    async def subscribed(self, type: str, **fields: object) -> AsyncGenerator[Inbox[Json]]:
        """For example `subscribed("subscribe_events", event_type="tag_scanned")`. Use `async for` on it."""
        id = await self.subscribe(inbox := Inbox[Json](), type, **fields)
        try:
            yield inbox
        finally:
            del self._subscriptions[id]
            with suppress(HubError):
                await self._send(next(self._ids), "unsubscribe_events", {"subscription": id})

    async def read(self) -> None:
        try:
            with suppress(ConnectionClosed):
                async for text in self._socket:
                    with skipping_malformed():
                        parsed = json.loads(text)
                        for message in parsed if isinstance(parsed, list) else [parsed]:
                            with skipping_malformed():
                                self._deliver(message)
        finally:
            for inbox in (*self._answers.values(), *self._subscriptions.values()):
                inbox.fail(self._lost())

    def _deliver(self, message: Json) -> None:
        if message["type"] != "event":
            if answer := self._answers.get(message["id"]):
                answer.put(message)
        elif inbox := self._subscriptions.get(message["id"]):
            inbox.put(dict(message["event"]))

    async def _call(self, id: int, type: str, fields: dict[str, object]) -> Any:
        self._answers[id] = Inbox()
        try:
            async with asyncio.timeout(PATIENCE if type == "call_service" else _SLOWEST_ANSWER):
                await self._send(id, type, fields)
                answer, *_ = await self._answers[id].take()
        except TimeoutError:
            raise Unconfirmed(f"{self.where} did not answer {type}.") from None
        finally:
            del self._answers[id]
        if error := answer.get("error"):
            what = "the command" if type == "call_service" else type
            why = str(error.get("message")).removeprefix("Validation error: ")
            raise Refused(f"Home Assistant refused {what}: {quoted(why)}.")
        return answer.get("result")

    async def _send(self, id: int, type: str, fields: dict[str, object]) -> None:
        try:
            await self._socket.send(json.dumps({**fields, "id": id, "type": type}))
        except ConnectionClosed as error:
            raise self._lost() from error

    def _lost(self) -> HubError:
        return Unconfirmed(f"Lost the connection to {self.where}.")


@contextmanager
def skipping_malformed() -> Iterator[None]:
    try:
        yield
    except AttributeError, KeyError, OverflowError, RecursionError, TypeError, ValueError:
        skip("a message from Home Assistant", "it is malformed")


class _Direct(connect):
    def process_redirect(self, exc: Exception) -> Exception | str:
        """The token is for the address that the resident gave, and for no other."""
        return exc


@asynccontextmanager
async def open_connection(access: Access) -> AsyncGenerator[Connection]:
    address = Address.parse(access.url)
    where = f"Home Assistant at {address.origin}"
    try:
        socket = await _Direct(
            address.websocket,
            ssl=trusting(access.authority) if address.secure else None,
            proxy=None,
            compression=None,
            max_size=_LARGEST_REPLY,
            open_timeout=PATIENCE,
            close_timeout=1,
            logger=_silent,
        )
    except InvalidStatus as error:
        raise HubError(f"There is no {where}: it answers with HTTP {error.response.status_code}.") from error
    except (OSError, WebSocketException) as error:
        raise unreachable(where, error) from error
    async with socket:
        await _log_in(socket, where, access.secret)
        connection = Connection(socket, where)
        reading = asyncio.create_task(connection.read())
        try:
            await connection.call("supported_features", features={"coalesce_messages": 1})
            yield connection
        finally:
            reading.cancel()


async def _log_in(socket: ClientConnection, where: str, token: str | None) -> None:
    try:
        async with asyncio.timeout(PATIENCE):
            if json.loads(await socket.recv())["type"] != "auth_required":
                raise ValueError
            await socket.send(json.dumps({"type": "auth", "access_token": token or ""}))
            accepted = json.loads(await socket.recv())["type"] == "auth_ok"
    except (ValueError, KeyError, TypeError) as error:
        raise HubError(f"There is no {where}: something else answers.") from error
    except (TimeoutError, ConnectionClosed) as error:
        raise unreachable(where, error) from error
    if not accepted:
        raise Unwelcome(f"{where} refused the token. Make a long-lived one under Profile, Security.")
