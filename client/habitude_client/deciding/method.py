"""Makes a `Decider` of any way to give each open candidate a chance."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from habitude_client.deciding.arrays import Floats, zeros
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.onlooker import Glance, Onlooker
from habitude_client.home.events import Event


class Guess(NamedTuple):
    thing: str
    value: str
    probability: float


@dataclass(frozen=True, slots=True)
class Guesses:
    onlooker: Onlooker
    glance: Glance
    chances: Floats

    def suggestions(self) -> list[Guess]:
        things, values = self.onlooker.plan.things, self.onlooker.candidates.values
        rows = np.argsort(-self.chances, kind="stable")
        columns = (each[rows].tolist() for each in (self.glance.thing, self.glance.number, self.chances))
        return [
            Guess(things[thing].id, values[number], chance)
            for thing, number, chance in zip(*columns, strict=True)
        ]


class Method[Notes](ABC):
    """`Notes` are what it worked out when asked, and needs again in order to learn."""

    def __init__(self, plan: Floorplan) -> None:
        self.tracker = Onlooker(plan)
        self._asked: tuple[int, str | None, Glance, Notes] | None = None

    @abstractmethod
    def consider(self, glance: Glance, person: str | None) -> tuple[Floats, Notes]:
        """A chance for each of the open candidates, of which there is at least one."""

    @abstractmethod
    def learn(self, glance: Glance, notes: Notes, answer: int) -> None:
        """The candidate in this row was the next action."""

    def rank(self, at: int, person: str | None = None) -> Guesses:
        glance, chances = self.tracker.glance(at), zeros(0)
        if len(glance.number):
            chances, notes = self.consider(glance, person)
            self._asked = at, person, glance, notes
        return Guesses(self.tracker, glance, chances)

    def observe(self, event: Event) -> None:
        onlooker = self.tracker
        chosen = onlooker.candidate(event.thing, event.value) if onlooker.is_action(event) else None
        if chosen is not None:
            if self._asked is None or self._asked[:2] != (event.at, event.person):
                self.rank(event.at, event.person)
            assert self._asked is not None
            _, _, glance, notes = self._asked
            self.learn(glance, notes, int(glance.number.searchsorted(chosen)))
        self._asked = None
        onlooker.observe(event)
