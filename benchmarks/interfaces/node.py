"""Every feature of a node in Python, on the command line and over HTTP, in three simulated homes.

The hub is a stand-in for Home Assistant, and the server is real.
"""

import shutil
import tempfile
from pathlib import Path

from benchmarks.interfaces import commands, node_http, node_python
from benchmarks.interfaces.costs import NOTHING, SMALL, Costs
from benchmarks.interfaces.homes import SIZES, Subject, subject
from benchmarks.interfaces.node_commands import MAKING, USING
from benchmarks.options import parser
from habitude import Node
from habitude.lab.federation import local_federation
from habitude.terminal import progress_bars, say


def goals(home: Subject) -> None:
    folder = Path(home.names["folder"])
    with Node.create(folder / "new", home.recording.home) as node:
        node.join(home.names["invite"])
    commands.beside(commands.IMPORTS, "--help", home.names, rounds=5)
    commands.beside(commands.IMPORTS, "status --state {folder}/node", home.names, rounds=5)
    say("In a node without history:")
    commands.beside(commands.OPTIMIZER, "learn --state {folder}/new", home.names, rounds=2)


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--small", action="store_true", help="only the small home")
    sizes = [SMALL] if arguments.parse_args().small else list(SIZES)
    python = Costs("Python", node_python.INSERT)
    shell = Costs("The command line", commands.IMPORTS[0])
    http = Costs("HTTP", NOTHING)
    for cases in (1000, 10_000):
        node_python.distilling(cases)
    with tempfile.TemporaryDirectory() as scratch, progress_bars() as progress:
        for number, size in enumerate(sizes):
            progress(size, number / len(sizes))
            folder = Path(scratch, str(number))
            with (
                local_federation(Path(scratch, f"server{number}")) as invite,
                subject(size, folder, invite) as home,
            ):
                say(
                    f"{size}: {len(home.recording.home.things)} things, {len(home.recording.events):,} events"
                )
                commands.run(MAKING, "--state {folder}/node", home.names, size, shell)
                for copy in ("python", "twin", "http"):
                    shutil.copytree(folder / "node", folder / copy)
                node_python.run(home, folder / "python", folder / "twin", python)
                if size == SMALL:
                    goals(home)
                commands.run(USING, "--state {folder}/node", home.names, size, shell)
                calls = node_http.run(home, folder / "http", http)
    python.show(name for name in vars(Node) if not name.startswith("_") and name not in ("home", "close"))
    shell.show(name for name in commands.all_commands() if not name.startswith("server"))
    http.show(calls)


if __name__ == "__main__":
    main()
