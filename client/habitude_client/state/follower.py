"""Keeps something that learns from events level with the journal, whoever writes to it."""

import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import Protocol

from habitude_base.errors import HabitudeError
from habitude_base.progress import Progress, unwatched
from habitude_client.home.events import Event
from habitude_client.state import snapshot
from habitude_client.state.journal import PAGE, START, Journal, Position

_HANDFUL = 32


class Observer(Protocol):
    def observe(self, event: Event) -> None: ...


class Follower[T: Observer]:
    """`inputs` names all that `build` depends on, and `given` lists those objects.

    `brief` tells the model whatever else it must know before it is shown the latest events.
    """

    def __init__(
        self,
        journal: Journal,
        path: Path,
        build: Callable[[], T],
        inputs: str,
        given: list[object],
        brief: Callable[[T], None] = lambda _: None,
    ) -> None:
        self._journal, self._path, self._build, self._brief = journal, path, build, brief
        self._inputs, self._given = inputs, given
        self._model: T | None = None
        self._epoch, self._position = 0, START
        self.unsaved = 0
        """Events since the last snapshot."""

    def current(self, progress: Progress = unwatched) -> T:
        """The model, having seen every event in the journal."""
        while not self.catch_up(PAGE):
            progress("Learning from history", self.share_seen())
        assert self._model is not None
        return self._model

    def share_seen(self) -> float:
        """Of the time that the journal covers."""
        first, last = self._journal.span() or (0, 0)
        return min(max((self._position.at - first) / max(last - first, 1), 0), 1)

    def catch_up(self, most: int = _HANDFUL, within: float = math.inf) -> bool:
        """Show the model at most so many events, for about so many seconds, and say whether that was all."""
        # Learning is done outside the transaction, since an open one would hold up forgetting.
        with self._journal.database.reading():
            model = self._held()
            page = self._journal.page(self._position, most)
        # An interruption must not leave a model that is halfway through an event.
        self._model = None
        seen, deadline = 0, monotonic() + within
        for position, event in page:
            model.observe(event)
            self._position, seen = position, seen + 1
            if monotonic() > deadline:
                break
        self._model = model
        self.unsaved += seen
        return seen == len(page) < most

    def ready(self) -> T | None:
        """As `current`, but None if the model would have to be built anew."""
        with self._journal.database.reading():
            kept = self._kept()
        return None if kept is None else self.current()

    def drop(self) -> None:
        """Let go of the model in memory, so that a snapshot that another process wrote is read."""
        self._model = None

    def save(self) -> None:
        if self._model is None or not self.unsaved:
            return
        # Without a snapshot the next start is slower, and no worse.
        with suppress(HabitudeError, OSError):
            if self._still_holds():
                content = self._epoch, tuple(self._position), self._model
                snapshot.save(self._path, self._inputs, content, self._given)
                # Another process may have forgotten something, and swept the folder, while we wrote.
                if not self._still_holds():
                    self._path.unlink(missing_ok=True)
        self.unsaved = 0

    def _held(self) -> T:
        if (model := self._kept()) is None:
            self._epoch, self._position = self._journal.rewritten(0)[0], START
            model = self._model = self._build()
        self._brief(model)
        return model

    def _kept(self) -> T | None:
        """From memory or else from the snapshot, unless the past has changed under it."""
        if self._model is None or not self._still_holds():
            self._model, self.unsaved = None, 0
            if saved := snapshot.load(self._path, self._inputs, self._given):
                self._epoch, position, model = saved
                self._position = Position(*position)
                if self._journal.reaches(self._epoch, self._position) and self._still_holds():
                    self._model = model
        return self._model

    def _still_holds(self) -> bool:
        epoch, since = self._journal.rewritten(self._epoch)
        if since is not None and since <= self._position.at:
            return False
        self._epoch = epoch
        return True
