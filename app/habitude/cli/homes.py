"""Commands that move history in and out, and show what a node holds."""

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
from habitude.terminal import progress_bars, say, table
from habitude_base.errors import HabitudeError, counted
lazy from habitude_base.files import writing_private
lazy from habitude_client.home.events import to_milliseconds
lazy from habitude_client.home.history_table import HistoryFormat
lazy from habitude_client.home.times import DateOrder
lazy from habitude_client.state.outlook import Outlook, outlook
lazy from habitude_client.state.pausing import Pause, pauses
lazy from habitude_client.state.status import Status, status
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
    format = HistoryFormat(thing_column, value_column, time_column, dates and DateOrder(dates), encoding)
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


@commands.command("status")
@on_node
def status_(state: OpenState, as_json: Json = False) -> None:
    """Show the home's rooms and things, and how much the node has seen."""
    with progress_bars() as progress:
        found = status(state, progress)
    paused = pauses(state, to_milliseconds(datetime.now(UTC)))
    report(found, as_json, lambda found: _show_status(found, outlook(state), paused))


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


def _show_status(found: Status, ahead: Outlook, paused: list[Pause]) -> None:
    span = (
        f", from {found.first_event:%Y-%m-%d} to {found.last_event:%Y-%m-%d %H:%M}"
        if found.first_event
        else ""
    )
    member = f"a member at {found.server}{', sharing a teacher' if found.sharing else ''}"
    say(
        f"{found.name} ({found.timezone})",
        f"History: {counted(found.events, 'event')} and {counted(found.actions, 'action')}{span}",
        f"Prior: {found.prior}",
        f"Federation: {member if found.server else 'not joined'}",
    )
    if lately := ahead.lately:
        say(f"Right first time: {lately.first_choice:.0%} of the last {counted(lately.actions, 'action')}")
    for pause in paused:
        say(f"Paused: {pause.of}, until {f'{pause.until:%Y-%m-%d %H:%M}' if pause.until else 'resumed'}")
    say(
        *(f"Waiting for: {need.what.lower()} ({need.have} of {need.wanted})" for need in ahead.waiting_for),
        "",
    )
    table(
        ("thing", "name", "kind", "room", "room type", "controllable"),
        (
            (
                each.id,
                each.name or "",
                each.kind,
                each.room or "",
                found.rooms.get(each.room or "", ""),
                "yes" if each.controllable else "no",
            )
            for each in found.things
        ),
    )
