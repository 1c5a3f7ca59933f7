"""A coarse, nameless summary of a home or part of one, and how alike two of them are."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from habitude_base.errors import HabitudeError
from habitude_protos.v1 import federation_pb2 as wire
from habitude_protos.vocabulary import KIND_NUMBER, ROOM_TYPE_NUMBER, Kind, RoomType

TOP_BUCKET = 8

_KINDS, _ROOM_TYPES = tuple(Kind), tuple(RoomType)
_BUCKETS = frozenset(range(1, TOP_BUCKET + 1))
_SENSOR_WEIGHT = 0.5
"""A sensor shapes what a model sees, but is never its answer."""
_USE_WEIGHT = 0.25


class Holding(NamedTuple):
    room_type: RoomType
    kind: Kind
    controllable: bool


_HOLDINGS = [[(Holding(room, kind, False), Holding(room, kind, True)) for kind in Kind] for room in RoomType]
"""By their numbers on the wire. Looking one up is several times quicker than making it."""


@dataclass(frozen=True)
class Descriptor:
    buckets: frozendict[Holding, int]
    """1 for one thing, 2 for two, 3 for up to four, 4 for up to eight, and so on."""
    uses: frozendict[Kind, int] = frozendict()
    """Tenths of all actions."""

    @classmethod
    def of(cls, things: Iterable[Holding], actions: Mapping[Kind, int] = frozendict()) -> Self:
        total = sum(actions.values())
        tenths = {kind: round(10 * count / total) for kind, count in sorted(actions.items()) if count}
        return cls(
            frozendict({holding: _bucket(count) for holding, count in sorted(Counter(things).items())}),
            frozendict({kind: share for kind, share in tenths.items() if share}),
        )

    @classmethod
    def from_wire(cls, message: wire.Descriptor) -> Self:
        try:
            buckets = {
                _HOLDINGS[each.room_type][each.kind][each.controllable]: each.bucket
                for each in message.holdings[: 2 * len(_KINDS) * len(_ROOM_TYPES)]
            }
            uses = {_KINDS[each.kind]: each.tenths for each in message.uses[: len(_KINDS)]}
        except IndexError:
            raise HabitudeError(
                "The descriptor has a kind or room type that is not in the vocabulary."
            ) from None
        if len(buckets) < len(message.holdings) or len(uses) < len(message.uses):
            raise HabitudeError("The descriptor lists something twice.")
        if not _BUCKETS.issuperset(buckets.values()) or max(uses.values(), default=0) > 10:
            raise HabitudeError("The descriptor has a count out of range.")
        if not any(holding.controllable for holding in buckets):
            raise HabitudeError("The descriptor has nothing controllable.")
        return cls(frozendict(buckets), frozendict(uses))

    def to_wire(self) -> wire.Descriptor:
        return wire.Descriptor(
            holdings=[
                wire.Holding(
                    room_type=ROOM_TYPE_NUMBER[room_type],
                    kind=KIND_NUMBER[kind],
                    controllable=controllable,
                    bucket=bucket,
                )
                for (room_type, kind, controllable), bucket in self.buckets.items()
            ],
            uses=[wire.Use(kind=KIND_NUMBER[kind], tenths=tenths) for kind, tenths in self.uses.items()],
        )

    @property
    def kinds(self) -> frozenset[Kind]:
        """Those that can be controlled."""
        return frozenset(holding.kind for holding in self.buckets if holding.controllable)

    @property
    def room_types(self) -> frozenset[RoomType]:
        """Those with something to control."""
        return frozenset(holding.room_type for holding in self.buckets if holding.controllable)

    def within(self, room_type: RoomType | None) -> Descriptor:
        """The part in rooms of one type, or for None the whole."""
        if room_type is None:
            return self
        return Descriptor(
            frozendict({held: n for held, n in self.buckets.items() if held.room_type is room_type})
        )

    def placed(self) -> dict[Holding, float]:
        """How much each holding counts in a comparison."""
        return {holding: _weight(holding.controllable, bucket) for holding, bucket in self.buckets.items()}

    def pooled(self) -> dict[tuple[Kind, bool], float]:
        """The same by kind alone, so that a lamp in another room is half a match."""
        totals: dict[tuple[Kind, bool], int] = {}
        for holding, bucket in self.buckets.items():
            key = holding[1:]
            totals[key] = totals.get(key, 0) + (1 << (bucket - 1))
        return {key: _weight(key[1], _bucket(total)) for key, total in totals.items()}


def likeness(one: Descriptor, other: Descriptor) -> float:
    """From 0 for nothing in common to 1 for the same summary."""
    things = (_overlap(one.placed(), other.placed()) + _overlap(one.pooled(), other.pooled())) / 2
    if not one.uses or not other.uses:
        return things
    return things * (1 - _USE_WEIGHT * (1 - _overlap(one.uses, other.uses)))


def coverage(wanted: Descriptor, teacher: Descriptor) -> float:
    """The share of the wanted controllable things whose kind the teacher knows."""
    known = teacher.kinds
    weights = {holding: weight for holding, weight in wanted.placed().items() if holding.controllable}
    return sum(weight for holding, weight in weights.items() if holding.kind in known) / sum(weights.values())


def bucket_in_words(bucket: int) -> str:
    most = 1 << (bucket - 1)
    return (
        str(most) if most <= 2 else f"over {most // 2}" if bucket == TOP_BUCKET else f"{most // 2 + 1}-{most}"
    )


def _bucket(count: int) -> int:
    return min((count - 1).bit_length() + 1, TOP_BUCKET)


def _weight(controllable: bool, bucket: int) -> float:
    return bucket * (1 if controllable else _SENSOR_WEIGHT)


def _overlap[K](one: Mapping[K, float], other: Mapping[K, float]) -> float:
    """Jaccard's index, with weights."""
    shared = sum(min(weight, other.get(key, 0)) for key, weight in one.items())
    return shared / (sum(one.values()) + sum(other.values()) - shared or 1)
