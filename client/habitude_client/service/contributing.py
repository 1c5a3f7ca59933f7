"""Rounds under `habitude run`. A child process asks now and then whether one is open, and another attends."""

import asyncio
import logging
from time import monotonic

from habitude_base.errors import HabitudeError
from habitude_client.federation.rounds.consent import has_opted_in
from habitude_client.jobs import Parent
from habitude_client.service.resident import TICK_SECONDS, Resident
from habitude_client.state.folder import State
lazy from habitude_client.federation.rounds import adopting, attending

_log = logging.getLogger("habitude")

_SOONEST, _LATEST = 5, 300
"""Seconds between looks. They start short, since an operator often tries a round just after an opt-in."""


async def keep_contributing(resident: Resident) -> None:
    """Until it is cancelled."""
    pause, due, attended, last_fault = float(_SOONEST), 0.0, 0, ""
    while True:
        try:
            if not has_opted_in(resident.state):
                pause, due = _SOONEST, 0
            elif monotonic() >= due:
                due, pause = monotonic() + pause, min(1.5 * pause, _LATEST)
                number = await resident.jobs.quietly(look_for_round)
                # Once only: a job that failed would fail again, and be too late.
                if number not in (0, attended):
                    attended = number
                    _log.info("%s", (await resident.jobs.start(contribute, number).outcome())["summary"])
                    pause, due = _SOONEST, monotonic() + _SOONEST
                last_fault = ""
        except HabitudeError as error:
            if last_fault != (last_fault := str(error)):
                _log.warning("Rounds: %s", error)
        await asyncio.sleep(TICK_SECONDS)


def look_for_round(state: State, parent: Parent) -> int:
    """The open round's number, or 0. It also follows a new or rolled-back common model."""
    return adopting.keep_up(state)


def contribute(state: State, parent: Parent, round: int) -> object:
    return attending.take_part(state, parent.progress, round)
