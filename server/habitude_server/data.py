"""A server's data folder, and the store that it remembers."""

import fcntl
import os
import secrets
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from habitude_base.errors import HabitudeError
from habitude_base.files import make_private_folder
from habitude_base.stored import StoredFile
from habitude_server import keys
from habitude_server.stores import Store
from habitude_server.stores.sqlite import SqliteStore
lazy from habitude_server.stores.redis import RedisStore

SQLITE = "sqlite"
FORMAT = 1
"""Of the folder, the keys and the records under them."""

_DATABASE = "server.sqlite"
_NOTE = StoredFile("store.json", "store", str, "Delete it, and run the server with its --store.", FORMAT)


@asynccontextmanager
async def open_store(
    folder: Path, url: str | None = None, *, create: bool = False, restoring: bool = False
) -> AsyncIterator[Store]:
    """The store at `url`, which the folder then remembers, or else the one that it remembers.

    An empty store becomes a federation only for a new folder or a restore. Anywhere else it is a mistake,
    and a new authority would lock every member out.
    """
    remembered = _NOTE.read(folder)
    if remembered is None and not (create or restoring):
        raise HabitudeError(f"No server has run in {folder}. Start one with `habitude server run`.")
    make_private_folder(folder)
    url = url or remembered or SQLITE
    with _using(folder, alone=remembered not in (None, url)) as share:
        store = SqliteStore(folder / _DATABASE) if url == SQLITE else await RedisStore.open(url)
        try:
            await _check_or_found(
                store, folder, may_be_empty=restoring or not remembered, restoring=restoring
            )
            if url != remembered:
                _NOTE.write(folder, url)
            share()
            yield store
        finally:
            await store.close()


@contextmanager
def _using(folder: Path, *, alone: bool) -> Iterator[Callable[[], None]]:
    """A folder changes its store only while nobody uses it. What this gives lets others in again.

    Otherwise a server would go on with one store, while its operator revoked members in another.
    """
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
        except BlockingIOError:
            raise HabitudeError(
                f"{folder} is in use with another store. Stop its server first, or name a new folder."
            ) from None
        yield lambda: fcntl.flock(descriptor, fcntl.LOCK_SH)
    finally:
        os.close(descriptor)


async def _check_or_found(store: Store, folder: Path, *, may_be_empty: bool, restoring: bool) -> None:
    if (found := await store.get(keys.FORMAT)) is not None:
        check_format(int(found), f"The store of {folder}")
    elif may_be_empty:
        first = {keys.FORMAT: b"%d" % FORMAT, keys.IDENTITY: secrets.token_bytes(16)}
        await store.commit(first | ({keys.RESTORING: b""} if restoring else {}), {keys.FORMAT: None})
    else:
        raise HabitudeError(
            f"{folder} belongs to a federation, but this store is empty. Fill it from a backup with "
            "`habitude server restore`, or use a new folder for a new federation."
        )
    if not restoring and await store.get(keys.RESTORING) is not None:
        raise HabitudeError(f"A restore into the store of {folder} did not finish. Run it again.")


async def why_unfit(store: Store) -> str | None:
    """A Redis that came back empty must not be taken for a federation with no members."""
    format, restoring = await store.get_many([keys.FORMAT, keys.RESTORING])
    if restoring is not None:
        return "A restore is under way."
    return None if format else "The store is empty. Restore it from a backup."


def check_format(found: int, what: object) -> None:
    if found > FORMAT:
        raise HabitudeError(f"{what} was written by a newer habitude. Upgrade to open it.")
