"""k-means (section 4.2.2) and principal components (4.2.3), over distinct states and how often each came."""

import numpy as np

from habitude_client.deciding.situations.table import Matrix, Numbers

_STARTS, _ROUNDS = 4, 30


def k_means(points: Matrix, weights: Matrix, k: int) -> Numbers:
    """Each point's cluster. The best of a few seeded k-means++ starts."""
    chance = np.random.default_rng(0)
    tries = [_settle(points, weights, _spread_out(points, weights, k, chance)) for _ in range(_STARTS)]
    return min(tries, key=lambda each: each[0])[1]


def principal_components(points: Matrix, weights: Matrix) -> Matrix:
    """The feature matrix: as columns, the eigenvectors whose eigenvalues are at least the mean."""
    centred = points - np.average(points, axis=0, weights=weights)
    values, vectors = np.linalg.eigh((centred.T * weights) @ centred / weights.sum())
    return vectors[:, values >= max(values.mean() - 1e-12, 1e-9)][:, ::-1]


def _spread_out(points: Matrix, weights: Matrix, k: int, chance: np.random.Generator) -> Matrix:
    chosen, appeal = list[int](), weights
    lengths, nearest = np.vecdot(points, points), np.full(len(points), np.inf)
    while len(chosen) < k and appeal.sum() > 1e-9:
        chosen.append(last := int(chance.choice(len(points), p=appeal / appeal.sum())))
        nearest = np.minimum(nearest, lengths - 2 * (points @ points[last]) + lengths[last]).clip(0)
        appeal = weights * nearest
    return points[chosen]


def _settle(points: Matrix, weights: Matrix, centres: Matrix) -> tuple[float, Numbers]:
    """The sum of squares, less the points' own lengths, which no centre changes. And each point's cluster."""
    for _ in range(_ROUNDS):
        distances = np.vecdot(centres, centres)[:, None] - (2 * centres) @ points.T
        labels = distances.argmin(axis=0)
        members = (labels == np.unique(labels)[:, None]) * weights
        before, centres = centres, members @ points / members.sum(axis=1, keepdims=True)
        if np.array_equal(before, centres):
            break
    return float(distances.min(axis=0) @ weights), labels
