"""Situations in simulated homes, and what they add to deciding. Also TD(0) on its paper's random walk."""

from dataclasses import astuple
from statistics import fmean
from unittest.mock import patch

from benchmarks.deciders import mean, score
from benchmarks.options import parser, recorded, simulated
from habitude.lab.contenders import HABITUDE, OURS
from habitude.lab.habits.life import Life
from habitude.lab.habits.random_walk import error_after
from habitude.lab.habits.recognising import recognise
from habitude.terminal import say, table
from habitude_client.deciding.situations.following import Situations
from habitude_client.deciding.situations.graph import Distance

SEEDS, ACTIONS = range(1000, 1005), 1000


def main() -> None:
    folders = parser(__doc__, homes=True).parse_args().homes
    say(f"Recognition in {len(SEEDS)} simulated homes")
    rows = []
    for distance in Distance:
        found = (astuple(recognise(Life(seed), distance)) for seed in SEEDS)
        count, *shares = map(fmean, zip(*found, strict=True))
        rows.append((distance, f"{count:.1f}", *(f"{share:.0%}" for share in shares)))
    table(("distance", "situations", "feasible days", "activity right", "commonest activity"), rows)

    say(
        "",
        "Random walk: error after " + ", ".join(f"{n} episodes {error_after(n):.3f}" for n in (0, 10, 100)),
    )

    recordings = recorded(folders, ACTIONS) or simulated(ACTIONS)
    learner = {HABITUDE: OURS[HABITUDE]}
    scores = {"with situations": score(learner, recordings)[HABITUDE]}
    with patch.object(Situations, "observe", lambda *_: False):
        scores["without"] = score(learner, recordings)[HABITUDE]
    say("", f"Deciding in {len(recordings)} {'recorded' if folders else 'simulated'} homes")
    figures = ("first_choice", "told_on", "corrections")
    table(
        ("", *figures), ((name, *(mean(each, figure) for figure in figures)) for name, each in scores.items())
    )


if __name__ == "__main__":
    main()
