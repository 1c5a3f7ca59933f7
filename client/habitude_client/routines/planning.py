"""Tables of plans (section 4.3): for every world, the first action of a shortest way to an effect.

An effect is split into parts whose devices have nothing to do with each other, so sixteen independent devices
make sixteen tables of two worlds. One search backwards from the goal fills a table for all worlds at once.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from habitude_base.errors import quoted
from habitude_client.routines.devices import Action, Condition, Devices, World
from habitude_client.routines.quantities import roughly
from habitude_client.routines.tasks import Task

MOST_WORLDS = 1 << 20
"""In all the tables of a routine."""
MOST_WORK = 1 << 27
"""Worlds times actions: a few seconds."""
LONGEST_PLAN = 64
THERE, NO_WAY = -1, -2

_LEAST_WORLDS = 1 << 13
"""Each action costs a small table as much as so many worlds would."""

type Worlds = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class PlanTable:
    goal: Condition
    variables: tuple[int, ...]
    actions: tuple[Action, ...]
    first: NDArray[np.int16]
    """It has an axis for each variable, and holds an action's position, THERE or NO_WAY."""
    farthest: int
    """A world with the longest plan, by its position in the flattened table."""

    def far_world(self) -> dict[int, int]:
        return dict(
            zip(self.variables, map(int, np.unravel_index(self.farthest, self.first.shape)), strict=True)
        )

    def plan(self, world: World) -> list[Action] | None:
        values = {number: world[number] or 0 for number in self.variables}
        steps = []
        while (position := self.first[tuple(values.values())]) >= 0:
            steps.append(self.actions[position])
            values.update(steps[-1].sets)
        return None if position == NO_WAY else steps


def plan_tables(devices: Devices, tasks: tuple[Task, ...]) -> dict[Task, tuple[PlanTable, ...]]:
    setting = defaultdict(list)
    for position, action in enumerate(devices.actions):
        for number in action.sets:
            setting[number].append(position)
    parts = {task: list(_parts(devices, setting, devices.goal(task))) for task in tasks}
    first_to_need = {part: task for task in reversed(tasks) for part in parts[task]}
    actions = {}
    worlds = work = 0
    for (_, variables), task in sorted(first_to_need.items(), key=lambda each: len(each[0][1])):
        positions = sorted({position for number in variables for position in setting[number]})
        actions[variables] = tuple(devices.actions[position] for position in positions)
        size = math.prod(shape := _shape(devices, variables))
        ways = sum(math.prod(map(len, _before(each, variables, shape))) for each in actions[variables])
        worlds, work = worlds + size, work + max(size, _LEAST_WORLDS) * ways
        if worlds > MOST_WORLDS or work > MOST_WORK:
            raise task.place.mistake(
                f"the effects of {quoted(task.name)} tie {len(variables)} things together, which makes "
                f"{roughly(size)} worlds to plan for with {len(positions):,} actions. A routine can have "
                f"{MOST_WORLDS:,} worlds, and fewer with many actions. Drop a precondition that links them, "
                "or spread the effects over several tasks"
            )
    tables = {
        (goal, variables): _table(task, goal, variables, _shape(devices, variables), actions[variables])
        for (goal, variables), task in first_to_need.items()
    }
    return {task: tuple(tables[part] for part in parts[task]) for task in tasks}


def _parts(
    devices: Devices, setting: dict[int, list[int]], goal: Condition
) -> Iterator[tuple[Condition, tuple[int, ...]]]:
    """A goal's independent parts, each with the variables that it depends on."""
    groups: list[set[int]] = []
    for wanted in goal:
        if any(wanted in group for group in groups):
            continue
        group, waiting = {wanted}, [wanted]
        for number in waiting:
            for action in (devices.actions[position] for position in setting[number]):
                waiting += (fresh := {*action.needs, *action.sets} - group)
                group |= fresh
        linked = [other for other in groups if other & group]
        groups = [other for other in groups if not other & group] + [group.union(*linked)]
    for group in sorted(groups, key=min):
        yield frozendict({n: values for n, values in goal.items() if n in group}), tuple(sorted(group))


def _shape(devices: Devices, variables: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(len(devices.variables[number].values) for number in variables)


def _before(action: Action, variables: tuple[int, ...], shape: tuple[int, ...]) -> list[list[int]]:
    """What each variable that an action sets may have been."""
    return [sorted(action.needs.get(n, range(shape[variables.index(n)]))) for n in action.sets]


def worlds_where(condition: Condition, variables: tuple[int, ...], shape: tuple[int, ...]) -> Worlds:
    """By their position in a flattened table."""
    worlds = np.zeros(1, np.intp)
    for number, size in zip(variables, shape, strict=True):
        values = np.array(sorted(condition.get(number, range(size))), np.intp)
        worlds = (worlds[:, None] * size + values).ravel()
    return worlds


def _table(
    task: Task,
    goal: Condition,
    variables: tuple[int, ...],
    shape: tuple[int, ...],
    actions: tuple[Action, ...],
) -> PlanTable:
    sizes = dict(zip(variables, shape, strict=True))
    strides = {number: math.prod(shape[axis + 1 :]) for axis, number in enumerate(variables)}
    first = np.full(math.prod(shape), NO_WAY, np.int16)
    first[frontier := worlds_where(goal, variables, shape)] = THERE
    for _ in range(LONGEST_PLAN + 1):
        values = {n: (frontier // strides[n] % sizes[n]).astype(np.int16) for n in variables}
        found = []
        for position, action in enumerate(actions):
            after = np.logical_and.reduce([values[n] == value for n, value in action.sets.items()])
            for number in action.needs.keys() - action.sets.keys():
                for barred in set(range(sizes[number])) - action.needs[number]:
                    after &= values[number] != barred
            reached = frontier[after]
            for earlier in product(*_before(action, variables, shape)):
                shift = sum(
                    (v - action.sets[n]) * strides[n] for n, v in zip(action.sets, earlier, strict=True)
                )
                fresh = reached[first[reached + shift] == NO_WAY] + shift
                first[fresh] = position
                found.append(fresh)
        if not any(map(len, found)):
            return PlanTable(goal, variables, actions, first.reshape(shape), int(frontier.min()))
        frontier = np.concatenate(found)
    raise task.place.mistake(f"a plan for {quoted(task.name)} would take more than {LONGEST_PLAN} actions")
