"""How well the node does, what it waits for, and pausing it."""

from fastapi import Request, Response

from habitude_base.web.app import FOR_ADMINISTRATOR
from habitude_base.web.rendering import render
from habitude_base.web.site import Link
from habitude_client.home.durations import read_duration
from habitude_client.service import clock
from habitude_client.state import pausing
from habitude_client.state.outlook import Outlook, outlook
from habitude_client.state.pausing import Activity, Pause
from habitude_client.state.status import Status, status
from habitude_client.web.fields import Fields, Text
from habitude_client.web.view import Running, View

view = View("learning", Link("/learning", "Learning", "M4 4v16h16M8 15l3.5-4 3 2.5L20 7"), place=40)


class Pausing(Fields):
    """`length` is such as "2h" or "7d". Without it, the pause lasts until it is ended."""

    only: Activity | None = None
    length: Text | None = None


class Resuming(Fields):
    only: Activity | None = None


@view.api.get("/status", dependencies=[FOR_ADMINISTRATOR])
async def node_status(resident: Running) -> Status:
    """What `habitude status --json` prints."""
    await resident.learning.level()
    return status(resident.state)


@view.api.get("/outlook")
async def node_outlook(resident: Running) -> Outlook:
    """Accuracy over time, and what the node is still waiting to learn."""
    await resident.learning.level()
    return outlook(resident.state)


@view.api.get("/pauses")
async def pauses(resident: Running) -> list[Pause]:
    return pausing.pauses(resident.state, clock.now())


@view.api.post("/pause")
async def pause(resident: Running, asked: Pausing) -> list[Pause]:
    """Stop acting unasked, learning, or both. Anyone who lives there may."""
    now = clock.now()
    until = None if asked.length is None else now + read_duration(asked.length)
    return _announced(resident, pausing.pause(resident.state, now, until, asked.only))


@view.api.post("/resume")
async def resume(resident: Running, asked: Resuming) -> list[Pause]:
    """End a pause, or else a freeze. The reply has what is still in force."""
    return _announced(resident, pausing.resume(resident.state, clock.now(), asked.only))


@view.pages.get("/learning")
async def page(request: Request, resident: Running) -> Response:
    return render(
        request,
        "learning.html",
        outlook=outlook(resident.state) if await resident.learning.is_ready() else None,
        relearned=resident.learning.progress,
        origin=resident.state.prior.origin,
        pauses={each.of: each for each in await pauses(resident)},
    )


def _announced(resident: Running, in_force: list[Pause]) -> list[Pause]:
    resident.changes.announce()
    return in_force
