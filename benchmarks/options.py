"""What the benchmarks' command lines have in common."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from habitude.lab.recordings import homes_in, read_recording
from habitude.lab.simulator import Household, Recording
from habitude_client.home.history_table import HistoryFormat


def parser(description: str | None, *, homes: bool = False) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    if homes:
        about = "a folder with home.toml and history.csv, or of such folders. With none, homes are simulated"
        made.add_argument("homes", nargs="*", type=Path, metavar="HOME", help=about)
    return made


def recorded(folders: Sequence[Path], actions: int | None = None) -> list[Recording]:
    return [read_recording(folder, HistoryFormat(), actions) for folder in homes_in(folders)]


def simulated(actions: int) -> list[Recording]:
    """Three homes that the starter has never met."""
    return [Household.of(-seed).live(actions) for seed in (1, 2, 3)]
