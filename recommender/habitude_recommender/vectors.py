"""Descriptors as points, so that those with a high likeness are near each other.

This is all that the index knows of descriptors. A point has few parts that are not zero, and only those are
kept, so its memory does not depend on the number of dimensions.
"""

import struct
from collections.abc import Sequence
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from habitude_protos.descriptor import Descriptor
from habitude_protos.vocabulary import KIND_NUMBER, ROOM_TYPE_NUMBER, Kind, RoomType

type Floats = NDArray[np.float32]
type Point = bytes
"""Of unit length: a column and a value for each part that is not zero."""
type Aspect = RoomType | None
"""What is compared: the rooms of one type, or for None whole homes."""

_PART = np.dtype([("column", "<u2"), ("value", "<u2")])
_pack = struct.Struct("<HH").pack
_ONE = 0xFFFF
"""Values are whole numbers, which numpy reads far quicker than short floats."""
_USES = len(Kind)
_ROOM = {room_type: len(Kind) * (2 + number) for room_type, number in ROOM_TYPE_NUMBER.items()}
_USE_SHARE = 0.15


def dimensions(aspect: Aspect) -> int:
    return len(Kind) * (2 + len(RoomType) if aspect is None else 1)


def point(home: Descriptor, aspect: Aspect) -> Point:
    """`home` is already within the aspect."""
    pooled = home.pooled()
    blocks = [(1.0, [(KIND_NUMBER[kind], weight) for (kind, _), weight in pooled.items()])]
    if aspect is None:
        placed = [
            (_ROOM[room] + KIND_NUMBER[kind], weight) for (room, kind, _), weight in home.placed().items()
        ]
        # A new home is taken to use what it has most of.
        uses: list[tuple[Kind, float]] = [each for each in home.uses.items() if each[1]] or [
            (kind, weight) for (kind, controllable), weight in pooled.items() if controllable
        ]
        used = [(_USES + KIND_NUMBER[kind], weight) for kind, weight in uses]
        half = (1 - _USE_SHARE) / 2
        blocks = [(half, blocks[0][1]), (half, placed), (_USE_SHARE, used)]
    squares: dict[int, float] = {}
    for share, weights in blocks:
        scale = share / sum([weight for _, weight in weights])
        for column, weight in weights:
            squares[column] = squares.get(column, 0) + weight * scale
    return b"".join([_pack(column, int(_ONE * sqrt(squares[column]) + 0.5)) for column in sorted(squares)])


def likeness_at(product: float) -> float:
    """Tanimoto's index of two points. Between square roots it behaves much like Jaccard's."""
    return product / (2 - product)


def dense(points: Sequence[Point], dimensions: int) -> Floats:
    parts, sizes = _parts(points)
    matrix = np.zeros((len(points), dimensions), np.float32)
    matrix[np.arange(len(points)).repeat(sizes), parts["column"]] = parts["value"] / _ONE
    return matrix


def products(vector: Floats, points: Sequence[Point]) -> Floats:
    """The inner product of a dense vector with each of at least one point."""
    parts, sizes = _parts(points)
    terms: Floats = vector.take(parts["column"]) * parts["value"]
    return np.add.reduceat(terms, sizes.cumsum() - sizes) / np.float32(_ONE)


def _parts(points: Sequence[Point]) -> tuple[NDArray[np.void], NDArray[np.intp]]:
    sizes = np.fromiter(map(len, points), np.intp, len(points)) // _PART.itemsize
    return np.frombuffer(b"".join(points), _PART), sizes
