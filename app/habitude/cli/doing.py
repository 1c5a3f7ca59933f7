"""The command that carries out a request."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Annotated
lazy import asyncio
lazy from shlex import quote

import typer

from habitude.cli.options import Json, OpenState, on_node, report
from habitude.cli.suggesting import KindOption, Person, RoomOption, ValueOption
from habitude.terminal import printable, progress_bars, say
from habitude_base.errors import HabitudeError
lazy from habitude_client.acting import requests
lazy from habitude_client.acting.commands import Command
lazy from habitude_client.acting.proposal import Levels
lazy from habitude_client.home.events import to_datetime
lazy from habitude_client.service import clock
lazy from habitude_client.service.doing import carry_out
lazy from habitude_client.state import editing, living

commands = typer.Typer()


@commands.command()
@on_node
def do(
    state: OpenState,
    kind: KindOption = None,
    value: ValueOption = None,
    room: RoomOption = None,
    thing: Annotated[
        str | None, typer.Option(metavar="ID", help="This thing, even a guarded one. It needs --value.")
    ] = None,
    person: Person = None,
    as_json: Json = False,
) -> None:
    """Carry out the likeliest action that fits. If that is guarded or unsure, ask."""
    if thing and (value is None or kind or room):
        raise HabitudeError("With --thing, give --value, and neither --kind nor --room.")

    def by_name(thing: str, value: str, levels: Levels = frozendict()) -> Command:
        return requests.request_named(state, thing, value, clock.now(), person, levels)

    def choose() -> Command | requests.Doubt:
        if thing and value is not None:
            return by_name(editing.typed_thing(state.home, thing).id, value)
        suggestions = living.suggest(state, to_datetime(clock.now()), kind, value, room, person, most=1)
        return requests.request_best(state, suggestions, clock.now(), person)

    def carried_out(
        choose: Callable[[], Command | requests.Doubt], *, ranks: bool
    ) -> Command | requests.Doubt:
        with progress_bars() as progress:
            return asyncio.run(carry_out(state, choose, progress, ranks=ranks))

    done = carried_out(choose, ranks=not thing)
    if isinstance(done, requests.Doubt) and not as_json and sys.stdin.isatty():
        typer.confirm(printable(done.question), abort=True)
        done = carried_out(partial(by_name, done.thing, done.value, done.levels), ranks=False)
    report(done, as_json, _show_done)
    if isinstance(done, requests.Doubt):
        raise typer.Exit(1)


def _show_done(done: Command | requests.Doubt) -> None:
    if isinstance(done, requests.Doubt):
        say(done.question, f"If so: habitude do --thing {quote(done.thing)} --value {quote(done.value)}")
    else:
        say(f"Set {done.proposal.thing} to {done.proposal.value}. {done.proposal.reason}")
