"""How every benchmark times its contenders: in turns, so that all of them meet the same machine."""

import ctypes
import time
from collections.abc import Callable, Mapping

import psutil


def race(contenders: Mapping[str, Callable[[], object]], rounds: int = 5) -> dict[str, float]:
    """Each contender's best time in seconds. Whatever else the machine does can only add to a time."""
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        for name, run in contenders.items():
            start = time.perf_counter()
            run()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def compare(what: str, ours: float, peer: str, theirs: float, unit: str = "s") -> None:
    print(f"{what}: {ours:,.4g} {unit}, against {theirs:,.4g} for {peer}: {ours / theirs:.2f}×", flush=True)


def cpu_of(pid: int) -> float:
    """Seconds so far, with those of its children that have ended. psutil's own count moves in hundredths."""
    clock, times = ctypes.c_int(), psutil.Process(pid).cpu_times()
    ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock))
    return time.clock_gettime(clock.value) + times.children_user + times.children_system
