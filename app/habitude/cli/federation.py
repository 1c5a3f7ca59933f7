"""Commands for a node in a federation."""

import sys
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from habitude.cli.options import Json, OpenState, on_node, report
from habitude.terminal import progress_bars, say, table
from habitude_base.errors import HabitudeError, counted
lazy from habitude_client.federation import joining, learning, sharing
lazy from habitude_client.federation.lesson import Lesson
lazy from habitude_client.federation.offers import Offer

commands = typer.Typer()

Room = Annotated[str | None, typer.Option("--room", metavar="ROOM", help="Only this room.")]
Thing = Annotated[str | None, typer.Option("--thing", metavar="ID", help="Only this thing.")]


@commands.command()
@on_node
def join(
    state: OpenState,
    invite: Annotated[
        str, typer.Argument(help="From the federation's operator; or, for a member, a new HOST:PORT.")
    ],
    as_json: Json = False,
) -> None:
    """Join a federation, or follow its server to a new address. This sends nothing about the home."""
    report(
        joining.join(state, invite),
        as_json,
        lambda joined: say(
            f"This node is still member {joined.member}, and now calls {joined.server}."
            if joined.moved
            else f"Joined {joined.server} as member {joined.member}. Next: `habitude learn`."
        ),
    )


@commands.command()
@on_node
def teachers(state: OpenState, room: Room = None, thing: Thing = None, as_json: Json = False) -> None:
    """Show who could teach this home, and why. This sends a descriptor."""
    with progress_bars() as progress:
        found = learning.find_teachers(state, room, thing, progress)
    report(found, as_json, _show_offers)


@commands.command()
@on_node
def learn(
    state: OpenState,
    room: Room = None,
    thing: Thing = None,
    sources: Annotated[
        list[Path] | None,
        typer.Option(
            "--from", metavar="DIR_OR_FILE", help="Another node of yours or a teacher file. Repeatable."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Get a head start from similar homes. Without --from, this sends a descriptor."""
    with progress_bars() as progress:
        lesson = learning.learn(state, room, thing, tuple(sources or ()), progress)
    report(lesson, as_json, _show_lesson)


@commands.command()
@on_node
def share(
    state: OpenState,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    to: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the teacher here instead.")] = None,
    as_json: Json = False,
) -> None:
    """Offer what this home has learned to others, after a preview."""
    with ExitStack() as bars:

        def agrees(preview: sharing.Preview) -> bool:
            bars.close()
            with redirect_stdout(sys.stderr if as_json else sys.stdout):
                _show_preview(preview)
            return yes or to is not None or _confirmed("Share this?")

        shared = sharing.share(state, to, agrees, bars.enter_context(progress_bars()))
    report(
        shared, as_json, lambda _: say(f"Wrote {to}." if to else "Shared. `habitude withdraw` takes it back.")
    )


@commands.command()
@on_node
def withdraw(state: OpenState) -> None:
    """Delete this home's teacher from the server."""
    say("Withdrawn." if sharing.withdraw(state) else "This home was not sharing a teacher.")


@commands.command()
@on_node
def leave(
    state: OpenState,
    force: Annotated[bool, typer.Option("--force", help="Even if the server is gone.")] = False,
) -> None:
    """Leave the federation, which deletes this home's teacher. What it has learned stays."""
    joining.leave(state, force=force)
    say("Left the federation.")


def _confirmed(question: str) -> bool:
    try:
        return typer.confirm(question, err=True)
    except typer.Abort:
        raise HabitudeError("Nothing was shared. To share without being asked, add --yes.") from None


def _show_offers(offers: list[Offer]) -> None:
    if not offers:
        say("No teacher has anything in common with this home yet.")
        return
    table(
        ("teacher", "likeness", "skill", "helped", "why"),
        (
            (
                offer.teacher,
                f"{offer.likeness:.0%} {offer.closeness}",
                f"{offer.skill.first_choice:.0%}",
                f"{offer.helped} of {offer.helped + offer.harmed}",
                offer.why,
            )
            for offer in offers
        ),
    )


def _show_lesson(lesson: Lesson) -> None:
    if lesson.auditioned:
        say(f"Tried {counted(lesson.auditioned, 'teacher')} on this home's own history.")
    if lesson.teachers and lesson.adopted:
        _show_teachers(lesson)
    say(lesson.expectation)


def _show_teachers(lesson: Lesson) -> None:
    count = len({each.offer.teacher for each in lesson.teachers})
    say(f"Learned about {lesson.about} from {counted(count, 'teacher')}, now discarded:")
    table(
        ("teacher", "likeness", "share", "trust", "why"),
        (
            (
                each.offer.teacher,
                f"{each.offer.likeness:.0%} {each.offer.closeness}",
                f"{each.share:.0%}",
                f"{each.trust:.0%}",
                each.offer.why,
            )
            for each in lesson.teachers
        ),
    )


def _show_preview(preview: sharing.Preview) -> None:
    say("This is all that the teacher holds. It has no event, name, id or time.", "")
    table(
        ("room type", "kind", "how many", "controllable"),
        (
            (each.room_type, each.kind, each.count, "yes" if each.controllable else "no")
            for each in preview.things
        ),
    )
    skill = preview.skill
    say(
        "",
        f"Use: {', '.join(f'{kind} {share:.0%}' for kind, share in preview.use.items())}",
        f"Skill: right first time {skill.first_choice:.0%} on actions that it had not seen, against "
        f"{skill.first_choice_before:.0%} before training; at least {skill.actions:,} actions learned from",
        f"Model: {preview.model_bytes // 1024} KiB of weights. "
        "They can reveal broad habits, such as when a room is used.",
    )
    if preview.habits:
        say("Habits, without names:", *(f"  {sentence}" for sentence in preview.habits))
    if preview.left_out:
        say(f"Left out: {', '.join(preview.left_out)}")
