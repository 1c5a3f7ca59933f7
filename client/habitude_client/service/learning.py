"""Keeps the working model level with the journal, in steps so short that a rebuild holds up nobody."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import suppress
from time import monotonic

from habitude_base.errors import HabitudeError, StorageError
from habitude_client.state.folder import State

_log = logging.getLogger("habitude")

_STEP_SECONDS = 0.001
"""An answer takes several turns of the loop, and waits for one step in each."""
_MOMENT_SECONDS = 2
"""Longer than any burst of events takes to learn, and as long as someone will wait for a lamp."""
_SNAPSHOT_SECONDS = 3600
"""Replaying an hour after a crash takes a moment, while each snapshot wears an SD card."""


class Learning:
    def __init__(self, state: State) -> None:
        self._state = state
        self.progress: float | None = None
        """How far it is through history, while that takes more than a moment: after `forget`, say."""
        self._behind_since: float | None = None
        self._saved = monotonic()
        self._one_waiter = asyncio.Lock()

    async def is_ready(self) -> bool:
        """Whether the model is level, after a moment at most."""
        while not self._step():
            if self.progress is not None:
                return False
            await asyncio.sleep(0)
        return True

    async def insist(self) -> None:
        """For a request that must not be carried out once its moment has passed."""
        if not await self.is_ready():
            raise HabitudeError(f"habitude is learning from history, and is {self.progress:.0%} through.")

    async def level(self) -> None:
        """However long it takes."""
        if not await self.is_ready():
            async with self._one_waiter:
                while not self._step():
                    await asyncio.sleep(0)

    async def keep_level(self, changes: AsyncIterator[None]) -> None:
        """As events come, so that a request finds little left to do."""
        async for _ in changes:
            # The link reports a disk that is full.
            with suppress(StorageError):
                await self.level()
                if monotonic() - self._saved > _SNAPSHOT_SECONDS:
                    self._save()

    def _step(self) -> bool:
        if self._state.learning.catch_up(within=_STEP_SECONDS):
            if self.progress is not None:
                _log.info("Learned from all history.")
                # Or each command that is run beside the service would do all of it again.
                self._save()
            self.progress = self._behind_since = None
            return True
        self._behind_since = self._behind_since or monotonic()
        if monotonic() - self._behind_since >= _MOMENT_SECONDS:
            before, self.progress = self.progress, self._state.learning.share_seen()
            if before is None or int(10 * before) != int(10 * self.progress):
                _log.info("Learning from history: %.0f%%.", 100 * self.progress)
        return False

    def _save(self) -> None:
        self._state.save()
        self._saved = monotonic()
