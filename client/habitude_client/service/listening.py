"""One connection's news, into the journal: first what was missed, then what happens."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from time import monotonic

from habitude_base.errors import HabitudeError
from habitude_base.progress import Progress, unwatched
from habitude_client.home.events import Event
from habitude_client.home.model import Home
from habitude_client.hubs.hub import Hub, Report
from habitude_client.service import clock
from habitude_client.service.arranging import rearrange
from habitude_client.service.recorder import AHEAD, Recorder
from habitude_client.state.folder import State
from habitude_client.state.locks import only_one

_REPORTS_AT_ONCE = 20
"""About a millisecond's work with habits and routines, after which others get their turn."""
_GATHERING_SECONDS = 0.01
"""A rest after each lot, so that a flood is journalled in a few transactions and not in one for each."""
_LONGEST_ERASURE_SECONDS = 300


async def listen(
    state: State, hub: Hub, found: Home, progress: Progress = unwatched
) -> AsyncGenerator[list[Event]]:
    """Yields first when the journal is level with the hub, and then whenever it has changed.

    What it yields has just happened, so it may be acted on. Nothing from a gap is among it.
    """
    rearrange(state, found)
    recorder, first = Recorder(state), None

    async def record(reports: list[Report], *, live: bool) -> AsyncGenerator[list[Event]]:
        for start in range(0, len(reports), _REPORTS_AT_ONCE):
            await _until_free(state)
            now = clock.now()
            if told := list(recorder.events(reports[start : start + _REPORTS_AT_ONCE], now, live=live)):
                added = state.journal.extend([event for event, _ in told])
                news = (event for (event, is_news), new in zip(told, added, strict=True) if is_news and new)
                yield [event for event in news if abs(now - event.at) < AHEAD]
            await asyncio.sleep(0)

    async with aclosing(hub.history(recorder.gap_begins())) as missed:
        async for reports in missed:
            async for _ in record(reports, live=False):
                first = first or reports[0].at
                progress("Reading the hub's history", (reports[-1].at - first) / max(clock.now() - first, 1))
    async with aclosing(hub.follow()) as coming:
        level = False
        async for told in coming:
            if isinstance(told, Home):
                rearrange(state, told)
                yield []
                continue
            async for events in record(told, live=True):
                if level:
                    yield events
            if not level:
                level = True
                yield []
            await asyncio.sleep(_GATHERING_SECONDS)


async def _until_free(state: State) -> None:
    """Forgetting holds the journal for seconds, and SQLite's own wait would hold up the page too."""
    deadline = monotonic() + _LONGEST_ERASURE_SECONDS
    while state.journal.database.is_busy() and monotonic() < deadline:
        await asyncio.sleep(_GATHERING_SECONDS)


@asynccontextmanager
async def visit(
    state: State, hub: Hub, found: Home, progress: Progress = unwatched
) -> AsyncGenerator[AsyncGenerator[list[Event]] | None]:
    """The hub's news from now on, or None if `habitude run` is up and journals them."""
    async with AsyncExitStack() as stack:
        try:
            stack.enter_context(only_one(state.folder, "running"))
        except HabitudeError:
            news = None
        else:
            news = await stack.enter_async_context(aclosing(listen(state, hub, found, progress)))
            await anext(news)
        yield news
