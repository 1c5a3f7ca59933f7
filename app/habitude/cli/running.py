"""The command that keeps a node running beside its hub."""

from functools import partial
from typing import Annotated
lazy import logging

import typer

from habitude.cli.options import OpenState, on_node
from habitude.terminal import printable
lazy from habitude_client.assistant.assist import answer_assist
lazy from habitude_client.assistant.entities import offer_entities
lazy from habitude_client.assistant.notifications import notify_questions
lazy from habitude_client.service import running, standing
lazy from habitude_client.service.contributing import keep_contributing
lazy from habitude_client.service.habits import keep_habits
lazy from habitude_client.service.routines import follow_routines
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


def _log_to_terminal(verbose: bool) -> None:
    def as_one_line(record: logging.LogRecord) -> bool:
        record.msg, record.args = printable(record.getMessage()), None
        return True

    handler = logging.StreamHandler()
    handler.addFilter(as_one_line)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%F %T", handlers=[handler])
    logging.getLogger("habitude").setLevel(logging.DEBUG if verbose else logging.INFO)
