"""The page's own jobs. A child process loads this module, so it imports nothing of the page."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from habitude_base.errors import HabitudeError
from habitude_client import jobs
from habitude_client.federation import forgetting
from habitude_client.home.events import to_milliseconds
from habitude_client.home.history_table import HistoryFormat
from habitude_client.routines.shelf import Files
from habitude_client.state import editing
from habitude_client.state.folder import State
from habitude_client.state.selection import select
lazy from habitude_client.routines import simulation
lazy from habitude_client.state.transfer import import_history

_OPTIONS = re.compile(r"(?: with|, as in) --[\w ,-]+\.$")
_RUNS = 20
"""Few enough for a small machine to be through in a moment."""


def import_upload(state: State, parent: jobs.Parent, path: str, told: dict[str, Any]) -> object:
    format = HistoryFormat(**told)
    try:
        return import_history(state, [Path(path)], format, datetime.now(UTC), parent.progress)
    except HabitudeError as error:
        # The resident knows the file by its name, not by where we put it, and has fields in place of options.
        message = str(error).replace(path, Path(path).name)
        raise HabitudeError(_OPTIONS.sub(" under “How the file is written”.", message)) from error


def simulate(state: State, parent: jobs.Parent, name: str, text: str, pddl: str, burst: float) -> object:
    model = Files.typed(name, text, pddl, state.home).compile(state.home)
    conditions = simulation.Conditions(_RUNS, model.routine.noise, burst)
    return simulation.simulate(model, conditions, progress=parent.progress)


def carry_over(state: State, parent: jobs.Parent, old: str, id: str) -> int:
    return editing.carry_over(state, old, id)


def forget(state: State, parent: jobs.Parent, what: dict[str, str | None]) -> object:
    now = datetime.now(UTC)
    return forgetting.forget(state, select(state, now, **what), to_milliseconds(now))


def reset(state: State, parent: jobs.Parent) -> object:
    return forgetting.reset(state, to_milliseconds(datetime.now(UTC)))
