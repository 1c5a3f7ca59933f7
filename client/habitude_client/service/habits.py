"""Habits in the service. Searching and replaying are left to a child, so they never delay an event."""

import asyncio
import logging
from collections.abc import Iterable

from habitude_base.errors import HabitudeError
from habitude_client import jobs
from habitude_client.acting.proposal import Proposal
from habitude_client.habits.anticipating import Proposing
from habitude_client.habits.watcher import Watcher
from habitude_client.habits.watching import watching
from habitude_client.home.events import Event
from habitude_client.service import clock
from habitude_client.service.resident import Resident
from habitude_client.state.folder import State

_log = logging.getLogger("habitude")

_LOOK_SECONDS = 1
_TRIES = 3
_RETRY_SECONDS = 600


class Habits:
    def __init__(self, resident: Resident) -> None:
        self._resident, self._proposing = resident, Proposing(resident.state)
        self._rebuilding = False
        self._written = self._looked = 0

    def see(self, event: Event) -> Iterable[Proposal]:
        """Events are journalled in lots, and one look takes in a whole lot."""
        written = self._resident.state.journal.database.connection.total_changes
        if written == self._written and event.at <= self._looked:
            return ()
        self._written, self._looked = written, max(clock.now(), event.at)
        return self.tick(self._looked)

    def tick(self, now: int) -> Iterable[Proposal]:
        watcher = self.watcher()
        return self._proposing.proposals(watcher, now) if watcher else ()

    async def keep_reviewed(self) -> None:
        while True:
            try:
                if not self._is_up_to_date():
                    await self._review()
                await asyncio.sleep(_LOOK_SECONDS)
            except HabitudeError as error:
                _log.warning("Could not look for habits: %s", error)
                await asyncio.sleep(_RETRY_SECONDS)

    def watcher(self) -> Watcher | None:
        return None if self._rebuilding else watching(self._resident.state).at_once()

    def _is_up_to_date(self) -> bool:
        watcher = watching(self._resident.state).at_once()
        self._rebuilding = watcher is None
        return watcher is not None and not watcher.missed_reviews

    async def _review(self) -> None:
        problem = ""
        # A result is also lost if the home or its history changes meanwhile.
        for _ in range(_TRIES):
            problem = "What was found could not be saved. Is the disk full?"
            if await self._resident.jobs.quietly(review_habits):
                problem = "What was found cannot be read. If habitude was upgraded, restart it."
                self._rebuilding = not watching(self._resident.state).reload()
                if not self._rebuilding:
                    self._resident.changes.announce()
                    return
        raise HabitudeError(problem)


def watcher_of(resident: Resident) -> Watcher | None:
    """None while history is being gone through."""
    running = (each for each in resident.proposers if isinstance(each, Habits))
    return next(running, Habits(resident)).watcher()


def ready_watcher(resident: Resident) -> Watcher:
    if watcher := watcher_of(resident):
        return watcher
    raise HabitudeError(f"The history is being gone through: {progress_of(resident):.0%} so far.")


def progress_of(resident: Resident) -> float:
    """How far the search for habits is through history."""
    job = resident.jobs.running(review_habits)
    return job.done if job else 0


async def keep_habits(resident: Resident) -> None:
    resident.proposers.append(habits := Habits(resident))
    await habits.keep_reviewed()


def review_habits(state: State, parent: jobs.Parent) -> bool:
    """Says whether the service will find the result."""
    follower = watching(state)
    follower.complete(parent.progress)
    follower.save()
    return follower.reload()
