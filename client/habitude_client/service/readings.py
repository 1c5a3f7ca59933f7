"""Which readings of a numeric sensor are worth a row in the journal."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

from habitude_client.home.events import MINUTE, Event
from habitude_client.home.model import Thing
from habitude_client.home.values import meaning
from habitude_protos.vocabulary import Kind


class _Step(NamedTuple):
    """A reading counts if it differs by both the amount and the share, and the wait is over."""

    amount: float
    share: float
    wait: int


# Each is a change that a person would notice. Light has no wait, since habits act on the dark.
_STEPS = {
    Kind.ILLUMINANCE: _Step(5, 0.35, 0),
    Kind.TEMPERATURE: _Step(0.5, 0, 10 * MINUTE),
    Kind.HUMIDITY: _Step(5, 0, 2 * MINUTE),
    Kind.POWER: _Step(20, 0.5, 10 * MINUTE),
}
_ANY_OTHER = _Step(0, 0.1, 10 * MINUTE)


def is_meaningful(kind: Kind, before: str, value: str, waited: int) -> bool:
    old, new = meaning(before), meaning(value)
    if old is None or new is None or old.number is None or new.number is None:
        return True
    step, difference = _STEPS.get(kind, _ANY_OTHER), abs(new.number - old.number)
    largest = max(abs(old.number), abs(new.number))
    return waited >= step.wait and difference >= max(step.amount, step.share * largest)


class Waiting:
    """Readings that came too soon. Most sensors report only changes, so these may never be said again."""

    def __init__(self) -> None:
        self._values: dict[str, Event] = {}
        self._due: list[tuple[int, str]] = []
        """A heap."""

    def keeps_back(self, thing: Thing, then: int, before: str, at: int, value: str) -> bool:
        """Whether a reading is not to be journalled now. `then` and `before` are of the last that was."""
        earlier, wait = self._values.pop(thing.id, None), _STEPS.get(thing.kind, _ANY_OTHER).wait
        if is_meaningful(thing.kind, before, value, at - then):
            return False
        if at - then < wait and is_meaningful(thing.kind, before, value, wait):
            self._values[thing.id] = Event(then + wait, thing.id, value)
            if earlier is None:
                heapq.heappush(self._due, (then + wait, thing.id))
        return True

    def until(self, at: int) -> Iterator[Event]:
        """Those whose wait is over, and that still stand."""
        while self._due and self._due[0][0] <= at:
            due, id = heapq.heappop(self._due)
            if id in self._values and self._values[id].at == due:
                yield self._values.pop(id)
