"""Simulated households. The same seeds always give the same home and the same events."""

from dataclasses import dataclass, replace

from habitude.lab.simulator.chance import Dice
from habitude.lab.simulator.day import Day
from habitude.lab.simulator.flat import Fitting, Flat
from habitude.lab.simulator.log import Log
from habitude.lab.simulator.ways import Way
from habitude_client.home.events import Event
from habitude_client.home.model import Home

_LONGEST_DAYS = 365


@dataclass(frozen=True)
class Recording:
    home: Home
    events: list[Event]


@dataclass(frozen=True)
class Household:
    """Three seeds. Households that share some of them are a family: alike, but not the same."""

    flat: int
    way: int
    people: int
    alterations: float = 0
    """The share of the flat's things that these people wired up differently."""

    @staticmethod
    def of(seed: int) -> Household:
        return Household(seed, seed, seed)

    @property
    def fitting(self) -> Fitting:
        return Flat(self.flat).fitting

    def relative(self, people: int, alterations: float = 0) -> Household:
        """Other people, with the same flat and way of life."""
        return replace(self, people=people, alterations=alterations)

    def live(self, actions: int) -> Recording:
        flat = Flat(self.flat, self.alterations, self.people)
        way = Way(self.way, flat, self.people)
        events = events_of(flat, way, Dice("life", self.flat, self.way, self.people), actions)
        return Recording(replace(flat.home, name=f"simulated-{self.flat}-{self.way}-{self.people}"), events)


def events_of(flat: Flat, way: Way, dice: Dice, actions: int) -> list[Event]:
    """Whole days, until there have been about so many actions or a year has passed."""
    log = Log(flat, dice, way.set_points[0])
    for day in range(_LONGEST_DAYS):
        log.daylight(day)
        for resident in way.residents:
            Day(flat, way, resident, log, dice, day).live()
        if log.operations >= actions:
            break
    return log.events()
