"""Teachers as a student sees them: how close each is, why, and how far to trust it."""

from dataclasses import dataclass
from enum import StrEnum, auto

from habitude_base.errors import counted
from habitude_protos.teacher import Skill
from habitude_protos.vocabulary import Kind, RoomType
from habitude_recommender.ranking import Listing, Wanted, rank


class Closeness(StrEnum):
    CLOSE = auto()
    SIMILAR = auto()
    DISTANT = auto()
    UNLIKE = auto()


_LEAST_LIKENESS = {Closeness.CLOSE: 0.8, Closeness.SIMILAR: 0.6, Closeness.DISTANT: 0.15, Closeness.UNLIKE: 0}
_STEEPNESS = 8
"""Where simulated flats are three quarters alike, even people with the same ways gain most at low trust."""
_TRUST_IN_A_ROOM = 0.5
"""Beside that in a whole home: a room resembles another by chance more easily."""


@dataclass(frozen=True)
class Offer:
    teacher: str
    room_type: RoomType | None
    """Only rooms of this type were compared, and it speaks only for them."""
    likeness: float
    score: float
    """Likeness, adjusted for coverage, skill and what its students said."""
    kinds: frozenset[Kind]
    """What it can control."""
    skill: Skill
    helped: int
    harmed: int
    why: str

    @property
    def closeness(self) -> Closeness:
        return next(word for word, least in _LEAST_LIKENESS.items() if self.likeness >= least)

    @property
    def trust(self) -> float:
        """A home with other ways, followed fully, does worse than no teacher at all."""
        return self.likeness**_STEEPNESS * (1 if self.room_type is None else _TRUST_IN_A_ROOM)


def offers(wanted: Wanted, listings: list[Listing]) -> list[Offer]:
    """Best first, by the student's own reckoning."""
    return [
        Offer(
            each.teacher,
            wanted.room_type,
            match.likeness,
            match.score,
            each.home.kinds,
            each.skill,
            each.helped,
            each.harmed,
            _why(wanted, each),
        )
        for match in rank(wanted, listings)
        if (each := match.listing)
    ]


def _why(wanted: Wanted, listing: Listing) -> str:
    ours, theirs = wanted.home.within(wanted.room_type), listing.home.within(wanted.room_type)
    placed = sum(holding in theirs.buckets for holding in ours.buckets)
    lacking = sorted(kind.replace("_", " ") for kind in ours.kinds - theirs.kinds)
    subject = "It" if wanted.room_type is None else f"Its {wanted.room_type.replace('_', ' ')}"
    return (
        f"{subject} controls {len(ours.kinds & theirs.kinds)} of your {counted(len(ours.kinds), 'kind')} "
        f"of thing, and has {placed} of your {counted(len(ours.buckets), 'pair')} of kind and room"
        + (f". It has no {', '.join(lacking[:4])}{' and more' if lacking[4:] else ''}." if lacking else ".")
    )
