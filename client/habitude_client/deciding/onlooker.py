"""Follows a home's events and keeps its scene and candidates, without learning anything."""

from typing import NamedTuple

from habitude_client.deciding.arrays import Ints
from habitude_client.deciding.candidates import Candidates
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.moment import clock_of
from habitude_client.deciding.scene import Scene
from habitude_client.home.events import BY_PEOPLE, BY_SOMEONE, Event
from habitude_client.home.values import Direction, Meaning, meaning
from habitude_protos.vocabulary import MEASURED, Kind

_NOWHERE = frozenset({Kind.SUN})


class Glance(NamedTuple):
    """An instant and its open candidates: as much of a `Moment` as a simple method needs."""

    hour: float
    weekend: bool
    since_action: float
    number: Ints
    thing: Ints


class Onlooker:
    def __init__(self, plan: Floorplan) -> None:
        self.plan = plan
        self.scene = Scene(plan)
        self.candidates = Candidates(plan)

    def glance(self, at: int) -> Glance:
        _, hour, weekend, since_action = clock_of(self.scene, at / 1000)
        return Glance(hour, weekend, since_action, *self.candidates.open()[:2])

    def is_action(self, event: Event) -> bool:
        """Whether a person would change a controllable thing by this event, if it came next."""
        thing = self.plan.number.get(event.thing)
        return (
            thing is not None
            and event.cause in BY_PEOPLE
            and self.plan.things[thing].controllable
            and self.changes(thing, meaning(event.value))
        )

    def candidate(self, thing: str, value: str) -> int | None:
        """The number of a candidate, if it is open."""
        number, meant = self.plan.number.get(thing), meaning(value)
        found = None if number is None or meant is None else self.candidates.find(number, meant)
        return found if found is not None and self.candidates.is_open(found) else None

    def observe(self, event: Event) -> None:
        thing = self.plan.number.get(event.thing)
        if thing is None:
            return
        value, described = meaning(event.value), self.plan.things[thing]
        changes, at = self.changes(thing, value), event.at / 1000
        if described.controllable:
            chosen = value and self.candidates.know(thing, value)
            self.candidates.settle(thing, chosen)
            if value and chosen is not None and changes:
                by_person = event.cause in BY_SOMEONE
                self.scene.note_change(
                    thing, value.direction, at, shows_someone=by_person, person=event.person
                )
                if by_person:
                    self.scene.note_action(thing, chosen, value.direction, at)
        elif value and described.kind is Kind.PRESENCE and value.key in self.plan.room_named:
            # A tracker whose value is a room says where one person is.
            self.scene.note_change(thing, value.direction, at, shows_someone=False)
            self.scene.note_someone(self.plan.room_named[value.key], at, event.person or described.label)
        elif value and changes and described.kind not in MEASURED:
            # A sensor that times out says nothing of where anyone is.
            shows_someone = value.direction is not Direction.OFF and described.kind not in _NOWHERE
            self.scene.note_change(thing, value.direction, at, shows_someone=shows_someone)
        self.scene.set(thing, value)

    def changes(self, thing: int, value: Meaning | None) -> bool:
        return value is not None and self.scene.keys[thing] not in (None, value.key)
