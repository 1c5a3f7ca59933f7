"""The command that says whether habitude is worth having in a home."""

import math
from pathlib import Path
from typing import Annotated

import typer

from habitude.cli.options import (
    Dates,
    Encoding,
    Json,
    ThingColumn,
    TimeColumn,
    ValueColumn,
    in_folder,
    report,
)
from habitude.terminal import progress_bars, say, table
from habitude_base.errors import counted
lazy from habitude.lab import evaluation
lazy from habitude.lab.recordings import recorded
lazy from habitude.lab.reports import check_target
lazy from habitude.lab.reports.evaluation import HEADLINES, explanation, unscored, write_evaluation
lazy from habitude_client.home.history_table import HistoryFormat
lazy from habitude_client.state.folder import State

commands = typer.Typer()


@commands.command()
@in_folder
def evaluate(
    folder: Path,
    recording: Annotated[
        Path | None,
        typer.Argument(
            metavar="[HOME]", help="A folder with home.toml and history.csv. Or your node's history."
        ),
    ] = None,
    to: Annotated[Path, typer.Option(metavar="FILE", help="The report.")] = Path("evaluation.html"),
    actions: Annotated[int, typer.Option(min=1, metavar="N", help="How many of the latest.")] = 10_000,
    dates: Dates = None,
    thing_column: ThingColumn = None,
    value_column: ValueColumn = None,
    time_column: TimeColumn = None,
    encoding: Encoding = "utf-8-sig",
    as_json: Json = False,
) -> None:
    """Replay a history to see how well habitude would have done, and write a report."""
    check_target(to, ".html", ".htm")
    format = HistoryFormat(thing_column, value_column, time_column, dates, encoding)
    with progress_bars() as progress:
        if recording is None:
            with State.open(folder) as state:
                found = evaluation.evaluate(state.home, state.journal.events(), actions, progress)
        else:
            with recorded(recording, format, progress) as history:
                found = evaluation.evaluate(history.home, history.events(), actions, progress)
            if history.set_aside:
                typer.echo(
                    f"Left out {counted(history.set_aside, 'row')}: unknown things, or the future.", err=True
                )
    write_evaluation(to, found)
    report(found, as_json, lambda _: _show(found, to))


def _show(found: evaluation.Evaluation, to: Path) -> None:
    say(f"{HEADLINES[found.verdict]}.", explanation(found), "")
    table(
        ("", "first time", "within three", 'told "on"', "corrections", "calibration error"),
        (
            (
                name,
                *(
                    "-" if math.isnan(share) else f"{share:.1%}"
                    for share in (each.first_choice, each.first_three, each.told_on)
                ),
                f"{each.corrections:.2f}",
                f"{each.calibration_error:.3f}",
            )
            for name, each in found.scores.items()
        ),
    )
    count = counted(found.scores[found.best_rule].actions, "action")
    over = f"Over {count}, from {found.first_day} to {found.last_day}."
    say("", *filter(None, (over, unscored(found))), f"The report is in {to}.")
