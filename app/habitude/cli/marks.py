"""The command that says which of a hub's users and automations are people."""

from collections.abc import Mapping
from typing import Annotated, Literal

import typer

from habitude.cli.options import Json, OpenState, on_node, report
from habitude.terminal import say, table
from habitude_base.errors import HabitudeError, quoted
lazy from habitude_client.state import marks

commands = typer.Typer()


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


def _show_marks(marked: Mapping[str, marks.Mark]) -> None:
    if marked:
        table(("name", "counts as"), marked.items())
    else:
        say("Nobody is marked. `habitude mark NAME machine` keeps it from learning from one.")
