"""The routines that a node keeps. It keeps their text, and compiles that again for the home as it is."""

import hashlib
import unicodedata
from dataclasses import asdict, dataclass
from pathlib import Path, PureWindowsPath
from typing import Self

from habitude_base.errors import HabitudeError, quoted, unknown
from habitude_client.acting.consent import Consent, consent_of, give_consent
from habitude_client.home.model import Home
from habitude_client.home.typed import folded
from habitude_client.home.values import Direction
from habitude_client.routines.source import Source
from habitude_client.state.folder import State
from habitude_client.state.locks import in_turn
lazy from habitude_client.routines.compiler import Model, compile_routine
lazy from habitude_client.routines.routine_file import read_routine

MOST_ROUTINES = 32

_INDEX = "routines"
_VERSION = 1
_IN_AN_ID = ("L", "M", "N", "So")
"""Unicode's letters, marks, numbers and pictures."""


@dataclass(frozen=True)
class Files:
    routine: Source
    pddl: Source | None = None

    @classmethod
    def read(cls, path: Path, home: Home) -> Self:
        source = Source.read(path)
        if (named := read_routine(source, home).pddl) is None:
            return cls(source)
        try:
            return cls(source, Source.read(path.parent / PureWindowsPath(named.text).as_posix()))
        except HabitudeError as error:
            raise HabitudeError(f"{named.place}: {error}") from error

    @classmethod
    def typed(cls, name: str, routine: str, pddl: str, home: Home) -> Self:
        """From texts that are in no file. `pddl` may be empty, unless the routine names some."""
        source = Source.typed(name, routine)
        named = read_routine(source, home).pddl
        if pddl.strip():
            return cls(
                source, Source.typed(PureWindowsPath(named.text).name if named else "actions.pddl", pddl)
            )
        if named:
            raise named.place.mistake(f"the text of {quoted(named.text)} must be given with the routine")
        return cls(source)

    def compile(self, home: Home) -> Model:
        return compile_routine(read_routine(self.routine, home), self.pddl, home)


@dataclass(frozen=True)
class Kept:
    id: str
    name: str
    on: Consent
    """For switching things on, or setting them to a mode."""
    off: Consent


@dataclass(frozen=True)
class Standing(Kept):
    problem: str | None
    """Why it does not compile for the home as it is now."""


def source_of(id: str) -> str:
    return f"routine:{id}"


def id_for(name: str) -> str:
    """Vowel signs and emoji stay, or names that differ only in them would replace each other."""
    kept = (each if unicodedata.category(each).startswith(_IN_AN_ID) else " " for each in folded(name))
    return "-".join("".join(kept).split()) or "routine"


def versions(state: State) -> dict[str, str]:
    """A digest of each routine's files, by its id. It is quick enough to ask every second."""
    return {id: entry["digest"] for id, entry in _index(state).items()}


def kept(state: State) -> list[Kept]:
    return [
        Kept(
            id,
            entry["name"],
            *(consent_of(state, source_of(id), each) for each in (Direction.ON, Direction.OFF)),
        )
        for id, entry in _index(state).items()
    ]


def standing(state: State) -> list[Standing]:
    def problem(id: str) -> str | None:
        try:
            files_of(state, id).compile(state.home)
        except HabitudeError as error:
            return str(error)
        return None

    return [Standing(**asdict(each), problem=problem(each.id)) for each in kept(state)]


def find(state: State, name: str) -> Kept:
    by_id = {each.id: each for each in kept(state)}
    if id_for(name) not in by_id:
        raise HabitudeError(
            f"There is an {unknown('routine', name, by_id)}." if by_id else "There are no routines."
        )
    return by_id[id_for(name)]


def files_of(state: State, name: str) -> Files:
    id = find(state, name).id
    stored = state.journal.setting(source_of(id))
    if not stored or stored["version"] != _VERSION:
        raise HabitudeError(f"The routine {id} cannot be read. Add it again.")
    return Files(*(Source(*each) for each in stored["files"]))


def add(state: State, files: Files, model: Model, renames: str | None = None) -> Kept:
    """It replaces one of the same name. Consent was given to what that one did, so a change takes it back.

    `renames` is the id that it had before it was edited.
    """
    id = id_for(model.routine.name)
    if len(_index(state).keys() - {id, renames}) >= MOST_ROUTINES:
        raise HabitudeError(f"A home can have {MOST_ROUTINES} routines. Remove one first.")
    sources = [(Path(each.name).name, each.text) for each in (files.routine, files.pddl) if each]
    digest = hashlib.sha256(repr([text for _, text in sources]).encode()).hexdigest()[:16]
    if versions(state).get(id) != digest:
        give_consent(state, source_of(id), Consent.WATCH)
    _change(
        state, id, {"name": model.routine.name, "digest": digest}, {"version": _VERSION, "files": sources}
    )
    if renames and renames != id:
        remove(state, renames)
    return find(state, id)


def remove(state: State, name: str) -> Kept:
    found = find(state, name)
    give_consent(state, source_of(found.id), Consent.WATCH)
    _change(state, found.id, None, None)
    return found


def allow(state: State, name: str, on: Consent | None, off: Consent | None) -> Kept:
    id = find(state, name).id
    for consent, direction in ((on, Direction.ON), (on, Direction.SETTING), (off, Direction.OFF)):
        if consent:
            give_consent(state, source_of(id), consent, direction)
    return find(state, id)


def _index(state: State) -> dict[str, dict[str, str]]:
    return state.journal.setting(_INDEX) or {}


def _change(state: State, id: str, entry: dict[str, str] | None, stored: object) -> None:
    # Two commands may add at once, and each rewrites the whole index.
    with in_turn(state.folder, "routines"):
        index = {other: each for other, each in (_index(state) | {id: entry}).items() if each}
        state.journal.set(**{_INDEX: index or None, source_of(id): stored})
