"""The command line. Each command has a process of its own, as it has for a person."""

import shlex
from collections.abc import Iterator, Mapping

import click
import typer

from benchmarks.interfaces.costs import FLOOR, Costs, of_python
from benchmarks.timing import compare
from habitude.cli import app

type Steps = tuple[str, ...]
"""Commands, in an order in which each can run. What follows a comma only names the row."""

IMPORTS = "importing typer and numpy", "import typer, numpy"
OPTIMIZER = (
    "importing torch and making an optimizer",
    "import torch; torch.optim.AdamW([torch.zeros(1, requires_grad=True)])",
)


def run(steps: Steps, where: str, names: Mapping[str, str], size: str, costs: Costs) -> None:
    """`where` names the folder, and is added to each command."""
    costs.add(FLOOR, size, min(of_python("-c", IMPORTS[1]) for _ in range(3)))
    for step in steps:
        command = step.partition(",")[0]
        row = step.replace("{folder}/", "").format_map({name: name.upper() for name in names})
        costs.add(row, size, of_python("-m", "habitude", *_words(f"{command} {where}", names)))


def beside(floor: tuple[str, str], command: str, names: Mapping[str, str], rounds: int) -> None:
    """For a command that has a goal: the best of several turns."""
    words = _words(command, names)
    pairs = [(of_python("-m", "habitude", *words), of_python("-c", floor[1])) for _ in range(rounds)]
    ours, theirs = (min(each).seconds for each in zip(*pairs, strict=True))
    compare(words[0], ours, floor[0], theirs)


def all_commands(group: click.Command | None = None, path: str = "") -> Iterator[str]:
    group = group or typer.main.get_command(app)
    if isinstance(group, click.Group):
        for name, command in group.commands.items():
            yield from all_commands(command, f"{path} {name}".strip())
    else:
        yield path


def _words(command: str, names: Mapping[str, str]) -> list[str]:
    return [word.format_map(names) for word in shlex.split(command)]
