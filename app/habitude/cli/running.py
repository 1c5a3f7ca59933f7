"""Commands that work with a node's hub, and the one that keeps a node running beside it."""

import sys
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Literal
lazy import asyncio
lazy import logging
lazy from shlex import quote

import typer

from habitude.cli.options import Json, OpenState, on_node, report
from habitude.cli.suggesting import KindOption, Person, RoomOption, ValueOption
from habitude.terminal import printable, progress_bars, say, table
from habitude_base.errors import HabitudeError, quoted
lazy from habitude_client.acting import requests
lazy from habitude_client.acting.commands import Command
lazy from habitude_client.acting.proposal import Levels
lazy from habitude_client.assistant.assist import answer_assist
lazy from habitude_client.assistant.entities import offer_entities
lazy from habitude_client.assistant.notifications import notify_questions
lazy from habitude_client.home.events import to_datetime
lazy from habitude_client.service import clock, running, standing
lazy from habitude_client.service.contributing import keep_contributing
lazy from habitude_client.service.doing import carry_out
lazy from habitude_client.service.habits import keep_habits
lazy from habitude_client.service.routines import follow_routines
lazy from habitude_client.state import living, marks
lazy from habitude_client.web.serving import serve_page

commands = typer.Typer()


@commands.command()
@on_node
def run(
    state: OpenState,
    listen: Annotated[str, typer.Option(metavar="HOST:PORT", help="For the page.")] = "127.0.0.1:8470",
    host_names: Annotated[
        list[str] | None,
        typer.Option("--host-name", metavar="NAME", help="A name that the page is reached by. Repeatable."),
    ] = None,
    ingress: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="In the add-on, the Supervisor's address.")
    ] = None,
    page: Annotated[bool, typer.Option(help="Serve the page and the HTTP API.")] = True,
    entities: Annotated[bool, typer.Option(help="Offer Home Assistant entities through MQTT.")] = True,
    verbose: Annotated[bool, typer.Option("--verbose", help="Also log what is not done, and why.")] = False,
) -> None:
    """Follow the hub, learn, and do what has been allowed, until stopped."""
    _log_to_terminal(verbose)
    tasks: list[running.Task] = [standing.keep_up, keep_contributing, follow_routines, keep_habits]
    tasks += answer_assist, notify_questions
    if entities:
        tasks.append(offer_entities)
    if page:
        tasks.append(partial(serve_page, listen=listen, host_names=host_names or (), ingress=ingress))
    running.run(state, tasks)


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
    if not thing:
        # Before the hub is reached, which would drop a connection that kept it waiting.
        with progress_bars() as progress:
            state.learner(progress)

    def by_name(thing: str, value: str, levels: Levels = frozendict()) -> Command:
        return requests.request_named(state, thing, value, clock.now(), person, levels)

    def choose() -> Command | requests.Doubt:
        if thing and value is not None:
            return by_name(thing, value)
        suggestions = living.suggest(state, to_datetime(clock.now()), kind, value, room, person, most=1)
        return requests.request_best(state, suggestions, clock.now(), person)

    done = asyncio.run(carry_out(state, choose))
    if isinstance(done, requests.Doubt) and not as_json and sys.stdin.isatty():
        typer.confirm(printable(done.question), abort=True)
        done = asyncio.run(carry_out(state, partial(by_name, done.thing, done.value, done.levels)))
    report(done, as_json, _show_done)
    if isinstance(done, requests.Doubt):
        raise typer.Exit(1)


@commands.command()
@on_node
def mark(
    state: OpenState,
    name: Annotated[str | None, typer.Argument(help="A user or an automation of the hub.")] = None,
    given: Annotated[
        Literal["person", "machine", "neither"] | None, typer.Argument(metavar="[person|machine|neither]")
    ] = None,
    as_json: Json = False,
) -> None:
    """Say whose changes are a person's, and so are learned from. Alone, list the marks."""
    if name is not None:
        if given is None:
            raise HabitudeError(f"Say after {quoted(name)} what it is: person, machine or neither.")
        marks.mark(state, name, None if given == "neither" else marks.Mark(given))
    report(marks.marks(state), as_json, _show_marks)


@commands.command("standing")
@on_node
def standing_(
    state: OpenState,
    share: Annotated[bool | None, typer.Option(help="Renew the shared teacher monthly.")] = None,
    learn: Annotated[bool | None, typer.Option(help="Send a descriptor weekly, for better teachers.")] = None,
    outcomes: Annotated[bool | None, typer.Option(help="Report whether a teacher helped.")] = None,
    as_json: Json = False,
) -> None:
    """Let `run` deal with the federation by itself. Alone, show what it may do."""
    report(standing.change_standing(state, share, learn, outcomes), as_json, _show_standing)


def _show_done(done: Command | requests.Doubt) -> None:
    if isinstance(done, requests.Doubt):
        say(done.question, f"If so: habitude do --thing {quote(done.thing)} --value {quote(done.value)}")
    else:
        say(f"Set {done.proposal.thing} to {done.proposal.value}. {done.proposal.reason}")


def _show_marks(marked: Mapping[str, marks.Mark]) -> None:
    if marked:
        table(("name", "counts as"), marked.items())
    else:
        say("Nobody is marked. `habitude mark NAME machine` keeps it from learning from one.")


def _show_standing(allowed: standing.Standing) -> None:
    chores = {
        "renew the shared teacher": allowed.share,
        "look for better teachers": allowed.learn,
        "report outcomes": allowed.outcomes,
    }
    table(("by itself, run may", ""), ((what, "yes" if may else "no") for what, may in chores.items()))


def _log_to_terminal(verbose: bool) -> None:
    def as_one_line(record: logging.LogRecord) -> bool:
        record.msg, record.args = printable(record.getMessage()), None
        return True

    handler = logging.StreamHandler()
    handler.addFilter(as_one_line)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%F %T", handlers=[handler])
    logging.getLogger("habitude").setLevel(logging.DEBUG if verbose else logging.INFO)
