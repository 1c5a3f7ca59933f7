"""habitude, rIoT and the baselines on recorded homes: how right, how honest and how quick each is.

They are scored as by `habitude evaluate`, so lamps on one switch are one action.
"""

import math
import time
from functools import partial
from statistics import fmean

from benchmarks.options import parser, recorded, simulated
from benchmarks.timing import compare
from habitude.lab.contenders import OURS, PEERS, RULES, Contenders
from habitude.lab.evaluation import presses
from habitude.lab.simulator import Recording
from habitude.terminal import progress_bars, say, table
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.scoring import Scores, replay

FIGURES = ("first_choice", "told_on", "corrections", "calibration_error")
RIVER = "river softmax"
_TURN = 50
"""Events for which a contender has the machine, so that all meet the same load and keep a warm cache."""


def score(contenders: Contenders, recordings: list[Recording]) -> dict[str, list[Scores]]:
    scores: dict[str, list[Scores]] = {name: [] for name in contenders}
    with progress_bars() as progress:
        for done, recording in enumerate(recordings):
            for name, build in contenders.items():
                progress(f"{recording.home.name}: {name}", done / len(recordings))
                answers = replay(build(Floorplan(recording.home)), recording.events)
                scores[name].append(Scores.of(presses(list(answers))))
    return scores


def seconds_an_action(contenders: Contenders, recording: Recording) -> dict[str, float]:
    """Processor time to rank every candidate and then learn from the action."""
    deciders = {name: build(Floorplan(recording.home)) for name, build in contenders.items()}
    spent: dict[str, list[float]] = {name: [] for name in deciders}
    for start in range(0, len(recording.events), _TURN):
        for name, decider in deciders.items():
            for event in recording.events[start : start + _TURN]:
                if decider.tracker.is_action(event):
                    began = time.process_time()
                    decider.rank(event.at, event.person)
                    decider.observe(event)
                    spent[name].append(time.process_time() - began)
                else:
                    decider.observe(event)
    return {name: fmean(times) for name, times in spent.items()}


def mean(scores: list[Scores], figure: str) -> str:
    values = [value for each in scores if not math.isnan(value := getattr(each, figure))]
    return f"{fmean(values):.3f}" if values else "-"


def main() -> None:
    arguments = parser(__doc__, homes=True)
    arguments.add_argument("--full", action="store_true", help="each home's first 1,000 actions, not 250")
    arguments.add_argument("--time-only", action="store_true", help="only the times")
    options = arguments.parse_args()
    actions = 1000 if options.full else 250
    recordings = recorded(options.homes, actions) or simulated(actions)
    if not options.time_only:
        scores = score(OURS | RULES | PEERS, recordings)
        say(f"Means over {len(recordings)} {'recorded' if options.homes else 'simulated'} homes")
        table(("", *FIGURES), ((name, *map(partial(mean, each), FIGURES)) for name, each in scores.items()))
        say("", "first_choice by home")
        table(
            ("", *(recording.home.name for recording in recordings)),
            ((name, *(f"{home.first_choice:.3f}" for home in each)) for name, each in scores.items()),
        )
        say("")
    # river's time grows with the things and ours hardly does, so one home would not tell.
    by_size = {Floorplan(each.home).controllable.sum(): each for each in recordings}
    for things in sorted({min(by_size), max(by_size)}):
        times = seconds_an_action(OURS | {RIVER: PEERS[RIVER]}, by_size[things])
        say(f"A decision and its update in {by_size[things].home.name}, with {things} controllable things")
        for name in OURS:
            compare(name, 1e6 * times[name], RIVER, 1e6 * times[RIVER], "µs")


if __name__ == "__main__":
    main()
