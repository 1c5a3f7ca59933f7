"""What every node command has: a way to find its node, and to report."""

import inspect
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
lazy import platformdirs

from habitude_base.errors import HabitudeError, quoted
lazy from habitude_base.plain import to_json
lazy from habitude_client.state.folder import State

type OpenState = State
"""An alias is evaluated lazily, so a signature that uses it lets --help import nothing heavy."""

Json = Annotated[bool, typer.Option("--json", help="Report as JSON.")]

_StateOption = Annotated[
    Path | None, typer.Option("--state", metavar="DIR", help="The node's folder. Or set HABITUDE_STATE.")
]
_HomeOption = Annotated[
    str | None, typer.Option("--home", metavar="NAME", help="One of several homes in your data folder.")
]
ThingColumn = Annotated[str | None, typer.Option(metavar="NAME", help="If it is not entity_id.")]
ValueColumn = Annotated[str | None, typer.Option(metavar="NAME", help="If it is not state.")]
TimeColumn = Annotated[str | None, typer.Option(metavar="NAME", help="If it is not last_changed.")]
Dates = Annotated[
    Literal["day-first", "month-first"] | None, typer.Option(help="How to read a date such as 03/04/2026.")
]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="If it is not UTF-8.", show_default=False)]


def in_folder(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --state and --home, and gives the folder that they name as the first argument."""
    return _with_node_options(command, command)


def on_node(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --state and --home, and gives the open state as the first argument."""

    def opened(folder: Path, **arguments: Any) -> None:
        with open_node(folder) as state:
            command(state, **arguments)

    return _with_node_options(command, opened)


def open_node(folder: Path) -> OpenState:
    others = [] if folder.exists() or folder.parent != _homes() else sorted(_homes().glob("*/"))
    if others:
        raise HabitudeError(
            f"There is no node named {quoted(folder.name)}. Make one with `habitude init`, "
            f"or choose with --home: {', '.join(each.name for each in others)}."
        )
    return State.open(folder)


def report[T](result: T, as_json: bool, show: Callable[[T], None]) -> None:
    if as_json:
        print(to_json(result))
    else:
        show(result)


def _with_node_options(command: Callable[..., None], run: Callable[..., None]) -> Callable[..., None]:
    def located(state: Path | None, home: str | None, **arguments: Any) -> None:
        run(_folder(state, home), **arguments)

    _, *own = inspect.signature(command).parameters.values()
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in (("state", _StateOption), ("home", _HomeOption))
    ]
    located.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    located.__name__, located.__doc__, located.__annotations__ = command.__name__, command.__doc__, {}
    return located


def _folder(state: Path | None, home: str | None) -> Path:
    if state and home:
        raise HabitudeError("Give --state or --home, not both.")
    if home is not None and not re.fullmatch(r"\w[\w .-]{0,63}", home):
        raise HabitudeError(f"{quoted(home)} cannot name a home. Use letters, digits, spaces and dashes.")
    if home is None and (named := state or os.environ.get("HABITUDE_STATE")):
        return Path(named)
    return _homes() / (home or "home").casefold()


def _homes() -> Path:
    return platformdirs.user_data_path("habitude", appauthor=False) / "homes"
