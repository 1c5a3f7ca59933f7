"""The connection to a node's hub, kept up for as long as the service runs."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from enum import StrEnum, auto

from habitude_base.errors import HabitudeError
from habitude_client.acting.commands import Command
from habitude_client.home.events import Event, to_datetime
from habitude_client.hubs.access import Access, HubKind, access_stamp, read_access
from habitude_client.hubs.connecting import connect
from habitude_client.hubs.hub import Hub, HubError, Unwelcome, User
from habitude_client.service import clock
from habitude_client.service.listening import listen
from habitude_client.service.recorder import AHEAD
from habitude_client.service.sending import send
from habitude_client.state.folder import State

_log = logging.getLogger("habitude")

_FIRST_WAIT, _LONGEST_WAIT = 0.25, 15
_WATCH_SECONDS = 1
_UNWELCOME_SECONDS = 24 * 3600
"""Home Assistant counts refused logins, and can be set to ban an address after a handful."""

type Companion = Callable[[Hub], Coroutine[None, None, None]]
"""Work that needs the hub. It is started on each connection, and cancelled when that ends."""


class Health(StrEnum):
    NO_HUB = auto()
    CONNECTING = auto()
    LIVE = auto()
    LOST = auto()


@dataclass(frozen=True)
class HubStatus:
    health: Health
    kind: HubKind | None = None
    problem: str | None = None


class Link:
    def __init__(self, state: State, see: Callable[[Event], None], changed: Callable[[], None]) -> None:
        self._state, self._see, self._changed = state, see, changed
        self.status = HubStatus(Health.NO_HUB)
        self.hub: Hub | None = None
        """The present connection, once the journal is level with it."""
        self.users: Mapping[str, User] = {}
        """By id, as of the last connection."""
        self.companions: list[Companion] = []
        self._clock_is_behind = False

    async def send(self, command: Command) -> None:
        await send(self._state, self.hub, command)

    def may_act(self) -> bool:
        """Whether the journal shows the present. It does not after the clock was set back."""
        span = self._state.journal.span()
        behind = span is not None and span[1] > clock.now() + AHEAD
        if span and behind and not self._clock_is_behind:
            _log.warning(
                "The journal reaches to %s, which this machine's clock has not. Nothing is done unasked "
                "until it has. If those events are wrongly dated, `habitude forget` them.",
                f"{to_datetime(span[1]).astimezone(self._state.home.zone):%F %T}",
            )
        self._clock_is_behind = behind
        return self.hub is not None and not behind

    async def keep(self) -> None:
        wait = _FIRST_WAIT
        while True:
            try:
                stamp = access_stamp(self._state.folder)
                if access := read_access(self._state.folder):
                    if self.status.health is not Health.LOST:
                        self._become(HubStatus(Health.CONNECTING, access.kind))
                    await self._follow_until_outdated(access, stamp)
            except* Exception as errors:
                # Neither a full disk nor a hub that talks nonsense may end the service.
                wait = _FIRST_WAIT if self.status.health is Health.LIVE else wait
                self._lose(errors.exceptions[0])
            await asyncio.sleep(wait)
            wait = min(2 * wait, _LONGEST_WAIT if self.status.health is Health.LOST else _WATCH_SECONDS)

    async def _follow_until_outdated(self, access: Access, stamp: object) -> None:
        """Another process may bring a new token, erase the values that we build on, or ignore a thing."""

        def grounds() -> object:
            return self._state.journal.setting("erased_at"), self._state.ignored

        before = grounds()
        async with asyncio.TaskGroup() as group:
            following = group.create_task(self._follow_if_welcome(access))
            while grounds() == before and access_stamp(self._state.folder) == stamp:
                await asyncio.sleep(_WATCH_SECONDS)
            following.cancel()
        self._become(HubStatus(Health.CONNECTING, access.kind))

    async def _follow_if_welcome(self, access: Access) -> None:
        while True:
            try:
                await self._follow(access)
            except Unwelcome as error:
                problem = f"{error} Then run `habitude init --update --home-assistant URL`."
                _log.warning("%s", problem)
                self._become(HubStatus(Health.LOST, access.kind, problem))
            await asyncio.sleep(_UNWELCOME_SECONDS)

    async def _follow(self, access: Access) -> None:
        companions: list[asyncio.Task[None]] = []
        async with connect(access) as hub, aclosing(listen(self._state, hub, await hub.discover())) as news:
            try:
                self.users = hub.users
                await anext(news)
                self.hub = hub
                _log.info("Following %d things.", len(self._state.home.things))
                self._become(HubStatus(Health.LIVE, access.kind))
                companions += (asyncio.create_task(_accompany(each, hub)) for each in self.companions)
                async for events in news:
                    self._changed()
                    for event in events:
                        self._see(event)
            finally:
                self.hub = None
                for companion in companions:
                    companion.cancel()
                await asyncio.gather(*companions, return_exceptions=True)

    def _lose(self, error: Exception) -> None:
        expected = isinstance(error, HabitudeError)
        problem = str(error) if expected else "The hub said something that habitude cannot follow."
        if problem != self.status.problem:
            _log.warning("%s Trying again.", problem, exc_info=None if expected else error)
        self._become(HubStatus(Health.LOST, self.status.kind, problem))

    def _become(self, status: HubStatus) -> None:
        self.status = status
        self._changed()


async def _accompany(companion: Companion, hub: Hub) -> None:
    try:
        await companion(hub)
    except* HubError as errors:
        _log.debug("%s", errors.exceptions[0])
    except* Exception:
        _log.exception("Work beside the hub failed. It starts again with the next connection.")
