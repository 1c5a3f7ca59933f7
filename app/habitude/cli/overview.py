"""The list of commands that `habitude --help` prints."""

from typing import override

import click
import typer.core

_SECTIONS = {
    "Getting started": "demo init import run page status",
    "Every day": "suggest do habits routine situations levels mode",
    "Correcting": "thing room mark",
    "Your data": "pause freeze resume ignore forget reset export",
    "With other homes": "join teachers learn share withdraw leave standing contribute",
}
_THE_REST = "Measuring and serving"
_WHOLE_SENTENCE = 200


class Overview(typer.core.TyperGroup):
    @override
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = {name: each.get_short_help_str(_WHOLE_SENTENCE) for name, each in self.commands.items()}
        width = max(map(len, rows))
        for heading, names in (*_SECTIONS.items(), (_THE_REST, "")):
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), rows.pop(name)) for name in names.split() or list(rows)]
                )
