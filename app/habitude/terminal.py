"""Output for a person at a terminal: tables and progress bars in which text stays text."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

lazy import rich.console
lazy import rich.progress

from habitude_base.progress import Progress, unwatched


def printable(text: object) -> str:
    """Text without the control characters by which a name could move the cursor or forge a line."""
    shown = str(text)
    return shown if shown.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in shown)


def say(*lines: object) -> None:
    for line in lines:
        print(printable(line))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns that are never cut or wrapped, so that an id can be copied whole."""
    cells = [list(headings), *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for the stage in hand, on standard error. Where that is no terminal, nothing."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    columns = (
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TaskProgressColumn(),
    )
    with rich.progress.Progress(*columns, console=rich.console.Console(stderr=True), transient=True) as bars:
        task = bars.add_task("", visible=False)
        yield lambda stage, done: bars.update(
            task, description=printable(stage), completed=100 * done, visible=True
        )
