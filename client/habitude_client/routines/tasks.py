"""A routine as its file describes it: a tree of tasks, with the operators of CTML (section 2)."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from habitude_client.acting.proposal import Levels
from habitude_client.home.hours import Hours
from habitude_client.home.model import Thing
from habitude_client.routines.source import Place, Text
from habitude_client.routines.variables import Sign

type Signs = frozendict[Thing, tuple[Sign, ...]]
"""What each sensor may show. With no sign at all, it may show anything."""


class Operator(StrEnum):
    SEQUENCE = auto()
    ANY_ORDER = auto()
    CONCURRENT = auto()
    CHOICE = auto()


class Form(StrEnum):
    TABLES = auto()
    """Devices report their state truly, and each effect has a table of plans (section 4.3)."""
    UNFOLDED = auto()
    """Their state is inferred along with the task (section 4.2)."""


@dataclass(frozen=True, slots=True)
class Effect:
    thing: Thing
    value: str
    levels: Levels
    place: Place

    def __str__(self) -> str:
        levels = (f"{aspect.replace('_', ' ')} {level}" for aspect, level in self.levels.items())
        return ", ".join([f"{self.thing.label} {self.value}", *levels])


@dataclass(frozen=True, eq=False, slots=True)
class Task:
    name: str
    place: Place
    effects: tuple[Effect, ...] = ()
    signs: Signs = frozendict()
    seconds: float = 60
    weight: float = 1
    optional: bool = False

    def overrules(self, other: Task) -> bool:
        return any(mine.thing == theirs.thing for mine in self.effects for theirs in other.effects)


@dataclass(frozen=True, eq=False, slots=True)
class Group:
    name: str
    place: Place
    operator: Operator
    parts: tuple[Part, ...]
    weight: float = 1
    optional: bool = False


type Part = Task | Group


@dataclass(frozen=True)
class Routine:
    name: str
    root: Group
    names: frozendict[str, Thing]
    """Short names for things, in lower case."""
    otherwise: Signs
    if_left: Task | None
    pddl: Text | None
    predicates: frozendict[str, Text]
    """The value that each of the PDDL file's own predicates stands for."""
    between: Hours | None = None
    form: Form = Form.TABLES
    step: float = 2
    every: float = 86_400
    breaks: float = 120
    noise: float = 0.1
    burst: float | None = None
    """For how many readings an error lasts. With None it is learned for each sensor."""
    sure: float = 0.9

    def tasks(self) -> tuple[Task, ...]:
        return tuple(part for part in walk(self.root) if isinstance(part, Task))

    def with_effects(self) -> tuple[Task, ...]:
        return tuple(task for task in (*self.tasks(), self.if_left) if task and task.effects)


def walk(part: Part) -> Iterator[Part]:
    yield part
    if isinstance(part, Group):
        for each in part.parts:
            yield from walk(each)
