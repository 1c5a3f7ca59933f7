"""Keeps a node's watcher level with its journal, and tells it what the resident has said."""

from pathlib import Path

from habitude_base.progress import Progress, unwatched
from habitude_client.acting.modes import HABIT
from habitude_client.acting.questions import OPEN_FOR
from habitude_client.habits import choices
from habitude_client.habits.borrowing import borrowed_rules, borrowings
from habitude_client.habits.record import Outcome
from habitude_client.habits.watcher import Reaction, Watcher
from habitude_client.state.folder import State
from habitude_client.state.follower import Follower
from habitude_client.state.unusual import unusual_times

_AT_A_TIME = 500
"""Events that the service's loop can spare the time for."""
_NEWS = """
    SELECT (SELECT group_concat(value) FROM settings WHERE name IN ('habits', 'unusual')),
        (SELECT group_concat(since || '-' || until) FROM pauses WHERE of = 'learning'),
        (SELECT max(serial) FROM commands), (SELECT count(answer) FROM questions WHERE at > ?)
"""
_REACTIONS = """
    SELECT at + ?, source, at, answer FROM questions WHERE at > ? AND answer NOT NULL
    UNION ALL
    SELECT undo.at, done.source, done.at, 0 FROM commands AS undo
    JOIN commands AS done ON done.serial = undo.undoes WHERE undo.at > ?
"""


class Watching(Follower[Watcher]):
    def __init__(self, state: State, path: Path, inputs: str) -> None:
        home = state.home
        super().__init__(
            state.journal, path, lambda: Watcher(home, borrowed_rules(state)), inputs, [home], self._tell
        )
        self._state, self._home_inputs = state, inputs
        self._hurried = False
        self._told: tuple[Watcher, object] | None = None

    def check_borrowings(self) -> None:
        """New ones are tried on all of history, so the watcher starts again."""
        if (inputs := self._home_inputs + borrowings(self._state)) != self._inputs:
            self._inputs = inputs
            self.drop()

    def complete(self, progress: Progress = unwatched) -> Watcher:
        """With every review made, however long that takes."""
        if self._model is not None and self._model.missed_reviews:
            self.drop()
        self._hurried = False
        return self.current(progress)

    def at_once(self) -> Watcher | None:
        """Without searching or replaying. It may lack last night's review, and is None if it lacks more."""
        self._hurried = True
        is_level = self.catch_up(_AT_A_TIME)
        return self._model if is_level and self._model and self._model.missed_reviews <= 1 else None

    def reload(self) -> bool:
        """Take the snapshot in place of what is in memory, and say whether it could be used."""
        self.drop()
        self._hurried = True
        return self.ready() is not None

    def save(self) -> None:
        if self._model is not None and not self._model.missed_reviews:
            super().save()

    def _tell(self, watcher: Watcher) -> None:
        state, now = self._state, watcher.trials.now
        watcher.hurried = self._hurried
        news = state.journal.database.rows(_NEWS, (now - OPEN_FOR,))
        if self._told != (watcher, news):
            self._told = watcher, news
            watcher.trials.unusual = watcher.levels.unusual = unusual_times(state.journal)
            watcher.keep([(each.rule, each.found) for each in choices.kept(state).values()])
            watcher.hear(_reactions(state, now))


def watching(state: State) -> Watching:
    follower = state.follower("habits", lambda path, inputs: Watching(state, path, inputs))
    assert isinstance(follower, Watching)
    follower.check_borrowings()
    return follower


def _reactions(state: State, after: int) -> list[Reaction]:
    found = state.journal.database.rows(_REACTIONS, (OPEN_FOR, after - OPEN_FOR, after))
    return [
        Reaction(at, source.removeprefix(HABIT), about, Outcome.ACCEPTED if welcome else Outcome.OVERRULED)
        for at, source, about, welcome in found
        if source.startswith(HABIT)
    ]
