"""The context graph (section 4.2), and recognition among a situation's successors (4.1.2 and 4.3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import compress

import numpy as np

from habitude_client.deciding.situations.clustering import k_means, principal_components
from habitude_client.deciding.situations.table import Matrix, Numbers, groups, probability_table

REST = "rest"
"""The key of the situation in which nothing is mostly on."""
MOST_SITUATIONS = 12
"""More would not be told apart by a resident."""

_JOINT = "\n"
_REACH = 0.95
"""The share of a situation's own states that are near enough to enter it. The paper's mean shuts out half."""
_ROUNDING = 1e-9
_RARE = 0.05
_TELLING = 0.3
"""The share of a sensor's variance that a situation's principal components must hold."""


class Distance(StrEnum):
    EUCLIDEAN = auto()
    COSINE = auto()


@dataclass(frozen=True, slots=True)
class Situation:
    on: tuple[str, ...]
    """The things that are mostly on in it."""
    off: tuple[str, ...]
    """Those that are on in others, and hardly ever in this."""
    busy: tuple[str, ...]
    """Those that come and go in it, by its principal components."""
    share: float
    """Of the home's changes."""

    @property
    def key(self) -> str:
        """The same whenever it is discovered again."""
        return _JOINT.join(self.on) or REST


def things_in(key: str) -> list[str]:
    return [] if key == REST else key.split(_JOINT)


class Graph:
    def __init__(
        self,
        sensors: Sequence[str],
        changed: Numbers,
        states: Matrix,
        distance: Distance = Distance.EUCLIDEAN,
    ) -> None:
        """`changed` is the sensor of each event, and `states` has all the sensors after each, as 0 or 1."""
        self.sensors, self._distance = sensors, distance
        packed = states.astype(np.uint64) @ (np.uint64(1) << np.arange(len(sensors), dtype=np.uint64))
        _, first, which, counts = np.unique(
            packed, return_index=True, return_inverse=True, return_counts=True
        )
        points, weights = states[first], counts.astype(float)
        components = principal_components(points, weights)
        # Activities in a fixed order chain into one group, but n directions need n + 1 centres.
        fewest = max(components.shape[1] + 1, 2)
        k = min(max(groups(probability_table(changed, len(sensors))), fewest), MOST_SITUATIONS)
        labels = _merge_namesakes(points, weights, k_means(points, weights, k))
        members = [labels == label for label in range(labels.max() + 1)]
        self._centres = np.array(
            [np.average(points[each], axis=0, weights=weights[each]) for each in members]
        )
        # The paper reduces the states for speed. These axes keep all that tells the centres apart.
        self._axes = np.linalg.qr(np.hstack([self._centres.T, components]))[0]
        self._reduced_centres = self._centres @ self._axes
        distances = self._distances(points) + _ROUNDING
        self._reach = [
            float(np.quantile(distances[each, label], _REACH, weights=weights[each], method="inverted_cdf"))
            for label, each in enumerate(members)
        ]
        self.transitions = probability_table(labels[which], len(members))
        self._successors = [
            {number, *row.nonzero()[0].tolist()} for number, row in enumerate(self.transitions)
        ]
        self.situations = [
            self._describe(centre, points[each], weights[each], len(states))
            for centre, each in zip(self._centres, members, strict=True)
        ]

    def recognise(self, state: Matrix, present: int | None) -> int:
        """The nearest of the present situation and its successors, if one is near enough."""
        distances = self._distances(state).tolist()
        near = [number for number, reach in enumerate(self._reach) if distances[number] <= reach]
        if present is not None and not near:
            return present
        allowed = [] if present is None else [each for each in near if each in self._successors[present]]
        # The paper stays put if no successor fits, and so could be stuck by one step that it never saw.
        return min(allowed or range(len(distances)), key=distances.__getitem__)

    def _distances(self, states: Matrix) -> Matrix:
        """From one state, or from each of several, to each centre."""
        points, centres = (states @ self._axes)[..., None, :], self._reduced_centres
        if self._distance is Distance.EUCLIDEAN:
            offsets = points - centres
            lengths: Matrix = np.sqrt(np.vecdot(offsets, offsets))
            return lengths
        # One more axis, since a home in which all is off has no direction.
        across, own, theirs = (
            np.vecdot(*pair) + 0.25 for pair in ((points, centres), (points, points), (centres, centres))
        )
        cosines: Matrix = across / np.sqrt(own * theirs)
        return 1 - cosines

    def _describe(self, centre: Matrix, points: Matrix, weights: Matrix, events: int) -> Situation:
        telling = (principal_components(points, weights) ** 2).sum(axis=1) > _TELLING
        marks = centre > 0.5, (centre < _RARE) & (self._centres > 0.5).any(axis=0), telling & (centre <= 0.5)
        on, off, busy = (tuple(sorted(compress(self.sensors, mark))) for mark in marks)
        return Situation(on, off, busy, float(weights.sum() / events))


def _merge_namesakes(points: Matrix, weights: Matrix, labels: Numbers) -> Numbers:
    """Clusters in which the same things are mostly on are one situation to a resident."""
    found, labels = np.unique(labels, return_inverse=True)
    members = (labels == np.arange(len(found))[:, None]) * weights
    mostly_on = members @ points > members.sum(axis=1, keepdims=True) / 2
    merged: Numbers = np.unique(mostly_on, axis=0, return_inverse=True)[1][labels]
    return merged
