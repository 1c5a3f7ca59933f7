"""Who belongs to the federation."""

import hashlib
import hmac
import secrets
import time
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import batched

from habitude_base.errors import quoted
from habitude_protos.invite import code
from habitude_protos.v1.records_pb2 import ContactRecord, InviteRecord, MemberRecord
from habitude_server import audit, keys
from habitude_server.contacts import contact
from habitude_server.invites import Made, invite_key, issue, spent
from habitude_server.listings import withdrawal
from habitude_server.refusals import NotAdmitted, NotAMember, NotFound
from habitude_server.stores import PAGE, Store, pages, records_of
from habitude_server.votes import clear_votes

_SHORTEST_ATTEMPT = 32


@dataclass(frozen=True)
class Member:
    id: str
    label: str
    joined: datetime
    last_contact: datetime
    version: str
    """The release of habitude that it ran then, by its own report."""
    teaches: bool
    banned: bool
    locked_out: bool
    """The federation's key was replaced, and it has yet to return."""


async def admit(store: Store, secret: str, attempt: bytes = b"", release: str = "") -> tuple[str, str]:
    """The id and token of a new member, or of the one whose invite this is.

    Both follow from the attempt, so a node that never heard the answer can ask again with a spent invite.
    """
    if len(attempt) < _SHORTEST_ATTEMPT:
        attempt = secrets.token_bytes(_SHORTEST_ATTEMPT)
    drawn, key = hmac.digest(attempt, secret.encode(), "sha512"), invite_key(secret)
    id = InviteRecord.FromString(await store.get(key) or b"").member or drawn[:8].hex()
    token = f"{id}.{code(drawn[32:])}"
    read = [key, *(prefix + id for prefix in (keys.MEMBER, keys.REVOKED, keys.LISTING))]
    while True:
        unspent, stored, revoked, listing = found = await store.get_many(read)
        if _is_token_of(stored, token):
            return id, token
        invite = spent(unspent)
        if revoked or bool(stored) != bool(invite.member):
            raise NotAdmitted("This invite was for a member that has gone. Ask the operator for a new one.")
        joined = MemberRecord.FromString(stored).joined if stored else int(time.time())
        record = MemberRecord(token_hash=_hash(token), joined=joined, label=invite.label)
        writes = {
            key: invite.SerializeToString(),
            keys.MEMBER + id: record.SerializeToString(),
            keys.CONTACT + id: contact(release),
            # A node that joins knows of no teacher, and would not withdraw one when its history is forgotten.
            **(withdrawal(id, listing) if stored else {}),
        }
        if await store.commit(writes, dict(zip(read, found, strict=True))):
            return id, token


async def reinvite(store: Store, ids: Sequence[str], life: timedelta, by: str) -> list[Made]:
    """For each an invite that lets it back in as itself. Without ids, for all who are locked out."""
    if ids:
        labels = {id: (await _record(store, id)).label for id in ids}
    else:
        labels = {each.id: each.label async for each in each_member(store) if each.locked_out}
    made = []
    for lot in batched(labels, PAGE, strict=False):
        records = [InviteRecord(uses=1, label=labels[id], member=id) for id in lot]
        issued = await issue(store, records, life, by, "reinvite")
        made += [
            replace(each, label=f"{id} {each.label}".rstrip()) for id, each in zip(lot, issued, strict=True)
        ]
    return made


async def authenticate(store: Store, token: str) -> str:
    """The id of the member whose token this is."""
    id = token.partition(".")[0]
    if not _is_token_of(await store.get(keys.MEMBER + id), token):
        raise NotAMember
    return id


async def named(store: Store, id: str) -> str:
    """A member's id and label, for the audit trail."""
    return f"{id} {(await _record(store, id)).label}".rstrip()


async def revoke(store: Store, id: str, by: str | None = None) -> None:
    """Delete a member with its teacher, its votes and those on it."""
    await store.commit({**departure(id), **audit.entry(by, "revoke", await named(store, id))})
    await clear_votes(store, id)


def departure(id: str) -> dict[str, bytes | None]:
    """`clear_votes` follows it."""
    marks = {keys.REVOKED + id: b"%d" % time.time(), keys.DEPARTING + id: b""}
    return {prefix + id: None for prefix in keys.OF_A_MEMBER} | marks


async def each_member(store: Store, find: str = "", start: str = "") -> AsyncIterator[Member]:
    """In the order of their ids, those with `find` in the id or the label."""
    async for page in pages(store, keys.MEMBER, start):
        records = {id: MemberRecord.FromString(stored) for id, stored in page.items()}
        ids = [id for id, each in records.items() if find.casefold() in f"{id} {each.label}".casefold()]
        found = await records_of(store, ids, keys.CONTACT, keys.LISTING, keys.BAN)
        for id, (heard, listing, ban) in found.items():
            record, last = records[id], ContactRecord.FromString(heard or b"")
            joined, seen = (datetime.fromtimestamp(at, UTC) for at in (record.joined, last.seen))
            flags = bool(listing), bool(ban), not record.token_hash
            yield Member(id, record.label, joined, max(joined, seen), last.release, *flags)


async def list_members(store: Store, find: str = "") -> list[Member]:
    """The oldest first."""
    return sorted([each async for each in each_member(store, find)], key=lambda member: member.joined)


async def _record(store: Store, id: str) -> MemberRecord:
    if not id.isascii() or (stored := await store.get(keys.MEMBER + id)) is None:
        raise NotFound(f"There is no member {quoted(id)}. `habitude server members` lists them.")
    return MemberRecord.FromString(stored)


def _is_token_of(member: bytes | None, token: str) -> bool:
    return hmac.compare_digest(MemberRecord.FromString(member or b"").token_hash, _hash(token))


def _hash(token: str) -> bytes:
    """A token has 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(token.encode()).digest()
