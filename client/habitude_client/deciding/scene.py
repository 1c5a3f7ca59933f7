"""What is true of the home now: each thing's value, what changed last, and where people seem to be."""

import math

import numpy as np

from habitude_client.deciding.arrays import zeros
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.home.values import Direction, Meaning
from habitude_protos.vocabulary import Kind

NOTHING = -1

SWITCHED_ON, OCCUPIED, MOVING = range(3)
"""The rows of `Scene.lively`."""

_LIVELY_ROW = {Kind.OCCUPANCY: OCCUPIED, Kind.MOTION: MOVING}
AMBIENT = (Kind.SUN, Kind.ILLUMINANCE, Kind.TEMPERATURE, Kind.HUMIDITY)
AMBIENT_COUNT = len(AMBIENT)
_MOST_PEOPLE = 32


class Scene:
    """Times are seconds since 1970. Arrays by thing end in one that never changes, which NOTHING finds."""

    def __init__(self, plan: Floorplan) -> None:
        self.plan = plan
        count = len(plan.things) + 1
        self.keys: list[str | None] = [None] * count
        self.heard = np.zeros(count, bool)
        self.on = zeros(count)
        self.level = zeros(count)
        self.uses = zeros(count)
        self.changed_at = np.full(count, -math.inf)
        self.room_active_at = np.full(plan.room_count, -math.inf)
        self.lively = zeros(3, plan.room_count)
        self.ambient_sums = [0.0] * AMBIENT_COUNT
        self.ambient_counts = [0] * AMBIENT_COUNT
        self.last_event = self.last_action = self.previous_action = self.last_switch_on = NOTHING
        self.last_thing = self.previous_thing = self.last_sensor = NOTHING
        self.all_on = 0
        """A hash of which controllable things are on."""
        self.last_direction = int(Direction.SETTING)
        self.here = self.there = NOTHING
        self._here_by: str | None = None
        self._whereabouts: dict[str, int] = {}  # seen longest ago first
        self.event_at = self.action_at = -math.inf
        self.actions = 0

    @property
    def ambient(self) -> list[float]:
        """Sun, light, warmth and dampness, each from -1 to 1, and 0 where no sensor tells."""
        return [
            total / (count or 1) for total, count in zip(self.ambient_sums, self.ambient_counts, strict=True)
        ]

    def set(self, thing: int, value: Meaning | None) -> None:
        self.keys[thing] = value and value.key
        described = self.plan.things[thing]
        on = value is not None and value.direction is Direction.ON
        if on != self.on[thing]:
            self.on[thing] = on
            if described.controllable:
                self.all_on ^= hash((thing,))
            row = SWITCHED_ON if described.controllable else _LIVELY_ROW.get(described.kind)
            if row is not None:
                self.lively[row, self.plan.room_of[thing]] += 1 if on else -1
        if value is None:
            return
        if described.kind in AMBIENT:
            aspect, level = AMBIENT.index(described.kind), _level(described.kind, value)
            self.ambient_sums[aspect] += level - float(self.level[thing])
            self.ambient_counts[aspect] += not self.heard[thing]
            self.level[thing] = level
        self.heard[thing] = True

    def note_change(
        self, thing: int, direction: Direction, at: float, *, shows_someone: bool, person: str | None = None
    ) -> None:
        self.changed_at[thing] = self.event_at = at
        self.last_event = len(Direction) * thing + direction
        if shows_someone:
            if not self.plan.things[thing].controllable:
                self.last_sensor = thing
            self.note_someone(self.plan.room_of[thing], at, person)

    def note_someone(self, room: int, at: float, person: str | None) -> None:
        self.room_active_at[room] = at
        if room != self.here:
            self.there, self.here = self.here, room
        elif person is None:
            return
        self._here_by = person and person.casefold()
        if self._here_by:
            self._whereabouts.pop(self._here_by, None)
            self._whereabouts[self._here_by] = room
            if len(self._whereabouts) > _MOST_PEOPLE:
                del self._whereabouts[next(iter(self._whereabouts))]

    def room_of(self, person: str | None) -> int:
        """Where the last sign of life was, unless that is known to have been someone else."""
        if person and self._here_by:
            return self._whereabouts.get(person.casefold(), self.here)
        return self.here

    def note_action(self, thing: int, candidate: int, direction: Direction, at: float) -> None:
        self.previous_action, self.last_action = self.last_action, candidate
        self.previous_thing, self.last_thing = self.last_thing, thing
        self.last_direction, self.action_at = int(direction), at
        if direction is Direction.ON:
            self.last_switch_on = candidate
        self.uses[thing] += 1
        self.actions += 1


def _level(kind: Kind, value: Meaning) -> float:
    """A reading from -1 to 1, where 0 is dusk indoors (30 lux), 20 °C or 50% humidity."""
    if value.number is None:
        return 1.0 if value.direction is Direction.ON else -1.0
    if kind is Kind.ILLUMINANCE:
        return math.tanh((math.log1p(max(value.number, 0)) - math.log(31)) / 2)
    if kind is Kind.TEMPERATURE:
        # No home is warmer than 45 °C, so more than that is Fahrenheit.
        celsius = (value.number - 32) / 1.8 if value.number > 45 else value.number
        return math.tanh((celsius - 20) / 6)
    return math.tanh((value.number - 50) / 25)
