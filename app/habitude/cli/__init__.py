"""The command line. Each module beside this one adds commands, and imports its work lazily."""

import io
import os
import sys
from typing import Annotated
lazy from importlib import metadata

import typer
import typer.core

from habitude.cli import (
    contributing,
    creating,
    doing,
    editing,
    federation,
    habits,
    history,
    lab,
    marks,
    page,
    privacy,
    rounds,
    routines,
    running,
    server,
    standing,
    status,
    suggesting,
)
from habitude.cli.overview import Overview
from habitude.terminal import printable
from habitude_base.errors import HabitudeError

_QUIET_AND_SMALL = {
    # The arrays are so small that threads only cost time.
    "OPENBLAS_NUM_THREADS": "1",
    # gRPC would print its own account of a failure beside ours.
    "GRPC_VERBOSITY": "NONE",
}

# Otherwise --help imports rich, only to escape "[default: 5]" for markup that is switched off.
typer.core.HAS_RICH = False

app = typer.Typer(
    cls=Overview,
    help="habitude learns how a household uses its devices. Try `habitude demo` first.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    add_completion=False,
    # click has its own "Did you mean", and Typer would add a second.
    suggest_commands=False,
)
for module in (
    lab,
    creating,
    history,
    status,
    doing,
    standing,
    marks,
    editing,
    suggesting,
    running,
    habits,
    page,
    privacy,
    federation,
    contributing,
):
    app.add_typer(module.commands)
app.add_typer(routines.commands, name="routine")
server.commands.add_typer(rounds.commands)
app.add_typer(server.commands, name="server")


def _show_version(asked: bool) -> None:
    if asked:
        print(metadata.version("habitude"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    pass


def main() -> None:
    for name, value in _QUIET_AND_SMALL.items():
        os.environ.setdefault(name, value)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show is no reason to fail.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="habitude")
    except HabitudeError as error:
        sys.exit(printable(error))
