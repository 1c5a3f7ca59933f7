"""The operator's commands for who belongs."""

import sys
from datetime import timedelta
from math import isnan
from typing import Annotated

import typer

from habitude.cli.options import Json, report
from habitude.cli.server_options import Data, Find, MemberId, moment, with_store
from habitude.terminal import say, table
from habitude_base.errors import HabitudeError
lazy from habitude_server import audit, invites, members

commands = typer.Typer()

Days = Annotated[float, typer.Option(min=0, max=3650, metavar="N", help="How long it lasts.")]


@commands.command()
def invite(
    data: Data,
    uses: Annotated[int, typer.Option(min=1, max=10**9, metavar="N", help="How many nodes it admits.")] = 1,
    days: Days = 7,
    label: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Whom it is for. Repeat it for an invite each.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, metavar="N", help="So many for each label, numbered.")] = 1,
    as_json: Json = False,
) -> None:
    """Print an invite, or several, each followed by its label. Whoever has one can join."""
    labels, life, by = invites.numbered(label or [], count), _life(days), audit.command_line()
    made = with_store(data, lambda store: invites.make_invites(store, labels, uses, life, by))
    report(made, as_json, lambda _: say(*made) if made[1:] else say(made[0].invite))
    _warn_of_loopback(made)


@commands.command()
def reinvite(
    data: Data,
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="[MEMBER]...", help="By default, all who are locked out.")
    ] = None,
    days: Days = 30,
    as_json: Json = False,
) -> None:
    """Print invites that let members back in as themselves, each followed by whose it is."""
    life, by = _life(days), audit.command_line()
    made = with_store(data, lambda store: members.reinvite(store, ids or [], life, by))
    report(made, as_json, lambda _: say(*made) if made else say("Nobody is locked out."))
    _warn_of_loopback(made)


@commands.command("invites")
def invites_(data: Data, as_json: Json = False) -> None:
    """List the invites that can still admit someone."""
    report(
        with_store(data, invites.open_invites),
        as_json,
        lambda found: table(
            ("invite", "admitted", "uses left", "expires (UTC)", "label"),
            ((each.id, each.admitted, each.uses, moment(each.expires), each.label) for each in found),
        ),
    )


@commands.command()
def void(
    data: Data, invite: Annotated[str, typer.Argument(help="An invite, or an id from `server invites`.")]
) -> None:
    """Make an invite useless. Those whom it has admitted stay."""
    with_store(data, lambda store: invites.void_invite(store, invite, audit.command_line()))
    say("It admits nobody now.")


@commands.command("members")
def members_(data: Data, find: Find = "", as_json: Json = False) -> None:
    """List the members."""
    report(
        with_store(data, lambda store: members.list_members(store, find)),
        as_json,
        lambda found: table(
            ("member", "joined (UTC)", "last contact", "version", "teaches", "label"),
            (
                (
                    each.id,
                    moment(each.joined),
                    "locked out" if each.locked_out else moment(each.last_contact),
                    each.version,
                    "banned" if each.banned else "yes" if each.teaches else "no",
                    each.label,
                )
                for each in found
            ),
        ),
    )


@commands.command()
def revoke(data: Data, member: MemberId) -> None:
    """Expel a member, and delete its teacher and its outcomes."""
    with_store(data, lambda store: members.revoke(store, member, audit.command_line()))
    say(f"Revoked {member}.")


def _life(days: float) -> timedelta:
    if isnan(days):
        raise HabitudeError("--days takes a number.")
    return timedelta(days)


def _warn_of_loopback(made: list[invites.Made]) -> None:
    if made and (notice := made[0].warning):
        print(notice, file=sys.stderr)
