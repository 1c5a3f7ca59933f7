"""The way out when the federation's key is lost or exposed.

Whoever has the old key can pose as the server, collect tokens, and sign anything. So nothing that rests on
that key can vouch for the new one: each member hears of it from the operator, in an invite of its own.
"""

from habitude_base.progress import Progress, unwatched
from habitude_protos.v1.records_pb2 import MemberRecord
from habitude_server import audit, keys
from habitude_server.authority import new_authority
from habitude_server.stores import Store, clear, pages, records_of


async def rekey(store: Store, by: str, progress: Progress = unwatched) -> int:
    """Void all that the old key may have given away, and count the members. If cut short, run it again."""
    for prefix in (keys.INVITE, keys.LOGIN):
        await clear(store, prefix)
    count, done = await store.size(keys.MEMBER), 0
    async for page in pages(store, keys.MEMBER):
        await _void_tokens(store, list(page))
        progress("Voiding tokens", min((done := done + len(page)) / (count or 1), 1))
    # Last, so that a new key in the audit trail means that all was done.
    await store.commit({keys.AUTHORITY: new_authority(), **audit.entry(by, "replace key")})
    return done


async def _void_tokens(store: Store, ids: list[str]) -> None:
    while True:
        found = await records_of(store, ids, keys.MEMBER)
        expected = {keys.MEMBER + id: stored for id, (stored,) in found.items() if stored}
        if await store.commit({key: _without_token(stored) for key, stored in expected.items()}, expected):
            return


def _without_token(stored: bytes) -> bytes:
    record = MemberRecord.FromString(stored)
    record.ClearField("token_hash")
    return record.SerializeToString()
