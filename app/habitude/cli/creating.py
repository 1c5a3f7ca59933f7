"""The command that makes a node: from a home.toml, a history file, or a hub."""

import os
import sys
from pathlib import Path
from typing import Annotated
lazy import asyncio
lazy import getpass

import typer

from habitude.cli.options import Encoding, ThingColumn, TimeColumn, ValueColumn, in_folder
from habitude.terminal import progress_bars, say
from habitude_base.errors import HabitudeError, counted
lazy from habitude_base.files import MIB, read_limited, writing_private
lazy from habitude_client.home.history import thing_ids
lazy from habitude_client.home.history_table import HistoryFormat
lazy from habitude_client.home.home_file import draft_home, to_toml
lazy from habitude_client.home.model import Home
lazy from habitude_client.service import adopting
lazy from habitude_client.state.folder import State
lazy from habitude_client.state.updating import update_from_file

commands = typer.Typer()


@commands.command()
@in_folder
def init(
    folder: Path,
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[HOME.toml]", help="The home's rooms and things.", show_default=False),
    ] = None,
    home_assistant: Annotated[
        str | None, typer.Option(metavar="URL", help="Take everything from Home Assistant, with its history.")
    ] = None,
    mqtt: Annotated[
        str | None, typer.Option(metavar="URL", help="Or from zigbee2mqtt: mqtt[s]://HOST[:PORT][/TOPIC].")
    ] = None,
    things: Annotated[
        bool, typer.Option("--things", help="Or from the Thing Descriptions (files or URLs) that follow.")
    ] = False,
    rooms: Annotated[
        list[str] | None, typer.Option("--area", "--room", metavar="NAME", help="Only this one. Repeatable.")
    ] = None,
    all_rooms: Annotated[
        bool, typer.Option("--all-areas", "--all-rooms", help="With --update, end an earlier choice.")
    ] = False,
    user: Annotated[str | None, typer.Option(metavar="NAME", help="For a broker or a device.")] = None,
    token_file: Annotated[
        Path | None,
        typer.Option(
            "--token-file",
            "--password-file",
            metavar="FILE",
            help="Or set HABITUDE_TOKEN or HABITUDE_PASSWORD, or be asked.",
        ),
    ] = None,
    origin: Annotated[
        str | None, typer.Option(metavar="URL", help="With --things, the one host that gets the login.")
    ] = None,
    authority: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The certificate that signed the hub's, in PEM.")
    ] = None,
    from_history: Annotated[
        Path | None, typer.Option(metavar="CSV", help="First draft HOME.toml from the things in this file.")
    ] = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="For a draft or a hub, if not its own.")
    ] = None,
    update: Annotated[
        bool, typer.Option("--update", help="Change an existing node's rooms and things, or its hub.")
    ] = False,
    thing_column: ThingColumn = None,
    value_column: ValueColumn = None,
    time_column: TimeColumn = None,
    encoding: Encoding = "utf-8-sig",
) -> None:
    """Make a node for a home."""
    files = files or []
    hubs = (home_assistant is not None) + (mqtt is not None) + things
    if hubs + (0 if things else len(files)) > 1 or (hubs and from_history):
        raise HabitudeError("Give one of HOME.toml, --home-assistant, --mqtt and --things.")
    if not hubs:
        if rooms or all_rooms or user or token_file or origin or authority:
            raise HabitudeError(
                "That option is for a hub. Give --home-assistant, --mqtt or --things with it."
            )
        if not (files or from_history or Path("home.toml").exists()):
            raise HabitudeError(
                "There is no home.toml here. Name one, a history in CSV, or a hub: "
                "--home-assistant URL, --mqtt URL or --things."
            )
        format = HistoryFormat(thing_column, value_column, time_column, None, encoding)
        _from_file(folder, Path(files[0] if files else "home.toml"), from_history, format, timezone, update)
    else:
        token, password = _secrets(token_file)
        login = adopting.Login(user, token, password, _text_of(authority) if authority else None, _ask)
        rooms = rooms or (adopting.rooms_chosen(folder) if update and not all_rooms else [])
        if home_assistant is not None:
            access = adopting.to_home_assistant(home_assistant, login, rooms)
        elif mqtt is not None:
            access = adopting.to_mqtt(mqtt, login, rooms)
        else:
            access = adopting.to_things(files, login, rooms, origin)
        with progress_bars() as progress:
            asyncio.run(adopting.adopt(folder, access, update=update, timezone=timezone, progress=progress))
    with State.open(folder) as state:
        _show(state, update, has_hub=bool(hubs))


def _from_file(
    folder: Path, file: Path, history: Path | None, format: HistoryFormat, timezone: str | None, update: bool
) -> None:
    if file.suffix.lower() in (".csv", ".tsv") and not history:
        history, file = file, Path("home.toml")
    if timezone and not history:
        raise HabitudeError(f'--timezone is for a draft or a hub. In {file}, write timezone = "{timezone}".')
    if history:
        if file.exists():
            raise HabitudeError(
                f"{file} exists. Name another for the draft: `init draft.toml --from-history CSV`."
            )
        with progress_bars() as progress:
            ids = thing_ids(history, format, progress)
        draft = to_toml(draft_home(file.resolve().parent.name, ids, timezone))
        with writing_private(file) as written:
            written.write(draft.encode())
        say(f"Drafted {file}. Check its kinds and rooms; `habitude init --update {file}` applies changes.")
        say(f"`habitude import {history}` then adds the events.")
    home = Home.load(file)
    with State.open(folder) if update else State.create(folder, home) as state:
        update_from_file(state, home)


def _show(state: State, update: bool, has_hub: bool) -> None:
    home = state.whole_home
    say(
        f"{'Updated the' if update else 'Made a'} node for {home.name} in {state.folder}: "
        f"{counted(len(home.rooms), 'room')} and {counted(len(home.things), 'thing')}, "
        f"{sum(thing.controllable for thing in home.things):,} of them controllable."
    )
    if has_hub:
        with progress_bars() as progress:
            actions = state.learner(progress).actions
        learned = f"It has learned from {counted(actions, 'action')}. " if actions else ""
        say(f"{learned}`habitude run` follows the hub and serves the page.")


def _secrets(file: Path | None) -> list[str]:
    """The token and the password. Each has its own variable, so that neither goes to the other's host."""
    names = "HABITUDE_TOKEN", "HABITUDE_PASSWORD"
    given = [_text_of(file)] * 2 if file else [os.environ.get(name, "") for name in names]
    return [each.strip("\r\n") for each in given]


def _text_of(file: Path) -> str:
    return read_limited(file, MIB).decode("utf-8-sig", errors="replace")


def _ask(what: str) -> str:
    """Without a terminal, a line of standard input."""
    try:
        answer = getpass.getpass(f"{what}: ") if sys.stdin.isatty() else sys.stdin.readline().strip("\r\n")
    except EOFError, OSError:
        answer = ""
    if not answer:
        raise HabitudeError(f"{what} is needed. Type it when asked, or give it with --token-file FILE.")
    return answer
