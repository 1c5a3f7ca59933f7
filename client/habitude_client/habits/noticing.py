"""Turns events into changes of the subjects that rules speak of."""

from collections.abc import Iterator

from habitude_client.habits.rule import ANYONE_HOME, DARK, NO, YES, Subject, Topic
from habitude_client.habits.timeline import LONG_AGO, By
from habitude_client.home.events import MINUTE, Cause, Event
from habitude_client.home.model import Home, Thing
from habitude_client.home.values import Direction, Meaning, meaning
from habitude_protos.vocabulary import MEASURED, Kind

THRESHOLDS = frozendict(
    {
        Kind.ILLUMINANCE: (3, 10, 30, 100, 300),
        Kind.HUMIDITY: (40, 60, 70, 80),
        # Celsius, and then Fahrenheit. No room reaches the other's.
        Kind.TEMPERATURE: (18, 20, 22, 24, 26, 64, 68, 72, 76, 80),
        Kind.POWER: (10, 100),
    }
)
WATCHES_ROOM = frozenset({Kind.MOTION, Kind.OCCUPANCY})

_MACHINES = {Cause.AUTOMATION: By.AUTOMATION, Cause.HABITUDE: By.HABITUDE}
_MOST_SPELLINGS = 10_000
_SLOWEST_SENSOR = 10 * MINUTE

type Change = tuple[Subject, str | None, By]


def sources(home: Home, subject: Subject) -> list[str]:
    """The things whose events give a subject its value. A situation's depend on which it is."""
    match subject.topic:
        case Topic.THING | Topic.BELOW:
            return [subject.name]
        case Topic.EMPTY:
            return [
                each.id for each in home.things if each.room == subject.name and each.kind in WATCHES_ROOM
            ]
        case Topic.ANYONE_HOME:
            return [each.id for each in home.things if each.kind is Kind.PRESENCE]
        case Topic.DARK:
            return [each.id for each in home.things if each.kind is Kind.SUN]
        case Topic.SITUATION:
            return []


class Noticing:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._active: dict[Subject, dict[str, bool]] = {}
        """For a subject that sums up several sensors, whether each of those that have a value is on."""
        self._read: dict[str, tuple[int, int]] = {}
        """When each sensor last reported, and how many thresholds it was below."""
        self.spelling: dict[tuple[str, str], str] = {}
        """How a thing's hub writes a value that has more than one spelling, such as 18 or "Eco"."""
        self._acted: dict[str | None, int] = {}
        """When habitude last changed something in each room."""

    def changes(self, thing: Thing, event: Event) -> Iterator[Change]:
        """Some of them may leave a subject as it is."""
        meant, by = meaning(event.value), _MACHINES.get(event.cause, By.PERSON)
        if thing.kind in MEASURED:
            yield from self._reading(thing, None if meant is None else meant.number, event.at)
            return
        if by is By.HABITUDE:
            self._acted[thing.room] = event.at
        if thing.kind is Kind.SUN:
            yield DARK, meant and (YES if meant.direction is Direction.OFF else NO), by
            return
        if meant and meant.key != meant.text and len(self.spelling) < _MOST_SPELLINGS:
            self.spelling[thing.id, meant.key] = meant.text
        yield Subject(Topic.THING, thing.id), meant and meant.key, by
        if thing.kind is Kind.PRESENCE:
            yield self._any(ANYONE_HOME, thing, meant, YES, NO)
        elif thing.kind in WATCHES_ROOM and thing.room:
            yield self._any(Subject(Topic.EMPTY, thing.room), thing, meant, NO, YES)

    def _any(self, subject: Subject, thing: Thing, meant: Meaning | None, some: str, none: str) -> Change:
        sensors = self._active.setdefault(subject, {})
        was_known = sensors.pop(thing.id, None) is not None
        if meant:
            sensors[thing.id] = meant.direction is Direction.ON
        value = (some if any(sensors.values()) else none) if sensors else None
        return subject, value, By.PERSON if was_known and meant else By.NOBODY

    def _reading(self, thing: Thing, number: float | None, at: int) -> Iterator[Change]:
        thresholds = THRESHOLDS[thing.kind]
        below = -1 if number is None else sum(number < threshold for threshold in thresholds)
        then, before = self._read.get(thing.id, (LONG_AGO, -1))
        self._read[thing.id] = at, below
        if below != before:
            # A lamp that we switched changes the light, and that must not set off the next habit.
            acted = self._acted.get(thing.room, LONG_AGO)
            ours = at - acted < MINUTE or (then <= acted and at - acted < _SLOWEST_SENSOR)
            for threshold in thresholds:
                value = None if number is None else YES if number < threshold else NO
                yield Subject(Topic.BELOW, thing.id, threshold), value, By.NOBODY if ours else By.PERSON
