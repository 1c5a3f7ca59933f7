"""Other libraries' learners as deciders.

The classifiers are told all that rIoT is, and which things are on. The ranker describes each candidate, as
habitude does.
"""

import math
import warnings
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from habitude_base.errors import HabitudeError
from habitude_client.deciding.arrays import Flags, Floats
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.method import Method
from habitude_client.deciding.moment import LONG_AGO, clock_hands
from habitude_client.deciding.onlooker import Glance
from habitude_client.deciding.scene import Scene

type Features = dict[Any, float]

_NEVER_CHOSEN = 1e-6
_UNSEEN = 0.1
_FEWEST_TO_BOOST = 8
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
        if _is_due(len(self._seen), self._fitted):
            with with_few_cases():
                self._model.fit(self._columns.fit_transform(self._seen), self._chosen)
            self._fitted = len(self._seen)


class BoostedRanker(Method[tuple[Floats, list[Hashable]]]):
    """scikit-learn's gradient boosting, which scores each candidate by its counts and its recency."""

    def __init__(self, plan: Floorplan) -> None:
        super().__init__(plan)
        with lab_extra():
            from sklearn.ensemble import HistGradientBoostingClassifier
            from threadpoolctl import ThreadpoolController
        self._model = HistGradientBoostingClassifier(
            max_iter=60, max_leaf_nodes=12, l2_regularization=1, early_stopping=False, random_state=0
        )
        # On tables this small, more threads only wait for each other.
        self._one_thread = partial(ThreadpoolController().limit, limits=1, user_api="openmp")
        self._rooms = np.array(plan.room_of)
        self._counts = Counter[tuple[Hashable, int]]()
        self._seen: list[Floats] = []
        self._chosen: list[Flags] = []
        self._fitted = 0

    def consider(self, glance: Glance, person: str | None) -> tuple[Floats, tuple[Floats, list[Hashable]]]:
        scene, numbers = self.tracker.scene, glance.number.tolist()
        contexts: list[Hashable] = [
            "always",
            ("action", scene.last_action),
            ("actions", scene.last_action, scene.previous_action),
            ("event", scene.last_event),
            ("room", scene.here),
            ("hours", int(glance.hour) // 3),
        ]
        counts = np.array([[self._counts[each, number] for each in contexts] for number in numbers]) + _UNSEEN
        ago = np.minimum(max(scene.event_at, 0) - scene.changed_at[glance.thing], LONG_AGO)
        rows = np.column_stack(
            (
                counts / counts.sum(0),
                counts[:, 1],
                scene.on[glance.thing],
                ago,
                ago.argsort().argsort(),
                self._rooms[glance.thing] == scene.here,
                numbers,
                np.tile((glance.since_action, glance.hour), (len(numbers), 1)),
            )
        )
        with self._one_thread():
            weights = self._model.predict_proba(rows)[:, 1] if self._fitted else 1 / (1 + ago)
        return _of_open(dict(zip(numbers, weights, strict=True)), glance), (rows, contexts)

    def learn(self, glance: Glance, notes: tuple[Floats, list[Hashable]], answer: int) -> None:
        rows, contexts = notes
        self._counts.update((each, int(glance.number[answer])) for each in contexts)
        self._seen.append(rows)
        self._chosen.append(np.arange(len(rows)) == answer)
        if len(self._seen) >= _FEWEST_TO_BOOST and _is_due(len(self._seen), self._fitted):
            with self._one_thread():
                self._model.fit(np.concatenate(self._seen), np.concatenate(self._chosen))
            self._fitted = len(self._seen)


def _is_due(actions: int, fitted: int) -> bool:
    return actions >= fitted + min(fitted, _REFIT_EVERY)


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
