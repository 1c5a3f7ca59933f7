"""Commands that move history in and out."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from habitude.cli.options import (
    Dates,
    Encoding,
    Json,
    OpenState,
    ThingColumn,
    TimeColumn,
    ValueColumn,
    on_node,
    report,
)
from habitude.terminal import progress_bars, say
from habitude_base.errors import HabitudeError, counted
lazy from habitude_base.files import writing_private
lazy from habitude_client.home.history_table import HistoryFormat
lazy from habitude_client.state.transfer import Imported, export_history, import_history

commands = typer.Typer()

_UNKNOWN_SHOWN = 5


@commands.command("import")
@on_node
def import_(
    state: OpenState,
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="CSV with entity_id, state, last_changed.")
    ],
    dates: Dates = None,
    thing_column: ThingColumn = None,
    value_column: ValueColumn = None,
    time_column: TimeColumn = None,
    encoding: Encoding = "utf-8-sig",
    as_json: Json = False,
) -> None:
    """Add history from files. Importing twice adds nothing."""
    format = HistoryFormat(thing_column, value_column, time_column, dates, encoding)
    with progress_bars() as progress:
        imported = import_history(state, files, format, datetime.now(UTC), progress)
    report(imported, as_json, _show_imported)


@commands.command()
@on_node
def export(
    state: OpenState,
    to: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Or standard output.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
) -> None:
    """Write all history as CSV."""
    if to is None:
        export_history(state, sys.stdout.buffer)
    elif to.is_file() and to.stat().st_size and not force:
        # It is one word away from `import`, and the file may be the only copy of a history.
        raise HabitudeError(f"{to} exists. Name a new file, or add --force to replace it.")
    else:
        with writing_private(to) as file:
            count = export_history(state, file)
        say(f"Wrote {counted(count, 'event')} to {to}.")


def _show_imported(imported: Imported) -> None:
    known = f"; {imported.already_known:,} were known already" if imported.already_known else ""
    say(f"Added {counted(imported.added, 'event')}{known}.")
    if imported.from_the_future:
        say(
            f"Set aside {counted(imported.from_the_future, 'row')} from the future. "
            "Check the clock and the time zone."
        )
    if imported.forgotten:
        say(f"Left out {counted(imported.forgotten, 'row')} that were forgotten or are ignored.")
    if unknown := imported.unknown_things:
        named = ", ".join(
            f"{thing or '(no id)'} ({rows:,})" for thing, rows in list(unknown.items())[:_UNKNOWN_SHOWN]
        )
        say(
            f"Skipped {counted(sum(unknown.values()), 'row')} for {counted(len(unknown), 'unknown thing')}: "
            f"{named}{', …' if len(unknown) > _UNKNOWN_SHOWN else '.'}",
            "To keep them, add them to home.toml, run `habitude init --update`, and import again.",
        )
