"""Writing a routine on the page: checking it, trying it on made-up people, and adding it."""

import asyncio
from dataclasses import dataclass
from typing import Annotated

from fastapi import Request, Response
from pydantic import Field, StringConstraints

from habitude_base.errors import quoted
from habitude_base.web.rendering import render
from habitude_client.routines import shelf
from habitude_client.routines.source import LARGEST_FILE
from habitude_client.service.children import Job
from habitude_client.state.folder import State
from habitude_client.web import chores
from habitude_client.web.fields import Fields, Flag, Text
from habitude_client.web.view import Caution, Running, View
from habitude_client.web.views.jobs import latest_jobs
from habitude_protos.vocabulary import Kind
lazy from habitude_client.routines import checking
lazy from habitude_client.routines.compiler import Model

view = View("routines")

_THINGS_LISTED = 300
_TO_BEGIN_WITH = """\
routine: Reading
sequence:
  - task: Settle in
    takes: 30 min
    sensors:
      {sensor}: on
    effects:
      {light}: on
  - task: Leave
    takes: 2 min
    sensors:
      {sensor}: off
    effects:
      {light}: off
"""

Typed = Annotated[str, StringConstraints(max_length=LARGEST_FILE)]


class Draft(Fields):
    """`text` is the YAML. `edits` is the id of a routine that this is a new version of."""

    text: Typed
    pddl: Typed = ""
    edits: Text | None = None


class Addition(Draft):
    confirmed: Flag = False


class Trial(Draft):
    """`burst` is the number of readings for which an error lasts."""

    burst: Annotated[float, Field(strict=True, ge=1, le=100)] = 1


@dataclass(frozen=True)
class Texts:
    text: str
    pddl: str


@dataclass(frozen=True)
class Review:
    """What `habitude routine check` prints."""

    report: str
    warnings: list[str]


@view.api.post("/routines")
async def add(resident: Running, addition: Addition) -> shelf.Kept | Caution:
    """At first it only watches. If another has its name, the reply is a `question`."""
    state = resident.state
    edited = addition.edits and shelf.find(state, addition.edits).id
    files, model = await _compiled(state, addition)
    if shelf.id_for(model.routine.name) in shelf.versions(state).keys() - {edited} and not addition.confirmed:
        return Caution(f"There is a routine named {quoted(model.routine.name)} already. Replace it?")
    return shelf.add(state, files, model, renames=edited)


@view.api.post("/drafts/check")
async def check(resident: Running, draft: Draft) -> Review:
    """Compile it, and add nothing."""
    _, model = await _compiled(resident.state, draft)
    checked = await asyncio.to_thread(checking.check, model, resident.state.home)
    return Review("\n".join(checking.in_words(checked)), checked.warnings)


@view.api.post("/drafts/simulate", status_code=202)
async def simulate(resident: Running, trial: Trial) -> Job:
    """Try it on made-up people and sensors, beside if-then rules."""
    files, _ = await _compiled(resident.state, trial)
    return resident.jobs.start(chores.simulate, files.routine.name, trial.text, trial.pddl, trial.burst)


@view.api.get("/routines/{id}/text")
async def text(resident: Running, id: str) -> Texts:
    """As it was added."""
    files = shelf.files_of(resident.state, id)
    return Texts(files.routine.text, files.pddl.text if files.pddl else "")


@view.pages.get("/routines/edit")
async def page(request: Request, resident: Running, id: str | None = None) -> Response:
    state = resident.state
    return render(
        request,
        "routine_editor.html",
        routine=id and shelf.find(state, id),
        texts=await text(resident, id) if id else Texts(_example(state), ""),
        things=state.home.things[:_THINGS_LISTED],
        more=len(state.home.things) > _THINGS_LISTED,
        job=latest_jobs(resident).get(chores.simulate.__name__),
    )


async def _compiled(state: State, draft: Draft) -> tuple[shelf.Files, Model]:
    # Without a `routine:` line it is named after its file, so an edit keeps that.
    name = shelf.files_of(state, draft.edits).routine.name if draft.edits else "routine.yaml"
    files = await asyncio.to_thread(shelf.Files.typed, name, draft.text, draft.pddl, state.home)
    return files, await asyncio.to_thread(files.compile, state.home)


def _example(state: State) -> str:
    def first(*kinds: Kind) -> str | None:
        return next((each.id for each in state.home.things if each.kind in kinds), None)

    return _TO_BEGIN_WITH.format(
        sensor=first(Kind.OCCUPANCY, Kind.MOTION) or "binary_sensor.armchair",
        light=first(Kind.LIGHT) or "light.reading",
    )
