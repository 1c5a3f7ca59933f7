"""Commands that ask a node what comes next."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from habitude.cli.options import Json, OpenState, on_node, report
from habitude.terminal import progress_bars, say, table
lazy from habitude_client.deciding.ranking import Suggestion
lazy from habitude_client.home.times import read_typed_time
lazy from habitude_client.state import living

commands = typer.Typer()

At = Annotated[str | None, typer.Option(metavar="TIME", help="Such as 07:30 or 2026-03-04 07:30. Or now.")]
KindOption = Annotated[
    str | None, typer.Option("--kind", metavar="KIND", help="Only this kind, such as light.")
]
ValueOption = Annotated[
    str | None, typer.Option("--value", metavar="VALUE", help="Only this value, such as on.")
]
RoomOption = Annotated[str | None, typer.Option("--room", metavar="ROOM", help="Only in this room.")]
Person = Annotated[str | None, typer.Option(metavar="NAME", help="Who is asking.")]

_SHOWN = 5


@commands.command()
@on_node
def suggest(
    state: OpenState,
    at: At = None,
    kind: KindOption = None,
    value: ValueOption = None,
    room: RoomOption = None,
    person: Person = None,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many. Five, or as JSON all.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Rank what the resident is likely to do next."""
    now = datetime.now(UTC)
    when = now if at is None else read_typed_time(at, now.astimezone(state.home.zone))
    with progress_bars() as progress:
        state.learner(progress)
    most = top or (None if as_json else _SHOWN)
    report(living.suggest(state, when, kind, value, room, person, most), as_json, _show)


def _show(suggestions: list[Suggestion]) -> None:
    if not suggestions:
        say("Nothing fits that request just now.")
        return
    table(
        ("chance", "thing", "value", "why"),
        (
            (_chance(each.probability).rjust(len("chance")), each.thing, each.value, each.reason)
            for each in suggestions
        ),
    )


def _chance(probability: float) -> str:
    """Nothing is certain, so nothing is rounded to 0% or 100%."""
    return {"0%": "<1%", "100%": ">99%"}.get(shown := f"{probability:.0%}", shown)
