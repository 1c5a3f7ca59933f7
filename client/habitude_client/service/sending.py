"""A command's last step. One that does not reach the hub at once is never sent later."""

import logging

from habitude_client.acting.commands import Command, note_failure
from habitude_client.hubs.hub import Hub, HubError, Unconfirmed
from habitude_client.service import clock
from habitude_client.state.folder import State

_log = logging.getLogger("habitude")

_STALE = 20_000
"""Milliseconds. A command can wait that long behind a device that does not answer."""


async def send(state: State, hub: Hub | None, command: Command) -> None:
    proposal = command.proposal
    try:
        if hub is None:
            raise HubError("No hub is connected, so nothing can be switched.")
        if clock.now() - command.at > _STALE:
            raise HubError("The hub was busy until the moment had passed.")
        await hub.send(state.home.thing(proposal.thing).address(), proposal.value, proposal.levels)
    except HubError as error:
        noted = note_failure(state, command, str(error), unconfirmed=isinstance(error, Unconfirmed))
        raise HubError(noted) from error
    _log.info("Set %s to %s (%s). %s", proposal.thing, proposal.value, proposal.source, proposal.reason)
