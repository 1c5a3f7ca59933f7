"""Every (thing, value) that could be the next action, each under a number that stays."""

import numpy as np

from habitude_client.deciding.arrays import Ints
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.home.values import OPPOSITE, Meaning, meaning, usual_values

MOST_VALUES = 20
"""For one thing. Past it, a new value takes the number of the one that was set longest ago."""

_THING, _DIRECTION, _OPEN, _SEAT = range(4)


class Candidates:
    def __init__(self, plan: Floorplan) -> None:
        self.values: list[str] = []
        self._by_thing: list[dict[str, int]] = [{} for _ in plan.things]  # by key, set longest ago first
        self._guessed = [thing.controllable for thing in plan.things]
        self._table = np.zeros((4, 2 * int(plan.controllable.sum()) + MOST_VALUES), np.intp)
        for number, thing in enumerate(plan.things):
            if thing.controllable:
                for value in usual_values(thing.kind):
                    self._table[_OPEN, self._add(number, value)] = True

    def open(self) -> tuple[Ints, Ints, Ints, Ints]:
        """The candidates that could be chosen now: their numbers, things, directions and seats."""
        numbers = self._table[_OPEN].nonzero()[0]
        things, directions, _, seats = self._table[:, numbers]
        return numbers, things, directions, seats

    def of(self, thing: int) -> list[int]:
        return list(self._by_thing[thing].values())

    def find(self, thing: int, value: Meaning) -> int | None:
        return self._by_thing[thing].get(value.key)

    def is_open(self, number: int) -> bool:
        return bool(self._table[_OPEN, number])

    def seats(self, numbers: Ints) -> Ints:
        return self._table[_SEAT, numbers]

    def move(self, number: int, seat: int) -> None:
        self._table[_SEAT, number] = seat

    def know(self, thing: int, value: Meaning) -> int:
        """The number of a value that a thing has just shown. It can be set to the opposite too."""
        known = self._by_thing[thing]
        if self._guessed[thing]:
            self._guessed[thing] = False
            if value.key not in known:
                self._table[_OPEN, self.of(thing)] = False
                known.clear()
        number = known.pop(value.key) if value.key in known else self._add(thing, value.text)
        known[value.key], self.values[number] = number, value.text
        # Nothing can be set to not_home: beside "home", a list of options has "away" or the like.
        if OPPOSITE.get(value.text) not in (None, "not_home", *known):
            self._add(thing, OPPOSITE[value.text])
        return number

    def settle(self, thing: int, current: int | None) -> None:
        """A thing can be set to anything but its current value, and to nothing while it has none."""
        for number in self._by_thing[thing].values():
            self._table[_OPEN, number] = current is not None and number != current

    def _add(self, thing: int, text: str) -> int:
        known, value = self._by_thing[thing], meaning(text)
        assert value is not None
        if len(known) == MOST_VALUES:
            number = known.pop(next(iter(known)))
            self.values[number] = text
        else:
            number = len(self.values)
            self.values.append(text)
            if number == self._table.shape[1]:
                self._table = np.hstack([self._table, np.zeros_like(self._table)])
        known[value.key] = number
        self._table[:_SEAT, number] = thing, value.direction, False
        return number
