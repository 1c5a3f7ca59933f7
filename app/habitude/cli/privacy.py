"""Commands that make a node stop, look away, or forget."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated

import typer

from habitude.cli.options import Json, OpenState, on_node, report
from habitude.terminal import printable, progress_bars, say
from habitude_base.errors import HabitudeError, counted
lazy from habitude_client.federation import forgetting
lazy from habitude_client.home.durations import read_duration
lazy from habitude_client.home.events import to_milliseconds
lazy from habitude_client.service import clock
lazy from habitude_client.state import erasing, ignoring, pausing
lazy from habitude_client.state.ignored import Ignored
lazy from habitude_client.state.selection import select

commands = typer.Typer()

Length = Annotated[
    str | None, typer.Option("--for", metavar="LENGTH", help="Such as 2h or 7d. Or until `resume`.")
]
Room = Annotated[str | None, typer.Option("--room", metavar="ROOM", help="Whatever is in this room.")]
Thing = Annotated[str | None, typer.Option("--thing", metavar="ID", help="This thing.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


@commands.command()
@on_node
def pause(state: OpenState, length: Length = None, as_json: Json = False) -> None:
    """Neither act unasked nor learn. Suggestions and requests go on."""
    now = clock.now()
    report(pausing.pause(state, now, _end(now, length)), as_json, _show_pauses)


@commands.command()
@on_node
def freeze(state: OpenState, length: Length = None, as_json: Json = False) -> None:
    """Keep what is learned as it is. Habits and routines go on acting."""
    now = clock.now()
    report(pausing.pause(state, now, _end(now, length), pausing.Activity.LEARNING), as_json, _show_pauses)


@commands.command()
@on_node
def resume(state: OpenState, as_json: Json = False) -> None:
    """End a pause, or else a freeze."""
    report(pausing.resume(state, clock.now()), as_json, _show_pauses)


@commands.command()
@on_node
def ignore(
    state: OpenState,
    names: Annotated[list[str] | None, typer.Argument(metavar="[THING_OR_ROOM]...")] = None,
    thing: Thing = None,
    room: Room = None,
    undo: Annotated[bool, typer.Option("--undo", help="Follow it again.")] = False,
    as_json: Json = False,
) -> None:
    """Leave out a thing or a room for good, or list what is left out."""
    rooms = {name.casefold() for name in (*state.whole_home.rooms, *state.ignored.rooms)}
    change = ignoring.heed if undo else ignoring.ignore
    change(state, thing, room)
    for name in names or ():
        change(state, *((None, name) if name.casefold() in rooms else (name, None)))
    report(state.ignored, as_json, _show_ignored)


@commands.command()
@on_node
def forget(
    state: OpenState,
    since: Annotated[
        str | None, typer.Option("--since", "--from", metavar="TIME", help="Such as 2026-03-04 or 18:00.")
    ] = None,
    until: Annotated[
        str | None, typer.Option("--until", "--to", metavar="TIME", help="A date is meant to its end.")
    ] = None,
    room: Room = None,
    thing: Thing = None,
    person: Annotated[str | None, typer.Option(metavar="NAME", help="What this person did.")] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Erase a period, a room, a thing or a person, or where these meet. No import brings it back."""
    now = datetime.now(UTC)
    selection = select(state, now, since, until, room, thing, person)
    if not yes:
        _confirm(f"Erase {counted(erasing.count(state, selection), 'event')} for good?")
    _erase(state, lambda: forgetting.forget(state, selection, to_milliseconds(now)), as_json)


@commands.command()
@on_node
def reset(state: OpenState, yes: Yes = False, as_json: Json = False) -> None:
    """Move out: withdraw the teacher, and erase history, consent and logins. Rooms, things and hub stay."""
    if not yes:
        _confirm(f"Erase all history, consent and logins of {state.home.name}?")
    _erase(state, lambda: forgetting.reset(state, clock.now()), as_json)


def _end(now: int, length: str | None) -> int | None:
    return None if length is None else now + read_duration(length)


def _confirm(question: str) -> None:
    try:
        typer.confirm(printable(question), abort=True, err=True)
    except typer.Abort:
        raise HabitudeError("Nothing was erased. To erase without being asked, add --yes.") from None


def _erase(state: OpenState, erase: Callable[[], forgetting.Forgotten], as_json: bool) -> None:
    report(erase(), as_json, lambda forgotten: say(forgotten.message))
    with progress_bars() as progress:
        state.learner(progress)


def _show_pauses(pauses: list[pausing.Pause]) -> None:
    for each in pauses:
        say(f"Not {each.of} until {f'{each.until:%Y-%m-%d %H:%M}' if each.until else '`habitude resume`'}.")
    if not pauses:
        say("Learning, and acting where it is allowed to.")


def _show_ignored(ignored: Ignored) -> None:
    if listed := [*sorted(ignored.rooms), *sorted(ignored.things)]:
        say(f"Ignoring: {', '.join(listed)}", "Their history is kept, unused. `habitude forget` erases it.")
    else:
        say("Nothing is ignored.")
