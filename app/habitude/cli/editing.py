"""Commands that correct what a node believes of its rooms and things."""

from collections.abc import Iterable
from typing import Annotated, NoReturn

import typer

from habitude.cli.options import Json, OpenState, on_node, report
from habitude.terminal import say
from habitude_base.errors import HabitudeError, counted, unknown
from habitude_protos.vocabulary import Kind, RoomType
lazy from habitude_client.acting.guard import why_guarded
lazy from habitude_client.home.inference import kind_called, room_type_called
lazy from habitude_client.home.model import Home, Thing
lazy from habitude_client.state import editing

commands = typer.Typer()


@commands.command()
@on_node
def thing(
    state: OpenState,
    id: Annotated[str, typer.Argument(metavar="ID")],
    kind: Annotated[str | None, typer.Option("--kind", metavar="KIND", help="Such as light.")] = None,
    room: Annotated[str | None, typer.Option("--room", metavar="ROOM", help="Move it there.")] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="What to call it.")] = None,
    controllable: Annotated[bool | None, typer.Option(help="Whether it can be switched.")] = None,
    was: Annotated[
        str | None, typer.Option(metavar="OLD_ID", help="Take over the history of a thing that is gone.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show a thing, or say what and where it is. Nothing that was learned is lost."""
    told = None if kind is None else kind_called(kind) or _refuse("kind", kind, Kind)
    carried = None if was is None else editing.carry_over(state, was, id)
    edited = editing.edit_thing(state, id, kind=told, room=room, name=name, controllable=controllable)
    report(edited, as_json, lambda thing: _show(state.whole_home, thing))
    if carried is not None and not as_json:
        say(f"It has taken over {counted(carried, 'event')} from {was}.")


@commands.command()
@on_node
def room(
    state: OpenState,
    name: Annotated[str, typer.Argument(metavar="ROOM")],
    room_type: Annotated[str, typer.Option("--type", metavar="TYPE", help="Such as kitchen.")],
) -> None:
    """Say what type of room one is."""
    told = room_type_called(room_type) or _refuse("room type", room_type, RoomType)
    editing.edit_room(state, name, told)
    say(f"{state.whole_home.room(name)} is of the type {told}.")


def _refuse(what: str, typed: str, vocabulary: Iterable[str]) -> NoReturn:
    raise HabitudeError(f"That is an {unknown(what, typed, vocabulary)}.")


def _show(home: Home, thing: Thing) -> None:
    place = f" in {thing.room}" if thing.room else ""
    say(f"{thing.label}: {thing.kind}{place}, {'' if thing.controllable else 'not '}controllable.")
    if thing.renamed:
        say(f"Its hub now calls it {thing.renamed}.")
    if thing.controllable and (why := why_guarded(home, thing)):
        say(f"It is switched only by name: it {why}.")
