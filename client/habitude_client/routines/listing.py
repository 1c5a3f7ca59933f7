"""A model's states and plans written out in full, as in the paper's figures 4 and 6."""

import math
from collections import defaultdict
from dataclasses import dataclass
from itertools import product

from habitude_base.errors import HabitudeError
from habitude_client.routines.chain import INITIAL, Phase
from habitude_client.routines.compiler import Model
from habitude_client.routines.devices import holds
from habitude_client.routines.quantities import roughly
from habitude_client.routines.tasks import Task

MOST_ROWS = 10_000


@dataclass(frozen=True)
class Row:
    """In the unfolded form each row is a state. With tables, the rows of one number are its table."""

    number: int
    name: str
    world: dict[str, str]
    plan: list[str] | None
    """None where there is no way to the effects."""
    leads_to: list[int]


def rows_of(model: Model) -> list[Row]:
    """Breaks and lookalikes are left out, and so are the worlds of a task that has no effects."""
    following = defaultdict(list)
    for edge in model.chain.edges:
        if model.chain.slices[edge.target].phase is Phase.DOING and (edge.ended or edge.source == INITIAL):
            following[edge.source].append(edge.target)
    listed = [
        (n, each) for n, each in enumerate(model.chain.slices) if each.phase in (Phase.INITIAL, Phase.DOING)
    ]
    variables = model.devices.variables
    size = sum(math.prod(len(variables[n].values) for n in _planned(model, each.tasks)) for _, each in listed)
    if size > MOST_ROWS:
        raise HabitudeError(f"That would be {roughly(size)} rows, and at most {MOST_ROWS:,} are written out.")
    rows = []
    for number, each in listed:
        name, planned = " + ".join(task.name for task in each.tasks) or "Initial", _planned(model, each.tasks)
        for values in product(*(range(len(variables[n].values)) for n in planned)):
            world = dict(zip(planned, values, strict=True))
            plans = [model.plan(task, world) for task in each.tasks]
            plan = None if None in plans else [str(action) for steps in plans for action in steps or ()]
            can_end = not model.shape or any(holds(model.devices.goal(task), world) for task in each.tasks)
            shown = {variables[n].thing.id: variables[n].values[value] for n, value in world.items()}
            rows.append(Row(number, name, shown, plan, following[number] if can_end or not world else []))
    return rows


def _planned(model: Model, tasks: tuple[Task, ...]) -> list[int]:
    return sorted({n for task in tasks for table in model.tables.get(task, ()) for n in table.variables})
