"""HTTP to the devices. The login goes to the origin that the resident chose, whatever a description says."""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import asynccontextmanager
from urllib.parse import quote

import httpx

from habitude_base.files import MIB
from habitude_client.hubs.access import Access
from habitude_client.hubs.hub import PATIENCE, HubError, Unconfirmed
from habitude_client.hubs.reaching import parse_address, trusting, unreachable
from habitude_client.hubs.things.description import Form, Key, is_url
from habitude_client.hubs.things.points import NO_INPUT

LARGEST = 16 * MIB
_CONNECT_SECONDS = PATIENCE / 2
"""It runs out first, so that a device that was never reached is known to have done nothing."""
_QUIET_SECONDS = 300
"""An observation that has been silent so long is made again, in case the device has forgotten it."""


class Connection:
    def __init__(self, client: httpx.AsyncClient, access: Access) -> None:
        self._client, self._access = client, access

    async def request(self, form: Form, body: object = NO_INPUT) -> bytes:
        try:
            async with asyncio.timeout(PATIENCE), self._open(form, body) as response:
                return b"".join([chunk async for chunk in _limited(response, form)])
        except TimeoutError as error:
            raise Unconfirmed(f"{origin_of(form.url)} did not answer.") from error

    async def observe(self, form: Form) -> AsyncGenerator[bytes]:
        """What one request brings: an answer to a long poll, or a stream of events."""
        async with self._open(form, NO_INPUT) as response:
            text = b""
            async for chunk in _limited(response, form):
                text += chunk.replace(b"\r", b"")
                if form.streams:
                    *events, text = text.split(b"\n\n")
                    for event in events:
                        if data := [line[5:] for line in event.split(b"\n") if line.startswith(b"data:")]:
                            yield b"\n".join(data)
            if text.strip() and not form.streams:
                yield text

    @asynccontextmanager
    async def _open(self, form: Form, body: object) -> AsyncGenerator[httpx.Response]:
        if not is_url(form.url):
            raise HubError(
                "A description has no `base`. Give its URL to `init --things`, or add --origin URL."
            )
        origin, access = origin_of(form.url), self._access
        headers = {"Accept": "text/event-stream" if form.streams else "application/json"}
        login = _login(access, form) if origin == access.url else None
        content = None if body is NO_INPUT else json.dumps(body)
        headers |= {"Content-Type": form.content_type} if content else {}
        try:
            async with self._client.stream(
                form.method, form.url, content=content, headers=headers, auth=login
            ) as answer:
                if answer.status_code in (401, 403):
                    secret = "password" if access.user else "token"
                    raise HubError(
                        f"{origin} refused the {secret}."
                        if login
                        else f"{origin} wants a login, and has none."
                    )
                if not answer.is_success:
                    # A gateway that has given up on its device says so with a server error.
                    fault = Unconfirmed if answer.is_server_error else HubError
                    raise fault(f"{origin} answered with HTTP {answer.status_code}.")
                yield answer
        except httpx.LocalProtocolError as error:
            # Its text would show the header.
            raise HubError(
                f"The token or the description of {origin} has characters that HTTP has not."
            ) from error
        except (httpx.ReadError, httpx.RemoteProtocolError) as error:
            raise Unconfirmed(f"Lost the connection to {origin}.") from error
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise unreachable(origin, error) from error


def _login(access: Access, form: Form) -> httpx.Auth | Callable[[httpx.Request], httpx.Request] | None:
    if not (secret := access.secret) or not form.security:
        return None
    if access.user:
        # Basic authentication would show the password that a digest is there to hide.
        return (httpx.DigestAuth if "digest" in form.security else httpx.BasicAuth)(access.user, secret)

    def with_token(request: httpx.Request) -> httpx.Request:
        match form.key:
            case Key("uri", name):
                request.url = httpx.URL(form.url.replace(f"{{{name}}}", quote(secret, safe="")))
            case Key("query", name):
                request.url = request.url.copy_set_param(name, secret)
            case Key(_, name):
                request.headers[name] = secret
            case None:
                request.headers["Authorization"] = f"Bearer {secret}"
        return request

    return with_token


async def _limited(response: httpx.Response, form: Form) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in response.aiter_bytes():
        if (size := size + len(chunk)) > LARGEST:
            raise HubError(f"{origin_of(form.url)} sent more than the limit of {LARGEST // MIB} MiB.")
        yield chunk


def origin_of(url: str) -> str:
    address = parse_address(url, ("http", "https"))
    host = f"[{address.hostname}]" if ":" in str(address.hostname) else address.hostname
    return f"{address.scheme}://{host}:{address.port or (443 if address.scheme == 'https' else 80)}"


@asynccontextmanager
async def open_connection(access: Access) -> AsyncGenerator[Connection]:
    async with httpx.AsyncClient(
        verify=trusting(access.authority),
        trust_env=False,
        timeout=httpx.Timeout(PATIENCE, connect=_CONNECT_SECONDS, read=_QUIET_SECONDS),
        limits=httpx.Limits(max_connections=None),
    ) as client:
        yield Connection(client, access)
