"""`habitude do`: one command to the hub, whether or not the service is up."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from habitude_base.errors import HabitudeError
from habitude_base.progress import Progress
from habitude_client.acting.commands import Command
from habitude_client.acting.requests import Doubt
from habitude_client.hubs.access import read_access
from habitude_client.hubs.connecting import connect
from habitude_client.service.listening import visit
from habitude_client.service.sending import send
from habitude_client.state.folder import State
from habitude_client.state.journal import PAGE

_ECHO_SECONDS = 2


async def carry_out(
    state: State, choose: Callable[[], Command | Doubt], progress: Progress, *, ranks: bool
) -> Command | Doubt:
    """`choose` is called once the journal knows how everything stands, and if it `ranks`, the model too."""
    access = read_access(state.folder)
    if access is None:
        raise HabitudeError(
            "This node has no hub. Give it one: `habitude init --update --home-assistant URL`."
        )
    if ranks:
        # First, since what the hub tells would be stale by the end of it.
        state.learner(progress)
    async with connect(access) as hub, visit(state, hub, await hub.discover(), progress) as news:
        # The hub may have brought days of history or a new thing, and drops a client that does not answer.
        while ranks and not state.learning.catch_up(PAGE):
            progress("Learning from history", state.learning.share_seen())
            await asyncio.sleep(0)
        chosen = choose()
        if isinstance(chosen, Command):
            await send(state, hub, chosen)
            with suppress(TimeoutError):
                async with asyncio.timeout(_ECHO_SECONDS):
                    while news and all(event.thing != chosen.proposal.thing for event in await anext(news)):
                        pass
        return chosen
