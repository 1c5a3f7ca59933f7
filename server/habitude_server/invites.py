"""Invites. The store keeps only the hash of each secret."""

import hashlib
import os
import time
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from habitude_base.errors import HabitudeError, counted, quoted
from habitude_protos.invite import Invite, addresses_in, code, host_and_port
from habitude_protos.v1.records_pb2 import InviteRecord
from habitude_server import audit, keys
from habitude_server.authority import Authority
from habitude_server.refusals import NotAdmitted, NotFound
from habitude_server.replicas import public_address
from habitude_server.stores import Store, pages

MOST_AT_ONCE = 10_000
_LONGEST_LABEL = 100
_ID_LENGTH = 12
_KEPT_SECONDS = 90 * 24 * 3600
"""After it has expired, so that whoever tries it is told why."""


@dataclass(frozen=True)
class Made:
    invite: str
    label: str

    def __str__(self) -> str:
        return f"{self.invite}  {self.label}".rstrip()

    @property
    def warning(self) -> str:
        hosts = [host_and_port(each)[0] for each in addresses_in(Invite.parse(self.invite).address)]
        if all(host in ("localhost", "::1") or host.startswith("127.") for host in hosts):
            return (
                "Only nodes on the server's own machine can use this. For others, run the server with "
                "--listen 0.0.0.0:PORT and --public NAME:PORT, and invite them then."
            )
        return ""


@dataclass(frozen=True)
class Open:
    id: str
    label: str
    uses: int
    admitted: int
    expires: datetime


async def make_invite(store: Store, uses: int, life: timedelta) -> Invite:
    [made] = await make_invites(store, [""], uses, life)
    return Invite.parse(made.invite)


async def make_invites(
    store: Store, labels: Sequence[str], uses: int, life: timedelta, by: str | None = None
) -> list[Made]:
    """One for each label, all or none. A member keeps the label of its invite."""
    _check_count(len(labels))
    records = [InviteRecord(uses=uses, label=_checked(label)) for label in labels]
    return await issue(store, records, life, by, "invite")


async def issue(
    store: Store, records: Sequence[InviteRecord], life: timedelta, by: str | None, action: str
) -> list[Made]:
    address, authority = await public_address(store), (await Authority.of(store)).fingerprint
    made, writes = [], {}
    for record in records:
        secret, record.expires = code(os.urandom(20)), int(time.time() + life.total_seconds())
        writes[invite_key(secret)] = record.SerializeToString()
        made.append(Made(str(Invite(address, authority, secret)), record.label))
    labels, uses = [each.label for each in made if each.label], records[0].uses
    named = ", ".join(labels[:5]) + (", …" if labels[5:] else "")
    detail = f"{len(made):,} × {counted(uses, 'use')}, {life / timedelta(1):g} days. {named}".rstrip()
    await store.commit({**writes, **audit.entry(by, action, detail)})
    return made


def numbered(labels: Sequence[str], count: int) -> list[str]:
    """So many for each label, told apart by a number."""
    _check_count(max(len(labels), 1) * count)
    return [
        f"{label} {n + 1}" if label and count > 1 else label for label in labels or [""] for n in range(count)
    ]


def spent(stored: bytes | None) -> InviteRecord:
    """An invite as it is after one more use."""
    if stored is None:
        raise NotAdmitted(
            "The server does not know this invite. Check that it was copied whole, or ask again."
        )
    record = InviteRecord.FromString(stored)
    if not record.uses:
        raise NotAdmitted("This invite has been used up. Ask the operator for a new one.")
    if record.expires <= time.time():
        raise NotAdmitted("This invite has expired. Ask the operator for a new one.")
    record.uses -= 1
    record.admitted += 1
    return record


async def open_invites(store: Store) -> list[Open]:
    """Those that can still admit someone, the last to expire first."""
    found = []
    async for key, stored in store.scan(keys.INVITE):
        each = InviteRecord.FromString(stored)
        if each.uses and each.expires > time.time():
            expires = datetime.fromtimestamp(each.expires, UTC)
            found.append(Open(_id(key), each.label, each.uses, each.admitted, expires))
    return sorted(found, key=lambda each: (-each.expires.timestamp(), len(each.label), each.label))


async def void_invite(store: Store, id: str, by: str) -> None:
    """By its id, or by the invite itself. Those whom it has admitted stay."""
    prefix = invite_key(Invite.parse(id).secret) if "/" in id else keys.INVITE + id
    if len(id) >= _ID_LENGTH and prefix.isascii():
        async for key, stored in store.scan(prefix):
            detail = f"{_id(key)} {InviteRecord.FromString(stored).label}"
            await store.commit({key: None, **audit.entry(by, "void invite", detail.rstrip())})
            return
    raise NotFound("There is no such invite. `habitude server invites` lists them.")


async def forget_old_invites(store: Store) -> None:
    long_ago = time.time() - _KEPT_SECONDS
    async for page in pages(store, keys.INVITE):
        if old := [id for id, stored in page.items() if InviteRecord.FromString(stored).expires < long_ago]:
            await store.commit({keys.INVITE + id: None for id in old})


def _check_count(count: int) -> None:
    if count > MOST_AT_ONCE:
        raise HabitudeError(f"Make at most {MOST_AT_ONCE:,} invites at once.")


def _checked(label: str) -> str:
    label = " ".join(label.split())
    if len(label) > _LONGEST_LABEL or any(unicodedata.category(c) in ("Cc", "Cs") for c in label):
        raise HabitudeError(
            f"The label {quoted(label)} is not plain text of at most {_LONGEST_LABEL} letters."
        )
    return label


def invite_key(secret: str) -> str:
    return keys.INVITE + hashlib.sha256(secret.encode()).hexdigest()


def _id(key: str) -> str:
    return key.removeprefix(keys.INVITE)[:_ID_LENGTH]
