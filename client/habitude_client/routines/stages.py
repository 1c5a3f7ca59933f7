"""How far a person can be through a tree of tasks, and what can come next (section 4.1)."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import product
from typing import NamedTuple

from habitude_base.errors import HabitudeError, quoted
from habitude_client.routines.quantities import roughly
from habitude_client.routines.tasks import Group, Operator, Part, Task, walk

MOST_STAGES = 10_000
MOST_MOVES = 100_000

_SKIPPED = 0.5
"""How often an optional task is left out."""


class _Turn(NamedTuple):
    """One part of a sequence or an any-order group is under way, and others remain."""

    group: Group
    remaining: tuple[Part, ...]
    inner: _Term


class _Together(NamedTuple):
    inner: tuple[_Term, ...]


type _Term = Task | _Turn | _Together | None
"""What is left to do. None is nothing."""
type _Chances = dict[_Term, float]


class Move(NamedTuple):
    source: int
    target: int
    ended: Task
    chance: float
    """Given that the task ends."""


@dataclass(frozen=True)
class Stages:
    doing: list[tuple[Task, ...]]
    """The tasks under way at each stage. There are none once the routine is finished."""
    standing: list[frozenset[Task]]
    """The tasks whose effects are wanted at each: they have surely begun, and none has overruled them."""
    starts: dict[int, float]
    moves: list[Move]


def stages_of(root: Group) -> Stages:
    if (size := _size(root)) > MOST_STAGES:
        raise _too_large(root, f"{roughly(size)} stages, and it can have {MOST_STAGES:,}")
    rules = _Rules()
    numbers: dict[tuple[_Term, frozenset[Task]], int] = {}
    found: list[tuple[_Term, frozenset[Task]]] = []

    def stage(term: _Term, before: tuple[Task, ...], latest: frozenset[Task]) -> int:
        # Remembering the latest effects keeps a short task's branch of a choice known after it has ended.
        key = term, frozenset(task for task in _doing(term) if task.effects and task not in before) or latest
        if key not in numbers:
            numbers[key] = len(found)
            found.append(key)
        return numbers[key]

    begun = {term: chance for term, chance in rules.begin(root).items() if term is not None}
    total = sum(begun.values())
    starts = {stage(term, (), frozenset()): chance / total for term, chance in begun.items()}
    moves: list[Move] = []
    for source, (term, latest) in enumerate(found):
        before = _doing(term)
        for ended, following in rules.endings(term):
            moves += [Move(source, stage(t, before, latest), ended, p) for t, p in following.items()]
        if len(found) > MOST_STAGES or len(moves) > MOST_MOVES:
            raise _too_large(root, f"more than {MOST_STAGES:,} stages or {MOST_MOVES:,} moves between them")
    doing = [_doing(term) for term, _ in found]
    return Stages(doing, _standing(doing, starts, moves), starts, moves)


def _size(part: Part) -> int:
    if isinstance(part, Task):
        return 1
    sizes = [_size(each) for each in part.parts]
    if part.operator is Operator.CONCURRENT:
        return math.prod(size + 1 for size in sizes) - 1
    return sum(sizes) << (len(sizes) - 1 if part.operator is Operator.ANY_ORDER else 0)


def _too_large(root: Group, size: str) -> HabitudeError:
    groups = (part for part in walk(root) if isinstance(part, Group))
    worst = max(groups, key=lambda group: _size(group) // sum(map(_size, group.parts)))
    return worst.place.mistake(
        f"the routine would have {size}. Most come from the {len(worst.parts)} parts of "
        f"{quoted(worst.name)}: put some of them in a sequence, or in a routine of their own"
    )


def _doing(term: _Term) -> tuple[Task, ...]:
    match term:
        case _Turn():
            return _doing(term.inner)
        case _Together():
            return tuple(task for inner in term.inner for task in _doing(inner))
    return (term,) if term else ()


class _Rules:
    """The inference rule of each operator."""

    def __init__(self) -> None:
        self._next: dict[tuple[Group, tuple[Part, ...]], _Chances] = {}

    def begin(self, part: Part) -> _Chances:
        chances: _Chances = defaultdict(float)
        if isinstance(part, Task):
            chances[part] = 1
        elif part.operator is Operator.CHOICE:
            for each, share in _shares(part.parts):
                for term, chance in self.begin(each).items():
                    chances[term] += share * chance
        elif part.operator is Operator.CONCURRENT:
            for picked in product(*(self.begin(each).items() for each in part.parts)):
                chances[_together(*(term for term, _ in picked))] += math.prod(p for _, p in picked)
        else:
            chances |= self._go_on(part, part.parts)
        if part.optional:
            chances = {term: chance * (1 - _SKIPPED) for term, chance in chances.items()}
            chances[None] = chances.get(None, 0) + _SKIPPED
        return chances

    def endings(self, term: _Term) -> Iterator[tuple[Task, _Chances]]:
        """Each task under way, with what follows when it ends."""
        match term:
            case Task():
                yield term, {None: 1}
            case _Turn(group, remaining, inner):
                for task, following in self.endings(inner):
                    yield task, self._within(group, remaining, following)
            case _Together(inner):
                for n, each in enumerate(inner):
                    for task, following in self.endings(each):
                        yield (
                            task,
                            {_together(*inner[:n], t, *inner[n + 1 :]): p for t, p in following.items()},
                        )

    def _go_on(self, group: Group, remaining: tuple[Part, ...]) -> _Chances:
        if (group, remaining) not in self._next:
            chances: _Chances = defaultdict(float, {} if remaining else {None: 1})
            for part, share in _shares(remaining[:1] if group.operator is Operator.SEQUENCE else remaining):
                others = tuple(each for each in remaining if each is not part)
                for term, chance in self._within(group, others, self.begin(part)).items():
                    chances[term] += share * chance
            self._next[group, remaining] = chances
        return self._next[group, remaining]

    def _within(self, group: Group, remaining: tuple[Part, ...], inner: _Chances) -> _Chances:
        chances: _Chances = {_Turn(group, remaining, t): p for t, p in inner.items() if t is not None}
        if None in inner:
            chances |= {term: inner[None] * p for term, p in self._go_on(group, remaining).items()}
        return chances


def _shares(parts: tuple[Part, ...]) -> list[tuple[Part, float]]:
    total = sum(part.weight for part in parts)
    return [(part, part.weight / total) for part in parts]


def _together(*inner: _Term) -> _Term:
    return _Together(inner) if any(each is not None for each in inner) else None


def _standing(
    doing: list[tuple[Task, ...]], starts: dict[int, float], moves: list[Move]
) -> list[frozenset[Task]]:
    earlier: dict[int, list[int]] = {stage: [] for stage in range(len(doing))}
    for move in moves:
        earlier[move.target].append(move.source)
    wanting = {task for tasks in doing for task in tasks if task.effects}
    overruled = {task: frozenset(filter(task.overrules, wanting)) for task in wanting}
    standing = [frozenset[Task]()] * len(doing)
    for stage in TopologicalSorter(earlier).static_order():
        present = frozenset(wanting.intersection(doing[stage]))
        inherited = [standing[each] for each in earlier[stage]] + [frozenset()] * (stage in starts)
        kept = frozenset.intersection(*inherited).difference(*(overruled[task] for task in present))
        standing[stage] = kept | present
    return standing
