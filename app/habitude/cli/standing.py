"""The command that lets `run` deal with a federation by itself."""

from typing import Annotated

import typer

from habitude.cli.options import Json, OpenState, on_node, report
from habitude.terminal import table
lazy from habitude_client.service import standing

commands = typer.Typer()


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


def _show_standing(allowed: standing.Standing) -> None:
    chores = {
        "renew the shared teacher": allowed.share,
        "look for better teachers": allowed.learn,
        "report outcomes": allowed.outcomes,
    }
    table(("by itself, run may", ""), ((what, "yes" if may else "no") for what, may in chores.items()))
