"""The command that shows what a node holds."""

from datetime import UTC, datetime

import typer

from habitude.cli.options import (
    Json,
    OpenState,
    on_node,
    report,
)
from habitude.terminal import progress_bars, say, table
from habitude_base.errors import counted
lazy from habitude_client.acting.guard import is_guarded
lazy from habitude_client.home.events import to_milliseconds
lazy from habitude_client.home.model import Home
lazy from habitude_client.state.outlook import Outlook, outlook
lazy from habitude_client.state.pausing import Pause, pauses
lazy from habitude_client.state.status import Status, status

commands = typer.Typer()


@commands.command("status")
@on_node
def status_(state: OpenState, as_json: Json = False) -> None:
    """Show the home's rooms and things, and how much the node has seen."""
    with progress_bars() as progress:
        found = status(state, progress)
    paused = pauses(state, to_milliseconds(datetime.now(UTC)))
    report(found, as_json, lambda found: _show_status(found, state.home, outlook(state), paused))


def _show_status(found: Status, home: Home, ahead: Outlook, paused: list[Pause]) -> None:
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
                ("guarded" if is_guarded(home, each) else "yes") if each.controllable else "no",
            )
            for each in found.things
        ),
    )
