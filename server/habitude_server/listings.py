"""Teachers without their models: as the recommender takes them, as an operator sees them, and their end."""

import math
import time
from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from habitude_protos.descriptor import Descriptor
from habitude_protos.teacher import Skill
from habitude_protos.v1 import federation_pb2 as wire
from habitude_protos.v1.records_pb2 import ListingRecord, MemberRecord, StandingRecord
from habitude_protos.vocabulary import Kind, RoomType
from habitude_recommender.ranking import Listing
from habitude_server import keys
from habitude_server.policy import Policy, policy_of
from habitude_server.stores import Store, pages, records_of

FOLLOWED = keys.LISTING, keys.STANDING, keys.BAN
"""All that decides whether and how a teacher is offered, but for the policy."""


@dataclass(frozen=True)
class Shared:
    id: str
    label: str
    shared: datetime
    kinds: frozenset[Kind]
    room_types: frozenset[RoomType]
    skill: Skill
    helped: int
    harmed: int
    status: str
    """One of: offered, banned, below the bar."""


async def cards_of(store: Store, ids: Collection[str], policy: Policy) -> dict[str, wire.Match | None]:
    """Each teacher as it is offered, or None if it is not."""
    cards: dict[str, wire.Match | None] = dict.fromkeys(ids)
    for id, (listing, standing, ban) in (await records_of(store, ids, *FOLLOWED)).items():
        record, votes = ListingRecord.FromString(listing or b""), StandingRecord.FromString(standing or b"")
        if listing and not ban and not policy.objection(Skill.from_wire(record.skill)):
            cards[id] = wire.Match(
                teacher=id, home=record.home, skill=record.skill, helped=votes.helped, harmed=votes.harmed
            )
    return cards


def listing_of(card: wire.Match) -> Listing:
    home, skill = Descriptor.from_wire(card.home), Skill.from_wire(card.skill)
    return Listing(card.teacher, home, skill, card.helped, card.harmed)


async def describe(store: Store, ids: Collection[str], find: str = "") -> list[Shared]:
    """Those of the members that teach, with `find` in the id or the label."""
    policy, found = await policy_of(store), []
    for id, (member, listing, standing, ban) in (
        await records_of(store, ids, keys.MEMBER, *FOLLOWED)
    ).items():
        label = MemberRecord.FromString(member or b"").label
        if listing and find.casefold() in f"{id} {label}".casefold():
            record, votes = ListingRecord.FromString(listing), StandingRecord.FromString(standing or b"")
            home, skill = Descriptor.from_wire(record.home), Skill.from_wire(record.skill)
            status = "banned" if ban else "below the bar" if policy.objection(skill) else "offered"
            shared = datetime.fromtimestamp(int(record.shared), UTC)
            found.append(
                Shared(
                    id, label, shared, home.kinds, home.room_types, skill, votes.helped, votes.harmed, status
                )
            )
    return found


async def each_teacher(store: Store, find: str = "", start: str = "") -> AsyncIterator[Shared]:
    """In the order of their ids."""
    async for page in pages(store, keys.LISTING, start):
        for teacher in await describe(store, page, find):
            yield teacher


async def list_teachers(store: Store, find: str = "") -> list[Shared]:
    return [each async for each in each_teacher(store, find)]


def removal(member: str) -> dict[str, bytes | None]:
    return {prefix + member: None for prefix in keys.OF_A_TEACHER}


def withdrawal(member: str, listing: bytes | None) -> dict[str, bytes | None]:
    """A removal that no restore undoes. It is noted even without a listing, since a backup may hold one."""
    return removal(member) | {keys.WITHDRAWN + member: repr(now_but_after(shared_at(listing))).encode()}


def shared_at(listing: bytes | None) -> float:
    return ListingRecord.FromString(listing or b"").shared


def now_but_after(earlier: float) -> float:
    """Replicas' clocks differ, and a restore must know whether a share or a withdrawal came last."""
    return max(time.time(), math.nextafter(earlier, math.inf))
