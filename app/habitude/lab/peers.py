"""Other libraries' learners as deciders. They are told all that rIoT is, and which things are on."""

import math
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from habitude_base.errors import HabitudeError
from habitude_client.deciding.arrays import Floats
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.method import Method
from habitude_client.deciding.moment import clock_hands
from habitude_client.deciding.onlooker import Glance
from habitude_client.deciding.scene import Scene

type Features = dict[Any, float]

_NEVER_CHOSEN = 1e-6
_TREES = 50
_REFIT_EVERY = 100
"""As in the rIoT paper. Before that many, it is refitted whenever the actions have doubled."""


@contextmanager
def lab_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise HabitudeError(
            f'This needs {error.name}. In a clone of habitude, run: pip install ".[lab]"'
        ) from error


def with_few_cases() -> warnings.catch_warnings[None]:
    """Early on most actions are new, and scikit-learn would ask for each tree whether they are classes."""
    return warnings.catch_warnings(action="ignore", category=UserWarning)


class RiverSoftmax(Method[Features]):
    """river's online softmax regression."""

    def __init__(self, plan: Floorplan) -> None:
        super().__init__(plan)
        with lab_extra():
            from river import linear_model, optim
        self._model = linear_model.SoftmaxRegression(optim.SGD(0.2))

    def consider(self, glance: Glance, person: str | None) -> tuple[Floats, Features]:
        features = _features(self.tracker.scene, glance, person)
        return _of_open(self._model.predict_proba_one(features), glance), features

    def learn(self, glance: Glance, notes: Features, answer: int) -> None:
        self._model.learn_one(notes, int(glance.number[answer]))


class Forest(Method[Features]):
    """scikit-learn's random forest, refitted as actions arrive."""

    def __init__(self, plan: Floorplan) -> None:
        super().__init__(plan)
        with lab_extra():
            from sklearn.ensemble import RandomForestClassifier
            from sklearn.feature_extraction import DictVectorizer
        self._columns = DictVectorizer(sparse=False)
        self._model = RandomForestClassifier(_TREES, random_state=0)
        self._seen: list[Features] = []
        self._chosen: list[int] = []
        self._fitted = 0

    def consider(self, glance: Glance, person: str | None) -> tuple[Floats, Features]:
        features, chances = _features(self.tracker.scene, glance, person), {}
        if self._fitted:
            [votes] = self._model.predict_proba(self._columns.transform(features))
            chances = dict(zip(self._model.classes_.tolist(), votes.tolist(), strict=True))
        return _of_open(chances, glance), features

    def learn(self, glance: Glance, notes: Features, answer: int) -> None:
        self._seen.append(notes)
        self._chosen.append(int(glance.number[answer]))
        if len(self._seen) >= self._fitted + min(self._fitted, _REFIT_EVERY):
            with with_few_cases():
                self._model.fit(self._columns.fit_transform(self._seen), self._chosen)
            self._fitted = len(self._seen)


def _features(scene: Scene, glance: Glance, person: str | None) -> Features:
    labels = (
        f"person {person}",
        f"last action {scene.last_action}",
        f"action before {scene.previous_action}",
        f"last event {scene.last_event}",
        f"room {scene.here}",
        f"room before {scene.there}",
        f"weekend {glance.weekend}",
        f"pause {int(math.log1p(glance.since_action) / 2)}",
        *(f"on {thing}" for thing in scene.on.nonzero()[0].tolist()),
    )
    levels = (*clock_hands(glance.hour), *scene.ambient)
    return dict.fromkeys(labels, 1.0) | {f"level {n}": level for n, level in enumerate(levels) if level}


def _of_open(chances: Mapping[Any, float], glance: Glance) -> Floats:
    weights = np.array([chances.get(number, 0) for number in glance.number.tolist()]) + _NEVER_CHOSEN
    shares: Floats = weights / weights.sum()
    return shares
