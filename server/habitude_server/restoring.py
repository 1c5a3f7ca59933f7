"""Put a backup into a store, empty or not.

The backup adds what the store lacks and replaces nothing newer, and a withdrawal or revocation in either
holds for both. So a restore loses nothing, can run beside live replicas, and can be run again if cut short.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import batched
from pathlib import Path

from habitude_base.errors import HabitudeError
from habitude_base.progress import Progress, unwatched
from habitude_server import audit, keys
from habitude_server.backups import PAGE, Backup, open_backup
from habitude_server.data import open_store
from habitude_server.listings import removal, shared_at
from habitude_server.members import departure
from habitude_server.rounds import keys as rounds
from habitude_server.stores import Store, clear, records_of
from habitude_server.votes import Ballot, cast, finish_departures

_CONSULTED = keys.REVOKED, keys.MEMBER, keys.CONTACT, keys.BAN, keys.WITHDRAWN, keys.LISTING
_STATE_OF_ROUNDS = rounds.LATEST, rounds.OPEN, rounds.COMMON, rounds.SCHEDULE


@dataclass(frozen=True)
class Restored:
    members: int
    teachers: int
    """In the store afterwards."""
    voided_invites: int


async def restore(
    folder: Path, url: str | None, file: Path, by: str, progress: Progress = unwatched
) -> Restored:
    with open_backup(file, progress) as backup:
        async with open_store(folder, url, restoring=True) as store:
            await _adopt_authority(store, backup, file)
            voided = await clear(store, keys.INVITE)
            for stage, prefix in (("Revoking", keys.REVOKED), ("Restoring members", keys.MEMBER)):
                for lot in _lots(backup, prefix, stage, progress):
                    await _restore_members(store, backup, list(lot))
            await finish_departures(store)
            for lot in _lots(backup, keys.VOTE, "Restoring outcomes", progress):
                await cast(
                    store, {Ballot(*pair.split("/")): vote for pair, vote in lot.items()}, replacing=False
                )
            await _restore_rounds(store, backup)
            await _restore_the_rest(store, backup)
            await store.commit({keys.RESTORING: None, **audit.entry(by, "restore", str(file))})
            return Restored(await store.size(keys.MEMBER), await store.size(keys.LISTING), voided)


async def _adopt_authority(store: Store, backup: Backup, file: Path) -> None:
    """A server that was started before the restore has made one of its own, which nobody may trust yet."""
    if await store.get(keys.AUTHORITY) != (authority := backup.get(keys.AUTHORITY)):
        if await store.size(keys.MEMBER):
            raise HabitudeError(
                f"{file} is of another federation than this store, or from before its key was replaced. "
                "Restore it into a new one."
            )
        # Members will now trust it, and must not be told that they are strangers before their turn comes.
        await store.commit({keys.AUTHORITY: authority, keys.RESTORING: b""})


async def _restore_members(store: Store, backup: Backup, ids: list[str]) -> None:
    while True:
        writes: dict[str, bytes | None] = {}
        expected: dict[str, bytes | None] = {}
        for id, values in (await records_of(store, ids, *_CONSULTED)).items():
            stored = dict(zip(_CONSULTED, values, strict=True))
            expected |= {prefix + id: value for prefix, value in stored.items()}
            writes |= _merged(backup, id, stored)
        if not writes or await store.commit(writes, expected):
            return


def _merged(backup: Backup, id: str, stored: dict[str, bytes | None]) -> dict[str, bytes | None]:
    """The writes for one member."""
    if stored[keys.REVOKED]:
        return {}
    if backup.get(keys.REVOKED + id):
        return departure(id)
    writes: dict[str, bytes | None] = {
        prefix + id: value
        for prefix in (keys.MEMBER, keys.CONTACT, keys.BAN)
        if stored[prefix] is None and (value := backup.get(prefix + id)) is not None
    }
    withdrawn = max(float(stored[keys.WITHDRAWN] or 0), float(backup.get(keys.WITHDRAWN + id) or 0))
    if withdrawn > float(stored[keys.WITHDRAWN] or 0):
        writes[keys.WITHDRAWN + id] = repr(withdrawn).encode()
    ours, theirs = shared_at(stored[keys.LISTING]), shared_at(backup.get(keys.LISTING + id))
    if theirs > max(ours, withdrawn):
        return writes | {key: backup.get(key) for key in removal(id)}
    return writes | removal(id) if 0 < ours <= withdrawn else writes


async def _restore_rounds(store: Store, backup: Backup) -> None:
    """The side that knows the later round says which is open, which model stands, and what is scheduled."""
    latest, is_new = await store.get_many([rounds.LATEST, keys.RESTORING])
    ours, theirs = int(latest or 0), int(backup.get(rounds.LATEST) or 0)
    if theirs > ours or (theirs == ours and is_new is not None):
        # The store may have seen only the start of its last round.
        later = (key(number) for number in range(ours, theirs + 1) for key in (rounds.model, rounds.record))
        for lot in batched(later, PAGE, strict=False):
            await store.commit({key: value for key in lot if (value := backup.get(key))})
        await store.commit({key: backup.get(key) for key in _STATE_OF_ROUNDS}, {rounds.LATEST: latest})


async def _restore_the_rest(store: Store, backup: Backup) -> None:
    done = (*keys.OF_A_MEMBER, keys.REVOKED, keys.VOTE, *_STATE_OF_ROUNDS, rounds.REQUEST)
    for lot in batched((key for key in backup.names() if not key.startswith(done)), PAGE, strict=False):
        while missing := [
            key for key, value in zip(lot, await store.get_many(lot), strict=True) if value is None
        ]:
            await store.commit({key: backup.get(key) for key in missing}, dict.fromkeys(missing))


def _lots(backup: Backup, prefix: str, stage: str, progress: Progress) -> Iterator[dict[str, bytes]]:
    size = backup.size(prefix)
    for number, lot in enumerate(batched(backup.scan(prefix), PAGE, strict=False)):
        progress(stage, number * PAGE / size)
        yield {key.removeprefix(prefix): value for key, value in lot}
