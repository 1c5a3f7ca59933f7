"""Requests by name, answers and undoing, and the view of what was done and why."""

from typing import Annotated

from fastapi import HTTPException, Query, Request, Response
from pydantic import Field

from habitude_base.errors import HabitudeError, quoted
from habitude_base.web.app import FOR_ADMINISTRATOR
from habitude_base.web.rendering import render
from habitude_base.web.site import Link
from habitude_client.acting import commands, questions, requests
from habitude_client.acting.commands import Command
from habitude_client.acting.guard import why_guarded
from habitude_client.acting.proposal import Levels
from habitude_client.acting.questions import Question
from habitude_client.acting.requests import Doubt
from habitude_client.home.aspects import Aspect
from habitude_client.home.events import MINUTE
from habitude_client.home.values import meaning
from habitude_client.service import clock
from habitude_client.state.editing import typed_thing
from habitude_client.state.folder import State
from habitude_client.state.recent import Change, recent_changes
from habitude_client.web.fields import Fields, Flag, Serial, Text
from habitude_client.web.filters import Filters
from habitude_client.web.view import Running, View, Visiting

view = View(
    "acting",
    Link("/activity", "Activity", "M12 7v5l3 2M3.5 12a8.5 8.5 0 1 0 2.6-6.1L3.5 8.5m0-4v4h4", True),
    place=30,
    open_api=True,
)

LATELY = 15 * MINUTE
"""What was done this lately is no secret from those who live there, and any of them may undo it."""
_SHOWN = 30

Most = Annotated[int, Query(ge=1, le=500)]


class Order(Fields):
    """`levels` are as a suggestion gives them, such as {"brightness": "40"}."""

    thing: Text
    value: Text
    levels: dict[Aspect, Text] = Field(default_factory=dict)
    confirmed: Flag = False


class Confirmation(Fields):
    confirmed: Flag = False


class Reply(Fields):
    yes: Flag


@view.api.post("/commands")
async def send(resident: Running, visitor: Visiting, order: Order) -> Command | Doubt:
    """Set one thing. For a guarded one the reply is a `question`, until the request is `confirmed`."""
    state, levels = resident.state, _levels(order)
    id = typed_thing(state.home, order.thing).id
    if not order.confirmed and (doubt := _doubt(state, id, order.value)):
        return doubt
    return await resident.send(
        requests.request_named(state, id, order.value, clock.now(), visitor.person, levels)
    )


@view.api.post("/commands/{serial}/undo")
async def undo(resident: Running, visitor: Visiting, serial: Serial, sure: Confirmation) -> Command | Doubt:
    """Put back what a command changed. Only the administrator can after a quarter of an hour."""
    state, now = resident.state, clock.now()
    done = commands.command(state, serial)
    if not visitor.administrator and now - done.at > LATELY:
        raise HTTPException(403, "Only the administrator can undo what is that long ago.")
    if not sure.confirmed and done.previous and (doubt := _doubt(state, done.proposal.thing, done.previous)):
        return doubt
    return await resident.send(requests.undo(state, serial, now, visitor.person))


@view.api.get("/questions")
async def open_questions(resident: Running) -> list[Question]:
    """What habitude is asking before it acts."""
    return questions.open_questions(resident.state, clock.now())


@view.api.post("/questions/{serial}")
async def answer(resident: Running, visitor: Visiting, serial: Serial, reply: Reply) -> Command | None:
    """A yes sends the command."""
    command = questions.answer(resident.state, serial, reply.yes, clock.now(), visitor.person)
    return command and await resident.send(command)


@view.api.get("/commands", dependencies=[FOR_ADMINISTRATOR])
async def done(resident: Running, most: Most = _SHOWN) -> list[Command]:
    """What habitude did and why, newest first."""
    return commands.commands(resident.state, most=most)


@view.api.get("/changes", dependencies=[FOR_ADMINISTRATOR])
async def changes(resident: Running, most: Most = _SHOWN) -> list[Change]:
    """The latest changes of controllable things, and who made each."""
    return recent_changes(resident.state, most)


@view.pages.get("/activity")
async def page(request: Request, resident: Running) -> Response:
    return render(request, "activity.html", done=await done(resident), changes=await changes(resident))


def _levels(order: Order) -> Levels:
    for aspect, level in order.levels.items():
        meant = meaning(level)
        if meant is None or (meant.number is None and aspect is not Aspect.CHANNEL):
            raise HabitudeError(f"{quoted(level)} cannot be a {aspect.replace('_', ' ')}.")
    return frozendict(order.levels)


def _doubt(state: State, id: str, value: str) -> Doubt | None:
    thing = state.home.thing(id)
    why = thing.controllable and why_guarded(state.home, thing)
    return Doubt(thing.id, value, f"{Filters(state).deed(thing.id, value)}? It {why}.") if why else None
