"""The public face of a node. Each method delegates."""

from collections.abc import Iterable
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import Self

from habitude_base.errors import HabitudeError, quoted
from habitude_base.progress import Progress, unwatched
from habitude_client.deciding.ranking import Suggestion
from habitude_client.home.events import Cause
from habitude_client.home.model import Home
from habitude_client.state import living
from habitude_client.state.folder import State
lazy from habitude_client.federation import joining, learning, sharing
lazy from habitude_client.federation.lesson import Lesson
lazy from habitude_client.federation.offers import Offer
lazy from habitude_client.federation.rounds import attending
lazy from habitude_client.federation.rounds.consent import Part
lazy from habitude_client.habits import anticipating
lazy from habitude_client.home.history_table import HistoryFormat
lazy from habitude_client.state import transfer

type Location = str | PathLike[str]


class Node:
    """One home's state folder. Use it from one thread at a time; other processes may use it meanwhile.

    Times are aware datetimes, and the present if they are left out. Faults raise HabitudeError.
    """

    def __init__(self, state: State) -> None:
        self._open: State | None = state

    @classmethod
    def create(cls, folder: Location, home: Home) -> Self:
        if not isinstance(home, Home):
            raise HabitudeError(f"{quoted(home)} is not a Home. `Home.load(path)` reads one from a file.")
        return cls(State.create(Path(folder), home))

    @classmethod
    def open(cls, folder: Location) -> Self:
        return cls(State.open(Path(folder)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        state, self._open = self._open, None
        if state:
            state.close()

    @property
    def _state(self) -> State:
        if self._open is None:
            raise HabitudeError("This node is closed. `Node.open(folder)` opens it again.")
        return self._open

    @property
    def home(self) -> Home:
        return self._state.home

    def observe(
        self,
        thing: str,
        value: str | float | bool,
        at: datetime | None = None,
        *,
        cause: Cause | str = Cause.UNKNOWN,
        person: str | None = None,
    ) -> None:
        """A thing took a value. `cause` is person, automation, habitude or unknown."""
        living.observe(self._state, thing, value, _or_now(at), cause, person)

    def import_history(
        self,
        *files: Location,
        thing_column: str | None = None,
        value_column: str | None = None,
        time_column: str | None = None,
        dates: str | None = None,
        encoding: str = "utf-8-sig",
        progress: Progress = unwatched,
    ) -> transfer.Imported:
        """Add every CSV file's events, or none if any has a fault."""
        format = HistoryFormat(thing_column, value_column, time_column, dates, encoding)
        return transfer.import_history(self._state, map(Path, files), format, datetime.now(UTC), progress)

    def suggest(
        self,
        at: datetime | None = None,
        *,
        kind: str | None = None,
        value: str | None = None,
        room: str | None = None,
        person: str | None = None,
    ) -> list[Suggestion]:
        """Every candidate for the next action that fits the request, best first."""
        return living.suggest(self._state, _or_now(at), kind, value, room, person)

    def anticipate(self, at: datetime | None = None) -> list[Suggestion]:
        """The few changes that proven habits would make now. Nothing is done."""
        return anticipating.anticipate(self._state, _or_now(at))

    def reject(
        self, thing: str, value: str | float | bool, at: datetime | None = None, *, person: str | None = None
    ) -> None:
        """Say "not that" to a suggestion. The next one takes its place, and the node learns from it."""
        living.reject(self._state, thing, value, _or_now(at), person)

    def join(self, invite: str) -> joining.Joined:
        return joining.join(self._state, invite)

    def leave(self, *, force: bool = False) -> None:
        joining.leave(self._state, force=force)

    def teachers(self, *, room: str | None = None, thing: str | None = None) -> list[Offer]:
        """Who could teach, and why. This sends a descriptor to the server."""
        return learning.find_teachers(self._state, room, thing)

    def learn(
        self,
        *,
        room: str | None = None,
        thing: str | None = None,
        sources: Location | Iterable[Location] = (),
        progress: Progress = unwatched,
    ) -> Lesson:
        """Distil the federation's best teachers, or those in teacher files and one's other nodes."""
        listed = [sources] if isinstance(sources, str | PathLike) else sources
        return learning.learn(self._state, room, thing, tuple(map(Path, listed)), progress)

    def share(self, *, to: Location | None = None, progress: Progress = unwatched) -> sharing.Preview:
        """Make a teacher and send it to the federation, or write it to a file."""
        return sharing.share(self._state, None if to is None else Path(to), progress=progress)

    def contribute(self, *, progress: Progress = unwatched) -> Part:
        """Wait for one of the federation's rounds, and take part in it."""
        return attending.take_part(self._state, progress)

    def withdraw(self) -> bool:
        """Delete this home's teacher from the server, and say whether there was one."""
        return sharing.withdraw(self._state)


def _or_now(at: datetime | None) -> datetime:
    return datetime.now(UTC) if at is None else at
