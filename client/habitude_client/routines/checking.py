"""What the compiler made of a routine, and what its author should know before relying on it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from habitude_base.errors import counted, quoted
from habitude_client.acting.guard import why_guarded
from habitude_client.home.model import Home
from habitude_client.routines.blips import USUAL_BURST
from habitude_client.routines.chain import Phase
from habitude_client.routines.compiler import Model
from habitude_client.routines.controller import MOST_EXACT
from habitude_client.routines.evidence import weights_of
from habitude_client.routines.planning import NO_WAY, PlanTable
from habitude_client.routines.quantities import spoken
from habitude_client.routines.sensing import alike
from habitude_client.routines.tasks import Form, Task


@dataclass(frozen=True)
class Planned:
    task: str
    line: int
    effects: list[str]
    plan: list[str]
    """The longest that it can need."""


@dataclass(frozen=True)
class Checked:
    name: str
    form: Form
    filter: str
    tasks: int
    states: int
    devices: int
    worlds: int
    """In all the tables of plans."""
    plans: list[Planned]
    warnings: list[str]


def check(model: Model, home: Home) -> Checked:
    routine = model.routine
    return Checked(
        routine.name,
        routine.form,
        "particle" if model.shape and model.states > MOST_EXACT else "forward",
        len(routine.tasks()),
        model.states,
        len(model.devices.variables),
        sum(table.first.size for table in {table for tables in model.tables.values() for table in tables}),
        [
            Planned(task.name, task.place.line, list(map(str, task.effects)), _longest_plan(tables))
            for task, tables in model.tables.items()
        ],
        [*_hidden(model), *_hurried(model), *_stuck(model), *_guarded(model, home)],
    )


def in_words(checked: Checked) -> list[str]:
    lines = [
        f"{checked.name}: {counted(checked.tasks, 'task')} and {counted(checked.devices, 'device')}.",
        f"Form: {checked.form}, with {checked.states:,} states, a {checked.filter} filter, "
        f"and plans for {counted(checked.worlds, 'world')}.",
    ]
    for each in checked.plans:
        lines += "", f"{each.task} (line {each.line}) wants {'; '.join(each.effects)}."
        lines += (f"  {number}. {action}" for number, action in enumerate(each.plan, 1))
    for warning in checked.warnings:
        lines += "", f"Note: {warning}"
    return lines


def _longest_plan(tables: tuple[PlanTable, ...]) -> list[str]:
    return [str(action) for table in tables for action in table.plan(table.far_world()) or ()]


def _hidden(model: Model) -> Iterator[str]:
    """Tasks with effects whose beginning need not change anything that the sensors show."""
    slices, told = model.chain.slices, set()
    for edge in model.chain.edges:
        before, after = slices[edge.source], slices[edge.target]
        begins = after.phase is Phase.DOING and before.phase in (Phase.INITIAL, Phase.DOING)
        if not (begins and alike(before.pattern, after.pattern)):
            continue
        for task in after.tasks:
            if task.effects and task not in before.tasks and task not in told:
                told.add(task)
                earlier = quoted(edge.ended.name) if edge.ended else "an ordinary moment"
                yield (
                    f"{task.place}: the sensors cannot always tell {quoted(task.name)} from {earlier}, "
                    "so its effects come late or never. Give it a sign of its own."
                )


def _hurried(model: Model) -> Iterator[str]:
    """First tasks that are over before the readings can outweigh how rarely the routine begins."""
    routine = model.routine
    odds = routine.every / routine.step * routine.sure / (1 - routine.sure)
    weights = weights_of(routine.noise, routine.burst or USUAL_BURST)
    needed = routine.step * math.ceil((math.log(odds) - 2 * weights.turn) / weights.reading)
    first = {task for stage in model.stages.starts for task in model.stages.doing[stage]}
    for task in routine.tasks():
        if task in first and task.effects and task.seconds < needed:
            yield (
                f"{task.place}: {quoted(task.name)} takes {spoken(task.seconds)}, and one sensor needs "
                f"{spoken(needed)} to make it sure. Lower `burst`, `noise` or `step`."
            )


def _stuck(model: Model) -> Iterator[str]:
    for task, tables in model.tables.items():
        for table in tables:
            if NO_WAY in table.first:
                yield _why_stuck(model, task, table)


def _why_stuck(model: Model, task: Task, table: PlanTable) -> str:
    world = np.unravel_index(np.argmax(table.first == NO_WAY), table.first.shape)
    index: list[int | slice] = list(map(int, world))
    # Leave out each thing that makes no difference.
    for axis, value in enumerate(world):
        index[axis] = slice(None)
        if not (table.first[tuple(index)] == NO_WAY).all():
            index[axis] = int(value)
    cause = {n: frozenset({v}) for n, v in zip(table.variables, index, strict=True) if isinstance(v, int)}
    return f"{task.place}: {quoted(task.name)} has no plan while {model.devices.describe(frozendict(cause))}."


def _guarded(model: Model, home: Home) -> Iterator[str]:
    things = {effect.thing: None for task in model.tables for effect in task.effects}
    for table in (table for tables in model.tables.values() for table in tables):
        used = (table.actions[position] for position in np.unique(table.first) if position >= 0)
        things |= {model.devices.variables[number].thing: None for action in used for number in action.sets}
    for thing in things:
        if why := why_guarded(home, thing):
            yield f"{thing.id} {why}, so habitude will always ask first."
