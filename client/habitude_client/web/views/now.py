"""The first view: what is likely to be wanted next, as buttons."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import Query, Request, Response

from habitude_base.web.rendering import render
from habitude_base.web.site import Link
from habitude_client.acting.commands import Command, commands
from habitude_client.acting.questions import open_questions
from habitude_client.acting.requests import Doubt
from habitude_client.deciding.ranking import Suggestion
from habitude_client.service import clock
from habitude_client.state import living
from habitude_client.state.outlook import outlook
from habitude_client.state.pausing import pauses
from habitude_client.state.prior import Origin
from habitude_client.web.fields import Fields, Text
from habitude_client.web.view import Running, Said, View, Visiting
from habitude_client.web.views.acting import LATELY

view = View("suggestions", Link("/", "Now", "M13 3 5 13.5h6L10 21l9-11h-6z"), place=0)

_SHOWN = 4
_AT_ONCE = 200
"""Each reason takes work, in the loop that also follows the hub."""


class Wish(Fields):
    """As vague as you like."""

    kind: Text | None = None
    value: Text | None = None
    room: Text | None = None


class Rejection(Fields):
    thing: Text
    value: Text


@view.api.get("/suggestions")
async def suggest(
    resident: Running,
    visitor: Visiting,
    kind: str | None = None,
    value: str | None = None,
    room: str | None = None,
    top: Annotated[int, Query(ge=1, le=_AT_ONCE)] = 5,
) -> list[Suggestion]:
    """What is likely to be done next, best first."""
    return await resident.suggest(kind, value, room, visitor.person, top)


@view.api.post("/do")
async def do(resident: Running, visitor: Visiting, wish: Wish) -> Command | Doubt:
    """Carry out the best candidate. If that is guarded or unsure, the reply is a `question` instead."""
    return await resident.do(wish.kind, wish.value, wish.room, visitor.person)


@view.api.post("/rejections")
async def reject(resident: Running, visitor: Visiting, rejection: Rejection) -> Said:
    """Say "not that". The next suggestion takes its place."""
    living.reject(resident.state, rejection.thing, rejection.value, datetime.now(UTC), visitor.person)
    return Said("Noted.")


@view.pages.get("/")
async def page(request: Request, resident: Running, visitor: Visiting, room: str | None = None) -> Response:
    state, now = resident.state, clock.now()
    # While the model is rebuilt, the page says so instead of hanging.
    ready = await resident.learning.is_ready()
    return render(
        request,
        "now.html",
        home=state.home,
        room=room,
        rooms=list(dict.fromkeys(each.room for each in state.home.things if each.controllable and each.room)),
        suggestions=await suggest(resident, visitor, room=room, top=_SHOWN) if ready else [],
        outlook=outlook(state) if ready else None,
        relearned=resident.learning.progress,
        questions=open_questions(state, now),
        done=commands(state, now - LATELY, _SHOWN),
        hub=resident.link.status,
        pauses={each.of: each for each in pauses(state, now)},
        damaged=state.prior.origin is Origin.DAMAGED,
        jobs=[job for job in resident.jobs.recent.values() if not job.finished],
    )
