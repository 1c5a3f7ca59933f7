"""What a habit says: when something happens, and some conditions hold, set a thing to a value."""

import hashlib
import json
from dataclasses import astuple, dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, NamedTuple, Self

from habitude_client.deciding.situations.graph import things_in
from habitude_client.home.model import Home
from habitude_client.home.values import Direction, meaning

YES, NO = "yes", "no"


class Topic(StrEnum):
    THING = auto()
    """Its values are the thing's own. Those of the other topics but SITUATION are YES and NO."""
    BELOW = auto()
    """Whether a sensor reads less than a threshold."""
    EMPTY = auto()
    """Whether all of a room's motion and occupancy sensors are off."""
    DARK = auto()
    """Whether the sun is down."""
    ANYONE_HOME = auto()
    SITUATION = auto()


class Subject(NamedTuple):
    """Something about a home that has one value at a time. `name` is a thing's id or a room's name."""

    topic: Topic
    name: str = ""
    threshold: float = 0


DARK, ANYONE_HOME, SITUATION = Subject(Topic.DARK), Subject(Topic.ANYONE_HOME), Subject(Topic.SITUATION)


@dataclass(frozen=True, slots=True)
class After:
    """A subject has taken a value and kept it for so long. The sun's time can be negative: it is foreseen."""

    subject: Subject
    value: str
    seconds: int = 0


@dataclass(frozen=True, slots=True)
class At:
    minute: int
    """Of the day, on the home's clocks."""


@dataclass(frozen=True, slots=True)
class Holds:
    """A subject has had a value for at least so long. Negated, it has had another within that time."""

    subject: Subject
    value: str
    seconds: int = 0
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Between:
    """Hours on the home's clocks, which may span midnight."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Days:
    weekend: bool


type Trigger = After | At
type Condition = Holds | Between | Days

_PARTS = {part.__name__.lower(): part for part in (After, At, Holds, Between, Days)}


@dataclass(frozen=True)
class Rule:
    trigger: Trigger
    conditions: tuple[Condition, ...]
    thing: str
    value: str
    """As `Meaning.key` spells it."""

    @cached_property
    def key(self) -> str:
        """The same whenever the rule is found again, so that consent to it lasts."""
        return hashlib.sha256(json.dumps(self.to_plain()).encode()).hexdigest()[:8]

    @cached_property
    def target(self) -> Subject:
        return Subject(Topic.THING, self.thing)

    @cached_property
    def direction(self) -> Direction:
        meant = meaning(self.value)
        return Direction.SETTING if meant is None else meant.direction

    @property
    def facts(self) -> list[tuple[Subject, str]]:
        """Each subject that it speaks of, and the value."""
        parts = [part for part in (self.trigger, *self.conditions) if isinstance(part, After | Holds)]
        return [(self.target, self.value), *((part.subject, part.value) for part in parts)]

    @property
    def subjects(self) -> list[Subject]:
        return [subject for subject, _ in self.facts]

    @property
    def is_scheduled(self) -> bool:
        return isinstance(self.trigger, At) or self.trigger.subject == DARK

    @property
    def things(self) -> list[str]:
        named = [each.name for each in self.subjects if each.topic in (Topic.THING, Topic.BELOW)]
        for condition in self.conditions:
            if isinstance(condition, Holds) and condition.subject == SITUATION:
                named += things_in(condition.value)
        return sorted(set(named))

    def is_like(self, other: Rule) -> bool:
        """Whether two rules for one change differ only a little in their timing."""
        match self.trigger, other.trigger:
            case At(mine), At(theirs):
                near = abs(mine - theirs) <= 3
            case After(subject, value, mine), After(their_subject, their_value, theirs):
                slack = 180 if subject == DARK else 0
                near = (subject, value) == (their_subject, their_value) and abs(mine - theirs) <= slack
            case _:
                near = False
        return near and set(self.conditions) == set(other.conditions)

    def fits(self, home: Home) -> bool:
        """Whether all that it speaks of is still there."""
        rooms = {subject.name for subject in self.subjects if subject.topic is Topic.EMPTY}
        return rooms <= home.rooms.keys() and all(thing in home.by_id for thing in self.things)

    def to_plain(self) -> list[Any]:
        trigger, *conditions = (
            [type(part).__name__.lower(), *astuple(part)] for part in (self.trigger, *self.conditions)
        )
        return [trigger, sorted(conditions, key=json.dumps), self.thing, self.value]

    @classmethod
    def from_plain(cls, stored: list[Any]) -> Self:
        trigger, conditions, thing, value = stored
        return cls(_part(*trigger), tuple(_part(*each) for each in conditions), thing, value)


def _part(name: str, first: Any, *rest: Any) -> Any:
    if isinstance(first, list | tuple):
        first = Subject(Topic(first[0]), *first[1:])
    return _PARTS[name](first, *rest)
