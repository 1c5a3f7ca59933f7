"""What the node holds: ignoring, forgetting and moving out."""

import asyncio
from datetime import UTC, datetime
from pathlib import Path

from fastapi import Request, Response

from habitude_base.errors import counted
from habitude_base.web.rendering import render
from habitude_base.web.site import Link
from habitude_client.federation.forgetting import Forgotten
from habitude_client.service.children import Job
from habitude_client.state import erasing, ignoring
from habitude_client.state.folder import State
from habitude_client.state.ignored import Ignored
from habitude_client.state.selection import Selection, select
from habitude_client.web import chores
from habitude_client.web.fields import Fields, Flag, Text
from habitude_client.web.view import Caution, Running, View
from habitude_client.web.views.acting import Confirmation
from habitude_client.web.views.jobs import latest_jobs

_ICON = "M5 6c0-4 14-4 14 0s-14 4-14 0v12c0 4 14 4 14 0V6M5 12c0 4 14 4 14 0"
view = View("privacy", Link("/data", "Data", _ICON, for_administrator=True), place=70)


class Ignoring(Fields):
    thing: Text | None = None
    room: Text | None = None
    undo: Flag = False


class Forgetting(Fields):
    """Where all that is given meets. A time is the home's, such as "2026-03-04" or "2026-03-04 18:00"."""

    since: Text | None = None
    until: Text | None = None
    room: Text | None = None
    thing: Text | None = None
    person: Text | None = None
    confirmed: Flag = False


@view.api.get("/ignored")
async def ignored(resident: Running) -> Ignored:
    return resident.state.ignored


@view.api.post("/ignored")
async def ignore(resident: Running, asked: Ignoring) -> Ignored:
    """Leave out a thing or a room for good, or with `undo` follow it again."""
    return (ignoring.heed if asked.undo else ignoring.ignore)(resident.state, asked.thing, asked.room)


@view.api.post("/forget")
async def forget(resident: Running, asked: Forgetting) -> Forgotten | Caution:
    """Erase history from the disk, and withdraw a teacher that learned from it."""
    what = asked.model_dump(exclude={"confirmed"})
    selection = select(resident.state, datetime.now(UTC), **what)
    if asked.confirmed:
        return await _forgotten(resident.jobs.start(chores.forget, what))
    events = await asyncio.to_thread(_count, resident.state.folder, selection)
    return Caution(f"Erase {counted(events, 'event')} for good? No import brings any back.")


@view.api.post("/reset")
async def reset(resident: Running, asked: Confirmation) -> Forgotten | Caution:
    """Move out: withdraw the teacher, and erase history, consent and logins, the caller's too."""
    if asked.confirmed:
        return await _forgotten(resident.jobs.start(chores.reset))
    return Caution("Erase all history and consent, and log everyone out? Rooms, things and the hub stay.")


@view.pages.get("/data")
async def page(request: Request, resident: Running) -> Response:
    state = resident.state
    return render(
        request,
        "data.html",
        home=state.whole_home,
        ignored=state.ignored,
        span=state.journal.span(),
        jobs=latest_jobs(resident),
    )


def _count(folder: Path, selection: Selection) -> int:
    with State.open(folder) as own:
        return erasing.count(own, selection)


async def _forgotten(job: Job) -> Forgotten:
    result = await job.outcome()
    return Forgotten(result["events"], result["withdrawn"], result["withdrawal_failure"])
