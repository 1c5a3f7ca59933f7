"""Rooms and things: how they stand, and correcting what the node believes of them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query, Request, Response

from habitude_base.errors import counted
from habitude_base.web.app import FOR_ADMINISTRATOR
from habitude_base.web.rendering import render
from habitude_base.web.site import Link
from habitude_client.acting.guard import is_untold, why_guarded
from habitude_client.acting.present import value_of
from habitude_client.home.model import Thing
from habitude_client.home.values import OPPOSITE, Direction, meaning
from habitude_client.service import clock
from habitude_client.state import editing
from habitude_client.state.folder import State
from habitude_client.web import chores
from habitude_client.web.fields import Fields, Flag, Text
from habitude_client.web.view import Running, Said, View
from habitude_protos.vocabulary import Kind, RoomType

view = View("home", Link("/home", "Home", "M4 11 12 4l8 7v9h-5.5v-6h-5v6H4z"), place=20)

_IN_A_CARD = 6
_IN_ALL_CARDS = 90
"""A tenth of a millisecond each, in the loop that also follows the hub."""
_ON_A_PAGE = 40


@dataclass(frozen=True)
class ThingState:
    """A thing, and how it stands."""

    thing: Thing
    value: str | None
    active: bool
    opposite: str | None
    """What a tap on it would ask for."""
    guarded: str | None
    """Why it is never operated unasked."""
    untold: bool
    """It is guarded only until someone says what it is."""


class ThingEdit(Fields):
    """What is left out stays. An empty room or name is none."""

    id: Text
    kind: Kind | None = None
    room: Text | None = None
    name: Text | None = None
    controllable: Flag | None = None


class Succession(Fields):
    """`was` is the id of a thing that has left the home."""

    id: Text
    was: Text


class RoomEdit(Fields):
    name: Text
    type: RoomType


@view.api.get("/rooms")
async def rooms(resident: Running) -> dict[str, RoomType]:
    return dict(resident.state.home.rooms)


@view.api.get("/things")
async def things(
    resident: Running,
    room: str | None = None,
    search: str = "",
    skip: Annotated[int, Query(ge=0)] = 0,
    most: Annotated[int, Query(ge=1, le=500)] = 100,
) -> list[ThingState]:
    """Controllable ones first. An empty `room` gives those that have none."""
    return [_standing(resident.state, each) for each in _found(resident.state, room, search)[skip:][:most]]


@view.api.patch("/things", dependencies=[FOR_ADMINISTRATOR])
async def edit_thing(resident: Running, edit: ThingEdit) -> Thing:
    """Say what or where a thing is. Nothing that was learned is lost."""
    return editing.edit_thing(
        resident.state,
        edit.id,
        kind=edit.kind,
        room=edit.room,
        name=edit.name,
        controllable=edit.controllable,
    )


@view.api.post("/things/succession", dependencies=[FOR_ADMINISTRATOR])
async def carry_over(resident: Running, succession: Succession) -> Said:
    """Give a thing the history of the one that it replaced."""
    events = await resident.jobs.start(chores.carry_over, succession.was, succession.id).outcome()
    return Said(f"It has taken over {counted(events, 'event')}.")


@view.api.patch("/rooms", dependencies=[FOR_ADMINISTRATOR])
async def edit_room(resident: Running, edit: RoomEdit) -> Said:
    editing.edit_room(resident.state, edit.name, edit.type)
    return Said("Saved.")


@view.pages.get("/home")
async def home_page(request: Request, resident: Running) -> Response:
    state, by_room = resident.state, defaultdict(list)
    for thing in _found(state):
        by_room[thing.room].append(thing)
    shown = min(_IN_A_CARD, _IN_ALL_CARDS // max(len(by_room), 1))
    cards = [
        (room, len(by_room[room]), [_standing(state, each) for each in by_room[room][:shown]])
        for room in (*state.home.rooms, None)
        if by_room[room]
    ]
    return render(
        request, "home.html", home=state.home, cards=cards, untold=sum(map(_to_tell, state.home.things))
    )


@view.pages.get("/home/things")
async def things_page(
    request: Request,
    resident: Running,
    room: str | None = None,
    search: str = "",
    untold: bool = False,
    skip: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    state = resident.state
    found = [each for each in _found(state, room, search) if not untold or _to_tell(each)]
    further = request.url.include_query_params(skip=skip + _ON_A_PAGE).query
    return render(
        request,
        "things.html",
        home=state.home,
        room=room and state.home.room(room),
        search=search,
        untold=untold,
        things=[_standing(state, each) for each in found[skip : skip + _ON_A_PAGE]],
        further=further if found[skip + _ON_A_PAGE :] else None,
        kinds=sorted(Kind),
        room_types=sorted(RoomType),
    )


@view.pages.get("/home/thing", dependencies=[FOR_ADMINISTRATOR])
async def thing_page(request: Request, resident: Running, id: str) -> Response:
    state = resident.state
    standing = _standing(state, state.home.thing(id))
    gone = editing.departed(state)
    return render(request, "thing.html", home=state.home, standing=standing, kinds=sorted(Kind), gone=gone)


def _found(state: State, room: str | None = None, search: str = "") -> list[Thing]:
    home, words = state.home, search.casefold().split()
    place = home.room(room) if room else None
    found = (
        each
        for each in home.things
        if (room is None or each.room == place)
        and all(word in f"{each.id} {each.address()} {each.label} {each.kind}".casefold() for word in words)
    )
    return sorted(found, key=lambda each: (not each.controllable, each.label.casefold()))


def _to_tell(thing: Thing) -> bool:
    return thing.controllable and is_untold(thing)


def _standing(state: State, thing: Thing) -> ThingState:
    meant = meaning(value_of(state, thing.id, clock.now()) or "")
    return ThingState(
        thing,
        meant and meant.text,
        bool(meant and meant.direction is Direction.ON),
        OPPOSITE.get(meant.text) if meant and thing.controllable else None,
        why_guarded(state.home, thing) if thing.controllable else None,
        _to_tell(thing),
    )
