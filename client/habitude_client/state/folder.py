"""An open state folder. Every feature of a node is a function over one."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from habitude_base.errors import HabitudeError
from habitude_base.files import make_private_folder, write_private
from habitude_base.plain import plain
from habitude_base.progress import Progress, unwatched
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.learner import Learner
from habitude_client.home.model import Home
from habitude_client.state.drafts import sweep_drafts
from habitude_client.state.follower import Follower, Observer
from habitude_client.state.ignored import Ignored
from habitude_client.state.journal import Journal
from habitude_client.state.locks import HISTORY, only_one
from habitude_client.state.prior import Prior, fingerprint
from habitude_client.state.scrubbing import scrub
from habitude_client.state.unusual import unusual_times
from habitude_protos.weights import Weights, encode

_JOURNAL = "journal.sqlite"
_PRIOR = "prior.safetensors"
_COMMON = "common.safetensors"


@dataclass(frozen=True)
class _Basis:
    """What the working model is built on, as of one revision."""

    revision: str
    whole_home: Home
    ignored: Ignored
    home: Home
    prior: Prior
    inputs: str
    learning: Follower[Learner]
    followers: dict[str, Follower[Any]] = field(default_factory=dict)


class State:
    """Use it from one thread at a time. Any number of processes may each open their own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.journal = Journal(folder / _JOURNAL)
        self._last_basis: _Basis | None = None

    @classmethod
    def create(cls, folder: Path, home: Home) -> Self:
        make_private_folder(folder)
        state = cls(folder)
        if state.journal.setting("home") is not None:
            state.close()
            raise HabitudeError(
                f"{folder} holds a node already. `init --update` changes its rooms and things."
            )
        state._revise(id=os.urandom(16).hex(), home=home.to_plain())
        return state

    @classmethod
    def open(cls, folder: Path) -> Self:
        if (folder / _JOURNAL).is_file():
            state = cls(folder)
            if state.journal.setting("id") is not None:
                # The eraser may be at work still, and on a full disk the node must open all the same.
                if state.journal.setting("scrub_due"):
                    with suppress(HabitudeError), only_one(folder, HISTORY):
                        scrub(folder, state.journal)
                return state
            state.close()
        raise HabitudeError(f"There is no node in {folder}. Make one with `habitude init`.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        try:
            self.save()
        finally:
            self.journal.close()

    def save(self) -> None:
        """Write a snapshot of each model that has learned since its last."""
        if basis := self._last_basis:
            for follower in (basis.learning, *basis.followers.values()):
                follower.save()

    @property
    def home(self) -> Home:
        """Without what is ignored."""
        return self._basis().home

    @property
    def whole_home(self) -> Home:
        return self._basis().whole_home

    @property
    def ignored(self) -> Ignored:
        return self._basis().ignored

    @property
    def prior(self) -> Prior:
        return self._basis().prior

    @property
    def learning(self) -> Follower[Learner]:
        return self._basis().learning

    def learner(self, progress: Progress = unwatched) -> Learner:
        """The working model, level with the journal."""
        return self.learning.current(progress)

    def follower[T: Observer](self, name: str, make: Callable[[Path, str], Follower[T]]) -> Follower[T]:
        """Another model of this home. `make` is given its snapshot's path and what it is built on."""
        basis = self._basis()
        if name not in basis.followers:
            basis.followers[name] = make(self.folder / f"{name}.snapshot", basis.inputs)
        return basis.followers[name]

    def change_home(self, whole: Home, **settings: Any) -> None:
        """History stays, also that of things that are gone: it counts again if they come back."""
        if whole == self.whole_home:
            self.journal.set(**settings)
        else:
            ignored = self.ignored.following(self.whole_home, whole)
            self._revise(home=whole.to_plain(), ignored=plain(ignored), **settings)

    def change_ignored(self, ignored: Ignored) -> None:
        self._revise(ignored=plain(ignored))

    def change_prior(self, weights: Weights | None, **settings: Any) -> None:
        """Start from a taught model, or from none, and note some settings with it."""
        self._change_model(_PRIOR, weights, settings)

    def change_common(self, weights: Weights | None) -> None:
        """Put a federation's common model in the starter's place, or the starter back."""
        self._change_model(_COMMON, weights, {})

    def _change_model(self, file: str, weights: Weights | None, settings: dict[str, Any]) -> None:
        sweep_drafts(self.folder / file)
        if weights is None:
            (self.folder / file).unlink(missing_ok=True)
        else:
            # Noted first and beside the old ones, so that whichever file a kill leaves is known as whole.
            content, known = encode(weights), self.journal.setting("fingerprints") or {}
            latest = [*known.get(file, [])[-3:], fingerprint(content)]
            self.journal.set(fingerprints=known | {file: latest})
            write_private(self.folder / file, content)
        self._revise(**settings)

    def _revise(self, **settings: Any) -> None:
        self.journal.set(revision=os.urandom(8).hex(), **settings)

    def _brief(self, learner: Learner) -> None:
        learner.levels.unusual = unusual_times(self.journal)
        for serial, refusal in self.journal.refusals(after=learner.refusals.serial):
            learner.refusals.hear(serial, refusal)

    def _basis(self) -> _Basis:
        setting = self.journal.setting
        revision = setting("revision")
        if self._last_basis is None or self._last_basis.revision != revision:
            whole, ignored = Home.from_plain(setting("home")), Ignored.from_plain(setting("ignored"))
            home = ignored.rest_of(whole)
            prior = Prior.read(self.folder / _COMMON, self.folder / _PRIOR, setting("fingerprints") or {})
            plan = Floorplan(home)
            inputs = f"{setting('id')} {_outline(home)}"
            learning = Follower(
                self.journal,
                self.folder / "learner.snapshot",
                lambda: Learner(plan, prior.models),
                inputs=f"{inputs} {prior.digest}",
                given=[plan, home, *prior.models],
                brief=self._brief,
            )
            self._last_basis = _Basis(revision, whole, ignored, home, prior, inputs, learning)
        return self._last_basis


def _outline(home: Home) -> str:
    """All of a home that learning depends on. A new name for a thing costs no rebuild."""
    things = sorted((each.id, each.kind, each.room, each.controllable, each.members) for each in home.things)
    return json.dumps([home.timezone, list(home.rooms.items()), things])
