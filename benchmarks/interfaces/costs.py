"""What each feature costs through one interface, as a table."""

import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import median
from typing import NamedTuple

from habitude.terminal import say, table

SMALL = "small"
FLOOR = "the floor"
NOTHING = "a request for a path that is not there"

_MOST_GROWTH = 12
_QUICK_SECONDS, _REPEATS = 0.05, 20
# A child's peak memory starts from its parent's, so a small process stands between.
_LAUNCHER = """
import os, sys
silent = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=silent), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    """Of the processor."""
    mebibytes: float = 0
    """At the peak, where the work has a process to itself."""


def of_python(*arguments: object) -> Cost:
    command = [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *map(str, arguments)]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)
    if ran.returncode:
        sys.exit(f"{' '.join(map(str, arguments))} failed: {ran.stderr}")
    return Cost(*map(float, ran.stdout.split()))


def once(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> Cost:
    began = clock()
    work()
    return Cost(clock() - began)


def usually(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> Cost:
    """After a first time, which loads code and fills caches."""
    work()
    first = once(work, clock)
    if first.seconds > _QUICK_SECONDS:
        return first
    return Cost(median(once(work, clock).seconds for _ in range(_REPEATS)))


class Costs:
    def __init__(self, interface: str, floor: str) -> None:
        self._title = f"{interface}, in CPU time. The floor is {floor}."
        self._costs: dict[str, dict[str, Cost]] = defaultdict(dict)

    def add(self, feature: str, size: str, cost: Cost) -> None:
        self._costs[feature][size] = cost

    def show(self, features: Iterable[str] = ()) -> None:
        """`features` are all that the interface has. One counts as timed if a row begins with it."""
        larger = [size for size in self._costs[FLOOR] if size != SMALL]
        floor = self._costs[FLOOR][SMALL].seconds
        rows = (
            (
                feature,
                f"{1000 * costs[SMALL].seconds:,.2f}",
                f"{costs[SMALL].seconds / floor:,.1f}×",
                *(_growth(costs[SMALL], costs[size]) if size in costs else "" for size in larger),
            )
            for feature, costs in self._costs.items()
            if SMALL in costs
        )
        say("", self._title)
        table(("", "ms", "the floor", *(f"at {size}" for size in larger)), rows)
        timed = [feature.replace(",", " ") + " " for feature in self._costs]
        if missing := [each for each in features if not any(row.startswith(f"{each} ") for row in timed)]:
            say(f"Not timed here: {', '.join(missing)}.")


def _growth(small: Cost, large: Cost) -> str:
    times = large.seconds / small.seconds
    memory = f", memory {large.mebibytes / small.mebibytes:.1f}×" if small.mebibytes else ""
    return f"{times:.1f}×{memory}{' (too steep)' * (times > _MOST_GROWTH)}"
