"""Descriptors of many simulated homes, each from a flat of its own.

The simulator furnishes flats with a part of the vocabulary, so each home also gets a few gadgets from all of
it, which makes the search harder. Shares of use are drawn, since living in a million homes would take days.
"""

import random
from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, batched, product
from pathlib import Path

from habitude.lab.simulator.flat import Flat
from habitude.terminal import progress_bars
from habitude_client.federation.describing import public_part
from habitude_protos.descriptor import Descriptor, Holding
from habitude_protos.vocabulary import PRIVATE, SENSORS, Kind, RoomType

_HOLDINGS = [Holding(*each) for each in product(RoomType, Kind, (False, True))]
_NUMBER = {holding: number for number, holding in enumerate(_HOLDINGS)}
_GADGETS = [
    each for each in _HOLDINGS if each.kind not in PRIVATE and each.controllable != (each.kind in SENSORS)
]
random.Random(0).shuffle(_GADGETS)
_POPULARITY = list(accumulate(1 / rank for rank in range(1, len(_GADGETS) + 1)))
_LOT = 1000
_STRANGERS = 10**9


def teachers(count: int, cache: Path | None = None) -> Iterator[Descriptor]:
    """Furnishing takes half a millisecond a flat. A `cache` folder keeps the flats for the next run."""
    with progress_bars() as progress:
        for seeds in batched(range(count), _LOT, strict=False):
            progress("Furnishing flats", seeds[0] / count)
            for seed, things in zip(seeds, _lot(seeds, cache), strict=True):
                yield _described(seed, array("H", things), lived_in=True)


def students(count: int) -> list[Descriptor]:
    """From other flats than any teacher's. Half are new, and so have no shares of use."""
    seeds = range(_STRANGERS, _STRANGERS + count)
    return [_described(seed, _things(seed), lived_in=seed % 2 == 0) for seed in seeds]


def _lot(seeds: tuple[int, ...], cache: Path | None) -> list[bytes]:
    kept = cache and cache / f"{seeds[0]}-{seeds[-1]}"
    if kept and kept.exists():
        return [bytes.fromhex(line) for line in kept.read_text().split()]
    lot = [_things(seed).tobytes() for seed in seeds]
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text("\n".join(things.hex() for things in lot))
    return lot


def _things(seed: int) -> array[int]:
    home = public_part(Flat(seed).home)
    held = (Holding(home.room_type(each), each.kind, each.controllable) for each in home.things)
    return array("H", [_NUMBER[each] for each in held])


def _described(seed: int, numbers: array[int], *, lived_in: bool) -> Descriptor:
    dice = random.Random(seed)
    things = [_HOLDINGS[number] for number in numbers]
    things += dice.choices(_GADGETS, cum_weights=_POPULARITY, k=int(dice.expovariate(1 / 2)))
    kinds = Counter(each.kind for each in things if each.controllable and lived_in)
    return Descriptor.of(things, {kind: int(100 * n * dice.expovariate()) + 1 for kind, n in kinds.items()})
