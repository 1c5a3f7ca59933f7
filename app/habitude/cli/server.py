"""Commands for a federation's operator: running it, and keeping it. The modules beside this add the rest."""

import sys
from pathlib import Path
from typing import Annotated, Literal
lazy import asyncio

import typer

from habitude.cli import server_members, server_teachers
from habitude.cli.options import Json, report
from habitude.cli.server_options import Data, StoreUrl, moment, with_store
from habitude.terminal import progress_bars, say, table
from habitude_base.errors import HabitudeError, counted, quoted
lazy from habitude_server import audit, backups, logins, logs, overview, probing, rekeying, restoring, running

commands = typer.Typer(help="Operate a federation.", no_args_is_help=True)
commands.add_typer(server_members.commands)
commands.add_typer(server_teachers.commands)

BackupFile = Annotated[Path, typer.Argument(metavar="FILE", show_default=False)]


@commands.command()
def run(
    data: Data,
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1:7451",
    public: Annotated[
        str | None,
        typer.Option(
            metavar="HOST:PORT", envvar="HABITUDE_PUBLIC", help="Where nodes reach it. Commas part several."
        ),
    ] = None,
    store: StoreUrl = None,
    dashboard: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Or off.  [default: 127.0.0.1:7450]", show_default=False)
    ] = "",
    host_name: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="By which the dashboard is visited. Repeatable.")
    ] = None,
    limit: Annotated[
        list[str] | None, typer.Option(metavar="CALL=N", help="Calls a minute for each member. Repeatable.")
    ] = None,
    log_level: Literal["info", "warning", "error"] = "info",
) -> None:
    """Serve a federation until stopped. The log is JSON unless it goes to a terminal."""

    def ready(address: str, page: str | None) -> None:
        print(f"Serving at {address}. Admit a home with `habitude server invite --data {data}`.")
        if page:
            print(f"The dashboard is at {page}. Log in with `habitude server token --data {data}`.")
        sys.stdout.flush()

    page, limits = None if dashboard == "off" else dashboard, dict(map(_limit, limit or ()))
    settings = running.Settings(data, listen, public, store, page, frozenset(host_name or ()), limits)
    with logs.logging_at(log_level, as_json=not sys.stderr.isatty()):
        asyncio.run(running.run(settings, ready))


@commands.command()
def status(data: Data, as_json: Json = False) -> None:
    """Show the federation's size, its last day, and its replicas."""
    report(with_store(data, overview.overview), as_json, _show_overview)


@commands.command()
def health(
    data: Data,
    listen: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="By default, the one on this machine.")
    ] = None,
) -> None:
    """Ask the server whether it can serve. For a container's health check."""
    with_store(data, lambda store: probing.probe(store, listen))
    say("Serving.")


@commands.command()
def token(
    data: Data,
    metrics: Annotated[bool, typer.Option("--metrics", help="One that can only read /metrics.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="End the earlier ones of its sort.")] = False,
) -> None:
    """Print a new token for the dashboard."""
    by = audit.command_line()
    print(
        with_store(data, lambda store: logins.make_token(store, by, metrics_only=metrics, replacing=replace))
    )


@commands.command("audit")
def audit_(data: Data, as_json: Json = False) -> None:
    """List what operators have done, the latest first."""
    report(
        with_store(data, audit.trail),
        as_json,
        lambda actions: table(
            ("when (UTC)", "who", "action", "detail"),
            ((moment(each.at), each.by, each.action, each.detail) for each in actions),
        ),
    )


@commands.command()
def backup(data: Data, file: BackupFile, as_json: Json = False) -> None:
    """Copy everything into one file, while the server runs. The file holds the federation's key."""
    with progress_bars() as progress:
        made = with_store(data, lambda store: backups.back_up(store, file, audit.command_line(), progress))
    held = f"{counted(made.members, 'member')} and {counted(made.teachers, 'teacher')}"
    report(made, as_json, lambda _: say(f"Wrote {held} to {file}. Keep it secret."))


@commands.command()
def restore(data: Data, file: BackupFile, store: StoreUrl = None, as_json: Json = False) -> None:
    """Fill a store from a backup. What is newer stays, what was withdrawn stays out, and invites are void."""
    with progress_bars() as progress:
        done = asyncio.run(restoring.restore(data, store, file, audit.command_line(), progress))
    held = f"{counted(done.members, 'member')} and {counted(done.teachers, 'teacher')}"
    report(done, as_json, lambda _: say(f"The store has {held}. Earlier invites are void."))


@commands.command()
def rekey(data: Data, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Replace a key that is lost or exposed. Every member then needs an invite from `server reinvite`."""
    if not yes:
        typer.confirm("No member can call until it has a new invite. Replace the key?", abort=True, err=True)
    with progress_bars() as progress:
        count = with_store(data, lambda store: rekeying.rekey(store, audit.command_line(), progress))
    say(
        "The federation has a new key. All invites and tokens are void.",
        f"Next: `habitude server reinvite` for its {counted(count, 'member')}, and a new backup.",
    )


def _limit(text: str) -> tuple[str, int]:
    call, _, count = text.partition("=")
    if not (count.isdecimal() and len(count) < 12):
        raise HabitudeError(f"{quoted(text)} is not a limit such as Share=60.")
    return call, int(count)


def _show_overview(found: overview.Overview) -> None:
    say(
        f"{counted(found.members, 'member')}, {counted(found.teachers, 'teacher')}.",
        f"In 24 hours: {counted(found.searches, 'request')} for teachers, "
        f"{found.unmet:,} without a good one; {counted(found.failed_calls, 'failed call')}.",
    )
    if not found.replicas:
        say("No server is running.")
        return
    table(
        ("replica", "state", "address", "version", "started (UTC)", "calls a second"),
        (
            (
                each.name,
                "up" if each.up else "silent",
                ",".join(each.addresses),
                each.release,
                moment(each.started),
                f"{each.calls_a_second:,.1f}",
            )
            for each in found.replicas
        ),
    )
