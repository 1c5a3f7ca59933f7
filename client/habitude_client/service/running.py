"""`habitude run`: a resident and the tasks beside it, until a signal or a fault ends them."""

import asyncio
import gc
import logging
import signal
from collections.abc import Callable, Coroutine, Iterable

from habitude_base.errors import HabitudeError
from habitude_client.service.resident import Resident
from habitude_client.state.folder import State
from habitude_client.state.locks import only_one

_log = logging.getLogger("habitude")

_COLLECTION_SECONDS = 600
_NEVER = 1 << 30

type Task = Callable[[Resident], Coroutine[None, None, None]]
"""It may add a proposer and return, or go on until it is cancelled."""


def run(state: State, tasks: Iterable[Task]) -> None:
    async def until_signalled() -> None:
        serving = asyncio.create_task(serve(Resident(state), (*tasks, _collect_seldom)))
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, serving.cancel)
        await asyncio.wait([serving])
        if not serving.cancelled():
            serving.result()

    asyncio.run(until_signalled())
    _log.info("Stopped.")


async def serve(resident: Resident, tasks: Iterable[Task]) -> None:
    with only_one(resident.state.folder, "running"):
        try:
            async with asyncio.TaskGroup() as group:
                for task in (*tasks, Resident.live):
                    group.create_task(task(resident))
        except* HabitudeError as errors:
            raise errors.exceptions[0] from None


async def _collect_seldom(resident: Resident) -> None:
    """A full collection of garbage holds up a large home for 40 ms, and a flood brings them often."""
    gc.set_threshold(*gc.get_threshold()[:2], _NEVER)
    while True:
        await asyncio.sleep(_COLLECTION_SECONDS)
        gc.collect()
