"""Commands for habits, modes, situations and levels."""

from datetime import date, timedelta
from pathlib import Path
from typing import Annotated, Literal
lazy import asyncio
lazy import sys

import typer

from habitude.cli.options import Json, OpenState, on_node, report
from habitude.terminal import progress_bars, say, table
from habitude_base.errors import HabitudeError, counted
lazy from habitude_client.acting import modes
lazy from habitude_client.assistant import exporting
lazy from habitude_client.deciding.levels import Preference
lazy from habitude_client.habits import book, naming
lazy from habitude_client.habits.choices import Choice
lazy from habitude_client.habits.watcher import Watcher
lazy from habitude_client.habits.watching import watching
lazy from habitude_client.service import clock

commands = typer.Typer()

_CHOICES = {"watch": "watch", "ask": "ask", "act": "act", "dismiss": "dismissed"}
_MARKS = {"right": "●", "accepted": "●", "automated": "○"}


@commands.command()
@on_node
def habits(
    state: OpenState,
    what: Annotated[
        Literal["watch", "ask", "act", "dismiss", "export"] | None,
        typer.Argument(metavar="[watch|ask|act|dismiss|export]"),
    ] = None,
    id: Annotated[str | None, typer.Argument(help="A habit's id, or its first few characters.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="List early guesses and retired habits too.")
    ] = False,
    to: Annotated[Path | None, typer.Option(metavar="FILE", help="Export into a new file.")] = None,
    install: Annotated[bool, typer.Option("--install", help="Export straight into Home Assistant.")] = False,
    as_json: Json = False,
) -> None:
    """List the habits that were found. Let one watch, ask or act, or export it to Home Assistant."""
    if (to or install) and (what != "export" or (to and install)):
        raise HabitudeError("Give --to or --install, and only with `habits export`.")
    if what is None:
        report(book.book(state, _watcher(state), everything=everything), as_json, _show_book)
    elif id is None:
        raise HabitudeError(f"Say which habit: `habitude habits {what} ID`.")
    elif what != "export":
        decided = book.decide(state, _watcher(state), id, Choice(_CHOICES[what]))
        report(decided, as_json, lambda shown: _show_habit(shown, None))
    elif install:
        exported = asyncio.run(exporting.install(state, _watcher(state), id))
        report(exported, as_json, lambda each: say(each.message))
    else:
        report(exporting.export(state, _watcher(state), id, to), as_json, lambda each: _show_export(each, to))


@commands.command()
@on_node
def mode(
    state: OpenState,
    mode: Annotated[
        Literal["home", "away", "guests"] | None, typer.Argument(metavar="[home|away|guests]")
    ] = None,
    quiet: Annotated[str | None, typer.Option(metavar="HOURS", help="Such as 23:00-06:30, or none.")] = None,
    questions: Annotated[int | None, typer.Option(metavar="N", help="At most so many a day.")] = None,
    ask: Annotated[
        str | None, typer.Option(metavar="PERSON", help="Whose phone to ask: a name, notify.NAME, or none.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Say that you are home, away or have guests, and set quiet hours and questions. Alone, show them."""
    changed = modes.change_manners(state, clock.now(), mode and modes.Mode(mode), quiet, questions, ask)
    report(changed, as_json, lambda manners: say(*_in_words(manners)))


@commands.command()
@on_node
def situations(
    state: OpenState,
    id: Annotated[str | None, typer.Argument(help="The situation to name.")] = None,
    name: Annotated[str | None, typer.Argument(help='Such as "Film night". Empty takes it back.')] = None,
    as_json: Json = False,
) -> None:
    """List the situations that the home keeps coming back to, or name one."""
    if id is None:
        report(naming.overview(state, _watcher(state)), as_json, _show_situations)
    elif name is None:
        raise HabitudeError("Give a name too: `habitude situations ID NAME`.")
    else:
        report(naming.name_situation(state, _watcher(state), id, name), as_json, _show_situations)


@commands.command()
@on_node
def levels(state: OpenState, as_json: Json = False) -> None:
    """List the brightness, colour temperature, set point, volume and channel that are liked at each hour."""
    report(_watcher(state).levels.preferences(), as_json, _show_levels)


def _watcher(state: OpenState) -> Watcher:
    with progress_bars() as progress:
        return watching(state).complete(progress)


def _show_book(found: book.Book) -> None:
    for shown in found.habits:
        _show_habit(shown, found.until and found.until.date())
        say("")
    if found.habits:
        say(f"A strip is {book.DAYS_SHOWN} days: ● right, × wrong, ◐ both, ○ done by an automation.")
        say("Allow one with `habitude habits ask ID` or `habitude habits act ID`.")
    say(*filter(None, [found.missing, found.hidden and f"--all lists {found.hidden} more."]))
    for each in found.unwelcome:
        who = f"The automation {each.automation!r}" if each.automation else "An automation"
        say(f"{who} sets {each.thing} to {each.value}, and was undone in {each.undone} of {each.runs} runs.")
    if found.manners.mode is not modes.Mode.HOME:
        say(_in_words(found.manners)[0])


def _show_habit(shown: book.Shown, until: date | None) -> None:
    status = ", ".join([shown.standing, *["borrowed"] * shown.borrowed, shown.choice])
    strip = f"{_strip(shown, until)}  " if until else ""
    indent = " " * (len(shown.id) + 2)
    say(f"{shown.id}  {shown.sentence}", f"{indent}{strip}{shown.right} right, {shown.wrong} wrong; {status}")
    if shown.note:
        say(indent + shown.note)


def _strip(shown: book.Shown, until: date) -> str:
    days = [until - timedelta(days=back) for back in reversed(range(book.DAYS_SHOWN))]
    marks = ({_MARKS.get(each.outcome, "×") for each in shown.fired if each.at.date() == day} for day in days)
    return "".join("◐" if len(each) > 1 else each.pop() if each else "·" for each in marks)


def _show_export(exported: exporting.Exported, to: Path | None) -> None:
    if not to:
        print(exported.yaml, end="")
    print(exported.message, file=sys.stderr)


def _in_words(manners: modes.Manners) -> list[str]:
    effects = {"home": "", "away": ": habits only switch things off", "guests": ": habits do nothing"}
    return [
        f"The mode is {manners.mode}{effects[manners.mode]}.",
        f"Quiet hours: {manners.quiet_hours or 'none'}.",
        f"At most {counted(manners.questions_a_day, 'question')} a day, on the page"
        + (f" and to {manners.ask}." if manners.ask else "."),
    ]


def _show_situations(found: naming.Overview) -> None:
    if found.missing:
        say(found.missing)
        return
    table(
        ("id", "share", "often leads to", "situation"),
        (
            (each.id, f"{each.share:5.0%}", ", ".join(each.leads_to), each.name + " (now)" * each.present)
            for each in found.situations
        ),
    )


def _show_levels(preferences: list[Preference]) -> None:
    if not preferences:
        say("No levels yet. They are learned as you dim lights and set temperatures, volumes and channels.")
        return
    table(
        ("thing", "level", "for", "by hour"),
        (
            (
                each.thing,
                each.aspect.replace("_", " "),
                each.person or "everyone",
                ", ".join(f"{start}-{end} h: {level}" for start, end, level in each.spans),
            )
            for each in preferences
        ),
    )
