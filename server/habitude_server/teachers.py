"""What members share, and what becomes of it."""

import time

from habitude_protos import habit_templates
from habitude_protos.teacher import Skill, Teacher
from habitude_protos.v1.records_pb2 import ListingRecord
from habitude_protos.weights import encode
from habitude_server import audit, keys
from habitude_server.listings import now_but_after, removal, shared_at, withdrawal
from habitude_server.members import named
from habitude_server.policy import Policy, policy_of
from habitude_server.refusals import NotAdmitted, NotAMember, NotFound
from habitude_server.stores import Store, pages

_DAY = 24 * 3600


async def publish(store: Store, member: str, teacher: Teacher) -> None:
    """Keep a teacher in place of the member's last. It is written afresh, so nothing else rides along."""
    if objection := (await policy_of(store)).objection(teacher.skill):
        raise NotAdmitted(f"This teacher {objection}. Share again when the home has more history.")
    record = ListingRecord(home=teacher.home.to_wire(), skill=teacher.skill.to_wire())
    parts = {
        keys.MODEL + member: encode(teacher.model),
        keys.HABITS + member: habit_templates.encode(teacher.habits),
    }
    # A member that is revoked or banned meanwhile must not leave a teacher behind.
    conditions = [prefix + member for prefix in (keys.MEMBER, keys.BAN, keys.WITHDRAWN)]
    while True:
        membership, ban, withdrawn = found = await store.get_many(conditions)
        if membership is None:
            raise NotAMember
        if ban:
            raise NotAdmitted("The operator has banned this member from teaching. It can still learn.")
        record.shared = now_but_after(float(withdrawn or 0))
        writes = {keys.LISTING + member: record.SerializeToString(), **parts}
        if await store.commit(writes, dict(zip(conditions, found, strict=True))):
            return


async def withdraw(store: Store, member: str) -> bool:
    """Say whether there was a teacher."""
    conditions = [keys.MEMBER + member, keys.LISTING + member]
    while True:
        membership, listing = found = await store.get_many(conditions)
        if membership is None:
            raise NotAMember
        if await store.commit(withdrawal(member, listing), dict(zip(conditions, found, strict=True))):
            return listing is not None


async def parts_of(store: Store, teacher: str) -> tuple[bytes, bytes]:
    """The model and the habits of a teacher that is on offer."""
    own = [prefix + teacher for prefix in (keys.LISTING, keys.MODEL, keys.HABITS, keys.BAN)]
    listing, model, habits, ban, policy = await store.get_many([*own, keys.POLICY])
    skill = Skill.from_wire(ListingRecord.FromString(listing or b"").skill)
    if model is None or ban or Policy.of(policy).objection(skill):
        raise NotFound("That teacher has been withdrawn.")
    return model, habits or b""


async def set_ban(store: Store, member: str, by: str, *, banned: bool) -> None:
    """A banned member's teacher is kept but not offered, and it cannot share another."""
    while True:
        membership = await store.get(keys.MEMBER + member) if member.isascii() else None
        noted = audit.entry(by, "ban" if banned else "unban", await named(store, member))
        if await store.commit(
            {keys.BAN + member: b"banned" * banned, **noted}, {keys.MEMBER + member: membership}
        ):
            return


async def expire(store: Store) -> int:
    """Delete the teachers that have not been shared again for too long, and count them."""
    if not (days := (await policy_of(store)).stale_days):
        return 0
    count, oldest = 0, time.time() - days * _DAY
    async for page in pages(store, keys.LISTING):
        if stale := {id: stored for id, stored in page.items() if shared_at(stored) < oldest}:
            writes = {key: None for id in stale for key in removal(id)}
            # If one is shared again meanwhile, the rest wait for the next sweep.
            count += len(stale) * await store.commit(writes, {keys.LISTING + id: stale[id] for id in stale})
    return count
