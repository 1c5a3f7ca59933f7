"""All of a server's state is behind a few primitives, so that each feature is written once."""

from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from itertools import batched
from typing import NamedTuple, Protocol

type Values = Mapping[str, bytes | None]
"""By key. None stands for no value."""

FEED_LENGTH = 1_000_000
"""How many writes a store remembers, and so how far behind a replica's snapshot may be."""
PAGE = 500


class Changes(NamedTuple):
    position: int
    keys: list[str] | None
    """None if the feed no longer reaches back so far, and the reader must scan."""


class Store(Protocol):
    """A failure is a StorageError. A commit that ends in one was either made whole or not at all."""

    async def get(self, key: str) -> bytes | None: ...

    async def get_many(self, keys: Sequence[str]) -> list[bytes | None]:
        """All at one moment."""

    def scan(self, prefix: str, start: str = "", page: int = PAGE) -> AsyncIterator[tuple[str, bytes]]:
        """In the order of the keys, from `prefix + start` on. It holds a page of values at a time."""

    async def size(self, prefix: str) -> int:
        """How many keys a scan would give."""

    async def commit(self, writes: Values, expected: Values = frozendict()) -> bool:
        """Write all, durably, if every expected value still holds. Otherwise write nothing."""

    async def count(self, key: str, seconds: int) -> int:
        """Add one to a counter that starts again after so long, and give its value."""

    async def changes(self, after: int | None) -> Changes:
        """The keys written since a position. A reader that has none yet is told to scan."""

    async def changed_values(self, after: int) -> Values | None:
        """The same keys with their values, all at one moment."""

    async def close(self) -> None: ...


async def pages(
    store: Store, prefix: str, start: str = "", size: int = PAGE
) -> AsyncIterator[dict[str, bytes]]:
    """A scan by the page, with the prefix taken off the keys, so that what goes with each is read at once."""
    page = {}
    async for key, value in store.scan(prefix, start, size):
        page[key.removeprefix(prefix)] = value
        if len(page) == size:
            yield page
            page = {}
    if page:
        yield page


async def records_of(
    store: Store, ids: Collection[str], *prefixes: str
) -> dict[str, tuple[bytes | None, ...]]:
    """For each id, its value under each prefix, all at one moment."""
    values = await store.get_many([prefix + id for id in ids for prefix in prefixes])
    return dict(zip(ids, batched(values, len(prefixes), strict=True), strict=True))


async def clear(store: Store, prefix: str) -> int:
    """Delete every key with a prefix, and count them."""
    count = 0
    async for page in pages(store, prefix):
        await store.commit({prefix + id: None for id in page})
        count += len(page)
    return count
