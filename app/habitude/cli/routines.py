"""Commands for routines: from a file that is being written to one that runs."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from habitude.cli.options import Json, OpenState, in_folder, on_node, open_node, report
from habitude.terminal import progress_bars, say, table
from habitude_base.errors import HabitudeError, counted
lazy from habitude_base.files import write_private
lazy from habitude_client.acting.consent import Consent
lazy from habitude_client.home.model import Home
lazy from habitude_client.routines import checking, listing, shelf, simulation
lazy from habitude_client.routines.compiler import Model
lazy from habitude_client.routines.drawing import draw
lazy from habitude_client.routines.pddl_export import to_pddl

commands = typer.Typer(help="Describe what you do, and have the devices follow.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(metavar="FILE", help="A routine, in YAML.")]
Name = Annotated[str, typer.Argument(metavar="NAME")]
HomeFile = Annotated[
    Path | None, typer.Option("--in", metavar="HOME.toml", help="For this home's things, with no node.")
]


def _percentage(help: str, most: float = 100) -> typer.models.OptionInfo:
    def parse(typed: str) -> float:
        if not 0 <= (number := float(str(typed).removesuffix("%"))) <= most:
            raise typer.BadParameter(f"{typed} is not from 0% to {most:g}%.")
        if 0 < number < 1 and not typed.endswith("%"):
            raise typer.BadParameter(f"Write {100 * number:g}% or {typed}%, whichever you mean.")
        return number / 100

    option: typer.models.OptionInfo = typer.Option(
        metavar="PERCENT", help=help, parser=parse, show_default=False
    )
    return option


@commands.command()
@in_folder
def check(
    folder: Path,
    file: File,
    home_file: HomeFile = None,
    states: Annotated[bool, typer.Option("--states", help="List every state, with its plan.")] = False,
    pddl: Annotated[bool, typer.Option("--pddl", help="Print the devices' actions as PDDL.")] = False,
    drawing: Annotated[Path | None, typer.Option("--draw", metavar="FILE.svg", help="Also draw it.")] = None,
    as_json: Json = False,
) -> None:
    """Compile a routine, and show its plans and whatever is wrong with it."""
    if pddl and (states or as_json):
        raise HabitudeError("--pddl prints only PDDL, so it goes with neither --states nor --json.")
    if drawing and drawing.suffix.lower() != ".svg":
        raise HabitudeError(f"The drawing is an SVG, so its name must end in .svg, unlike {drawing}.")
    model, home = _compiled(folder, file, home_file)
    if drawing:
        write_private(drawing, draw(model.routine.root).encode())
    if pddl:
        print(to_pddl(model.devices))
    elif states:
        report(listing.rows_of(model), as_json, _show_rows)
    else:
        report(checking.check(model, home), as_json, _show_checked)


@commands.command()
@in_folder
def simulate(
    folder: Path,
    file: File,
    home_file: HomeFile = None,
    runs: Annotated[int, typer.Option(min=1, max=100_000, metavar="N")] = 50,
    noise: Annotated[
        float | None, _percentage("Wrong readings. By default, the routine's `noise`.", 50)
    ] = None,
    burst: Annotated[int, typer.Option(min=1, metavar="N", help="Readings for which an error lasts.")] = 1,
    leaving: Annotated[float | None, _percentage("People who leave halfway.")] = None,
    failing: Annotated[float | None, _percentage("Commands that are lost.")] = None,
    seed: Annotated[int, typer.Option(metavar="N")] = 0,
    as_json: Json = False,
) -> None:
    """Try a routine on made-up people and sensors, beside plain if-then rules."""
    model, _ = _compiled(folder, file, home_file)
    noise = model.routine.noise if noise is None else noise
    conditions = simulation.Conditions(runs, noise, burst, leaving or 0, failing or 0, seed)
    with progress_bars() as progress:
        simulated = simulation.simulate(model, conditions, progress=progress)
    report(simulated, as_json, _show_simulated)


@commands.command()
@on_node
def add(state: OpenState, file: File, as_json: Json = False) -> None:
    """Give a routine to the node, or replace the one of its name. At first it only watches."""
    files = shelf.Files.read(file, state.home)
    model = files.compile(state.home)
    added = shelf.add(state, files, model)

    def show(kept: shelf.Kept) -> None:
        _show_checked(checking.check(model, state.home))
        say("", f"Added as {kept.id}. {_allowed(kept)}")
        if kept.on is kept.off is Consent.WATCH:
            say(f"To switch it on: habitude routine allow {kept.id} act")

    report(added, as_json, show)


@commands.command("list")
@on_node
def list_(state: OpenState, as_json: Json = False) -> None:
    """The node's routines, and what each is allowed."""
    report(shelf.standing(state), as_json, _show_list)


@commands.command()
@on_node
def show(
    state: OpenState,
    name: Name,
    pddl: Annotated[bool, typer.Option("--pddl", help="Its PDDL file instead.")] = False,
) -> None:
    """Print a routine's file, as it was added."""
    files = shelf.files_of(state, name)
    if (source := files.pddl if pddl else files.routine) is None:
        raise HabitudeError(f"The routine {name} has no PDDL file.")
    print(source.text, end="")


@commands.command()
@on_node
def allow(
    state: OpenState,
    name: Name,
    consent: Annotated[Literal["watch", "ask", "act"], typer.Argument(metavar="watch|ask|act")],
    only: Annotated[Literal["on", "off"] | None, typer.Option(help="Only for switching on, or off.")] = None,
    as_json: Json = False,
) -> None:
    """Let a routine only watch, ask first, or act. It always asks about a guarded thing."""
    on, off = (Consent(consent) if only in (None, each) else None for each in ("on", "off"))
    report(shelf.allow(state, name, on, off), as_json, lambda kept: say(f"{kept.name}: {_allowed(kept)}"))


@commands.command()
@on_node
def remove(state: OpenState, name: Name) -> None:
    """Take a routine away, with its consent."""
    say(f"Removed {shelf.remove(state, name).name}.")


def _compiled(folder: Path, file: Path, home_file: Path | None) -> tuple[Model, Home]:
    if home_file:
        home = Home.load(home_file)
    else:
        with open_node(folder) as state:
            home = state.home
    return shelf.Files.read(file, home).compile(home), home


def _allowed(kept: shelf.Kept) -> str:
    if kept.on is kept.off:
        return "It only watches." if kept.on is Consent.WATCH else f"It may {kept.on}."
    return f"It may {kept.on} to switch things on, and {kept.off} to switch them off."


def _show_checked(checked: checking.Checked) -> None:
    say(*checking.in_words(checked))


def _show_rows(rows: list[listing.Row]) -> None:
    table(
        ("number", "task", "world", "plan", "leads to"),
        (
            (
                row.number,
                row.name,
                ", ".join(f"{thing} {value}" for thing, value in row.world.items()),
                "no way" if row.plan is None else " ".join(row.plan),
                " ".join(map(str, row.leads_to)),
            )
            for row in rows
        ),
    )


def _show_simulated(simulated: simulation.Simulated) -> None:
    conditions = simulated.conditions
    say("The first run:", *simulated.story, "")
    say(f"{counted(conditions.runs, 'simulated run')}, with {conditions.noise:.1%} of readings wrong:")
    table(
        ("", "all right", "a wrong action", "delay", "commands"),
        (
            (
                each.decider,
                f"{each.right:.1%}",
                f"{each.wrong:.1%}",
                "" if each.delay is None else f"{each.delay:g} s",
                f"{each.commands:.1f}",
            )
            for each in simulated.scores
        ),
    )


def _show_list(routines: list[shelf.Standing]) -> None:
    if not routines:
        say("There are no routines. Add one with `habitude routine add FILE`.")
        return
    table(
        ("id", "name", "to switch on", "to switch off", "problem"),
        ((each.id, each.name, each.on, each.off, each.problem or "") for each in routines),
    )
