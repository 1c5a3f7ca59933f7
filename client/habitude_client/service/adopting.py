"""`habitude init` with a hub: from what a resident typed to a node that follows it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import SplitResult, unquote

from habitude_base.errors import HabitudeError, unknown
from habitude_base.progress import Progress, unwatched
from habitude_client.home.model import Home, time_zone
from habitude_client.hubs.access import Access, HubKind, read_access, write_access
from habitude_client.hubs.connecting import connect
from habitude_client.hubs.reaching import parse_address
from habitude_client.service.arranging import rearrange
from habitude_client.service.listening import visit
from habitude_client.state.folder import State
lazy from habitude_client.hubs.home_assistant import address as home_assistant
lazy from habitude_client.hubs.mqtt import connection as mqtt
lazy from habitude_client.hubs.things.description import is_url
lazy from habitude_client.hubs.things.sources import gather


@dataclass(frozen=True)
class Login:
    user: str | None
    token: str
    password: str
    authority: str | None
    ask: Callable[[str], str]
    """For a secret that is needed and was not given."""


def to_home_assistant(url: str, login: Login, rooms: list[str]) -> Access:
    address = parse_address(url, home_assistant.SCHEMES)
    if "://" not in url and address.port is None:
        address = address._replace(netloc=f"{address.netloc}:8123")
    token = login.token or login.ask("A long-lived access token (in Home Assistant: Profile, Security)")
    return Access(HubKind.HOME_ASSISTANT, address.geturl(), None, token.strip(), login.authority, rooms)


def to_mqtt(url: str, login: Login, rooms: list[str]) -> Access:
    address = parse_address(url, mqtt.SCHEMES)
    if login.authority and address.scheme != "mqtts":
        raise HabitudeError("A certificate is for an address that starts with mqtts://.")
    url, login = _moving_login(address, login)
    password = login.user and (login.password or login.ask("The broker's password"))
    return Access(HubKind.MQTT, url, login.user, password, login.authority, rooms)


def to_things(sources: list[str], login: Login, rooms: list[str], origin: str | None) -> Access:
    bare = []
    for source in sources:
        if is_url(source):
            source, login = _moving_login(parse_address(source, ("http", "https")), login)
        bare.append(source)
    secret = (login.password or login.ask("The devices' password")) if login.user else login.token or None
    return gather(Access(HubKind.THINGS, origin or "", login.user, secret, login.authority, rooms), bare)


def rooms_chosen(folder: Path) -> list[str]:
    """They outlast a new token or address, which must not open the rest of the home."""
    with suppress(HabitudeError):
        if access := read_access(folder):
            return access.rooms
    return []


def _moving_login(address: SplitResult, login: Login) -> tuple[str, Login]:
    """Out of the address, which is shown and logged."""
    user, password = unquote(address.username or ""), unquote(address.password or "")
    bare = address._replace(netloc=address.netloc.rpartition("@")[2]).geturl()
    return bare, replace(login, user=login.user or user or None, password=password or login.password)


async def adopt(
    folder: Path, access: Access, *, update: bool, timezone: str | None = None, progress: Progress = unwatched
) -> None:
    """Make a node from what a hub has, or give an existing node that hub. Nothing is made if it fails."""
    zone = timezone and time_zone(timezone).key
    async with connect(access) as hub:
        found = await hub.discover()
        await _check(access, found)
        with State.open(folder) if update else State.create(folder, found) as state:
            rearrange(state, found)
            if zone:
                state.change_home(replace(state.whole_home, timezone=zone))
            write_access(folder, access)
            if access.kind is not HubKind.THINGS:
                async with visit(state, hub, found, progress):
                    pass


async def _check(access: Access, found: Home) -> None:
    known = {room.casefold() for room in found.rooms}
    if missing := [room for room in access.rooms if room.strip().casefold() not in known]:
        async with connect(replace(access, rooms=[])) as hub:
            raise HabitudeError(
                f"Cannot take an {unknown('room', missing[0], (await hub.discover()).rooms)}."
            )
