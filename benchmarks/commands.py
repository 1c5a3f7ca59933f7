"""Whole commands, each beside what it cannot be quicker than, in a small home and a large one.

    python -m benchmarks.commands

The homes are simulated. Times are of the processor, for the whole process.
"""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.timing import compare
from habitude import Node
from habitude.lab.federation import local_federation
from habitude.lab.simulator import Household, Recording
from habitude_client.state.folder import State
from habitude_client.state.transfer import add_history
from habitude_protos.vocabulary import RoomType

_IMPORTS = "import typer, numpy"
_OPTIMIZER = "import torch; torch.optim.AdamW([torch.zeros(1, requires_grad=True)])"


def spent(*arguments: object) -> tuple[float, float]:
    """Seconds, and the most MiB in use."""
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{arguments} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def beside(floor: str, *arguments: object, rounds: int = 5) -> tuple[float, float]:
    pairs = [(spent("-m", "habitude", *arguments)[0], spent("-c", floor)[0]) for _ in range(rounds)]
    ours, theirs = zip(*pairs, strict=True)
    return min(ours), min(theirs)


def block(flats: int, actions: int) -> Recording:
    """Several flats as one home, with so many actions in all."""
    rooms: dict[str, RoomType] = {}
    things, events = [], []
    for number in range(flats):
        lived = Household.of(5001).relative(number).live(actions // flats)
        rooms |= {f"{name} {number}": type for name, type in lived.home.rooms.items()}
        things += [
            replace(each, id=f"{each.id}_{number}", room=f"{each.room} {number}")
            for each in lived.home.things
        ]
        events += [each._replace(thing=f"{each.thing}_{number}") for each in lived.events]
    return Recording(replace(lived.home, rooms=frozendict(rooms), things=tuple(things)), sorted(events))


def make(folder: Path, recording: Recording, invite: str, *, with_history: bool = True) -> Path:
    with State.create(folder, recording.home) as state:
        add_history(state, [recording.events] * with_history)
        Node(state).join(invite)
    return folder


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, local_federation(Path(scratch, "server")) as invite:
        sizes = {
            "small": block(1, 1000),
            "ten times the things": block(10, 1000),
            "ten times the events": block(1, 10_000),
        }
        costs = {}
        for name, recording in sizes.items():
            node = make(Path(scratch, name), recording, invite)
            new = make(Path(scratch, f"new {name}"), recording, invite, with_history=False)
            for command, *options in (("suggest",), ("status",), ("export",), ("share", "--yes")):
                costs[command, name] = spent("-m", "habitude", command, *options, "--state", node)
            costs["learn", name] = spent("-m", "habitude", "learn", "--state", new)
        small = sizes["small"]
        print(f"The small home has {len(small.home.things)} things and {len(small.events):,} events.")
        for floor, peer, arguments in (
            (_IMPORTS, "importing typer and numpy", ["--help"]),
            (_IMPORTS, "importing typer and numpy", ["status", "--state", Path(scratch, "small")]),
            (_IMPORTS, "importing typer and numpy", ["suggest", "--state", Path(scratch, "small")]),
            (
                _OPTIMIZER,
                "importing torch and making an optimizer",
                ["learn", "--state", Path(scratch, "new small")],
            ),
        ):
            ours, theirs = beside(floor, *arguments, rounds=5 if floor is _IMPORTS else 2)
            compare(str(arguments[0]), ours, peer, theirs)
    for (command, name), (seconds, memory) in sorted(costs.items()):
        if name != "small":
            small_seconds, small_memory = costs[command, "small"]
            what = "the first suggest, which learns all history" if command == "suggest" else command
            growth = f"{seconds / small_seconds:.1f}× the time, {memory / small_memory:.1f}× the memory"
            print(f"{what}, at {name}: {growth}")


if __name__ == "__main__":
    main()
