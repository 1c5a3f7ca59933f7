"""The common model. A version is the number of the round that published it, and 0 is the starter."""

from dataclasses import dataclass

from habitude_base.errors import HabitudeError
from habitude_protos.rounds import decode_common
from habitude_protos.weights import BadModel, Weights, starter
from habitude_server import audit
from habitude_server.refusals import NotFound
from habitude_server.rounds import keys
from habitude_server.rounds.lease import record_of
from habitude_server.stores import Store


@dataclass(frozen=True)
class Version:
    number: int
    model: Weights
    parent: int = 0
    lineage: tuple[bytes, ...] = ()


@dataclass(frozen=True)
class RolledBack:
    was: int
    now: int


async def current_number(store: Store) -> int:
    return int(await store.get(keys.COMMON) or 0)


async def current_version(store: Store) -> Version:
    """After an upgrade that changes the network's inputs, the starter stands until the next round."""
    try:
        return await _version(store, await current_number(store))
    except BadModel:
        return await _version(store, 0)


async def roll_back(store: Store, to: int | None = None, by: str | None = None) -> RolledBack:
    """Make any published version the common model; by default, the one that the present one grew from."""
    was = await current_number(store)
    if to is None and not was:
        raise HabitudeError("The common model is the starter, so there is nothing to roll back.")
    wanted = await _version(store, (await current_version(store)).parent if to is None else to)
    noted = audit.entry(by, "roll back", f"from version {was} to {wanted.number}")
    await store.commit({keys.COMMON: b"%d" % wanted.number, **noted})
    return RolledBack(was, wanted.number)


async def _version(store: Store, number: int) -> Version:
    if not number:
        return Version(0, starter())
    if (model := await store.get(keys.model(number))) is None:
        raise NotFound(f"Round {number} published no model. `habitude server rounds` lists those that did.")
    record = await record_of(store, number)
    return Version(number, decode_common(model), record.parent, tuple(record.lineage))
