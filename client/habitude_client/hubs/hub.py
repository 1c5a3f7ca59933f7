"""The shape that every hub has. A hub knows things by their addresses, and nothing of the journal."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple, Protocol, runtime_checkable

from habitude_base.errors import HabitudeError, quoted
from habitude_client.home.aspects import Aspect
from habitude_client.home.events import Cause
from habitude_client.home.model import Home, Thing
from habitude_client.home.values import usual_values

PATIENCE = 15
"""Seconds to wait for a hub's answer."""


class HubError(HabitudeError):
    """The hub cannot be reached, or has refused."""


class Unconfirmed(HubError):
    """A request has gone out, so it may have been carried out, or may yet be."""


class Unwelcome(HubError):
    """The hub has refused the login, and may ban a machine that keeps trying."""


async def send_in_steps[T](steps: Iterable[T], send: Callable[[T], Awaitable[object]]) -> None:
    """A lamp that was turned on stays on, whatever becomes of its brightness."""
    for done, step in enumerate(steps):
        try:
            await send(step)
        except HubError as error:
            if done:
                raise Unconfirmed(str(error)) from error
            raise


def cannot_set(name: str, value: str, possible: Iterable[str]) -> HubError:
    takes = f" It takes {listed}." if (listed := " or ".join(possible)) else ""
    return HubError(f"{quoted(name)} cannot be set to {quoted(value)}.{takes}")


class User(NamedTuple):
    """Someone who can log in to the hub."""

    name: str
    administrator: bool
    system: bool = False


def answers_within(thing: Thing) -> int:
    """Milliseconds in which even a slow device has done as it was told. A motor has a way to go."""
    return 120_000 if "open" in usual_values(thing.kind) else 30_000


class Report(NamedTuple):
    """What a hub says of a thing. It may say the same twice."""

    at: int
    address: str
    value: str
    """As the journal is to spell it."""
    levels: Mapping[Aspect, str] = frozendict()
    cause: Cause = Cause.UNKNOWN
    person: str | None = None
    automation: str | None = None
    """The one that it came through, also if a person set that off with a remote."""
    restated: bool = False
    """It tells how the thing stands, not that it has just changed."""
    follows: bool = False
    """It is one more effect of an action that was reported already, such as a member of a group."""


class Hub(Protocol):
    """One connection. Any method raises HubError once that is lost."""

    @property
    def users(self) -> Mapping[str, User]:
        """By id, if the hub has any."""

    async def discover(self) -> Home:
        """The rooms and things. It is called before the other methods."""

    def history(self, since: int | None) -> AsyncGenerator[list[Report]]:
        """What happened from `since` until `discover`, in order, as far as the hub remembers."""

    def follow(self) -> AsyncGenerator[list[Report] | Home]:
        """First how everything stands. Then reports as they come, and the home whenever it is rearranged."""

    async def send(self, address: str, value: str, levels: Mapping[Aspect, str]) -> None:
        """Raises Unconfirmed, unless it is sure that a failure has changed nothing."""


@runtime_checkable
class Broker(Protocol):
    """A hub through which MQTT can be spoken."""

    async def publish(self, topic: str, payload: str, *, retain: bool = False) -> None: ...

    def messages(self, topic: str) -> AbstractAsyncContextManager[AsyncIterator[tuple[str, str]]]:
        """The topic and payload of what is published from now on. Retained messages are left out."""
