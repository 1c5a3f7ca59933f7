"""Joining, teachers, learning and sharing. Each is a job, so gRPC and torch stay out of this process."""

from typing import Annotated

from fastapi import Request, Response
from pydantic import StringConstraints

from habitude_base.errors import HabitudeError
from habitude_base.web.rendering import render
from habitude_base.web.site import Link
from habitude_client import jobs
from habitude_client.service.children import Job
from habitude_client.service.resident import Resident
from habitude_client.service.standing import Standing, change_standing, standing
from habitude_client.state.membership import read_membership
from habitude_client.web.fields import Fields, Flag, Text
from habitude_client.web.view import Running, View
from habitude_client.web.views import contributing
from habitude_client.web.views.jobs import latest_jobs

_ICON = "M12 3a2.5 2.5 0 1 0 .01 0M5.5 15a2.5 2.5 0 1 0 .01 0m13 0a2.5 2.5 0 1 0 .01 0M10.7 8l-4 7m6.6-7 4 7"
view = View("federation", Link("/federation", "Federation", _ICON, for_administrator=True), place=60)


class Invitation(Fields):
    invite: Annotated[str, StringConstraints(max_length=4000)]


class Leaving(Fields):
    """`force` leaves a server that cannot be reached, which then keeps the teacher."""

    force: Flag = False


class Subject(Fields):
    """A room, a thing, or with neither the whole home."""

    room: Text | None = None
    thing: Text | None = None


class StandingEdit(Fields):
    """What is left out stays."""

    share: Flag | None = None
    learn: Flag | None = None
    outcomes: Flag | None = None


@view.api.post("/join", status_code=202)
async def join(resident: Running, invitation: Invitation) -> Job:
    """This sends nothing about the home. For a member, `invite` may be its server's new HOST:PORT."""
    return resident.jobs.start(jobs.join, invitation.invite)


@view.api.post("/teachers", status_code=202)
async def teachers(resident: Running, subject: Subject) -> Job:
    """Ask who could teach. This sends a descriptor."""
    return _as_member(resident).jobs.start(jobs.teachers, subject.room, subject.thing)


@view.api.post("/learn", status_code=202)
async def learn(resident: Running, subject: Subject) -> Job:
    """Distil the best teachers. This sends a descriptor."""
    return _as_member(resident).jobs.start(jobs.learn, subject.room, subject.thing)


@view.api.post("/share", status_code=202)
async def share(resident: Running) -> Job:
    """Make a teacher. The job shows its `preview`, and sends nothing until it is answered with yes."""
    return _as_member(resident).jobs.start(jobs.share)


@view.api.post("/withdraw", status_code=202)
async def withdraw(resident: Running) -> Job:
    """Delete this home's teacher from the server."""
    return _as_member(resident).jobs.start(jobs.withdraw)


@view.api.post("/leave", status_code=202)
async def leave(resident: Running, leaving: Leaving) -> Job:
    """The server deletes the member and its teacher. What was learned stays."""
    return _as_member(resident).jobs.start(jobs.leave, leaving.force)


@view.api.get("/standing")
async def standing_consent(resident: Running) -> Standing:
    """What the node may send without being asked each time."""
    return standing(resident.state)


@view.api.patch("/standing")
async def change_standing_consent(resident: Running, consent: StandingEdit) -> Standing:
    return change_standing(resident.state, consent.share, consent.learn, consent.outcomes)


@view.pages.get("/federation")
async def page(request: Request, resident: Running) -> Response:
    state = resident.state
    return render(
        request,
        "federation.html",
        home=state.home,
        membership=read_membership(state.folder),
        sharing=state.journal.setting("shared") is not None,
        withdrawal_due=state.journal.setting("withdrawal_due"),
        standing=standing(state),
        jobs=latest_jobs(resident),
        **contributing.shown(resident),
    )


def _as_member(resident: Resident) -> Resident:
    if read_membership(resident.state.folder) is None:
        raise HabitudeError("This node has not joined a federation.")
    return resident
