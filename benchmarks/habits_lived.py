"""Presses a day in a simulated flat whose residents allow each proven habit, and override what is wrong."""

from dataclasses import replace
from statistics import fmean

from benchmarks.options import parser
from habitude.lab.habits.closed_loop import AUTUMN, SPRING, live
from habitude.lab.habits.life import Life
from habitude.terminal import say, table

DAYS = 90
PERIODS = ((0, 7), (7, 21), (21, 45), (45, 59), (59, DAYS))
SCENARIOS = {
    "spring": Life(0, start=SPRING),
    "autumn": Life(0, start=AUTUMN),
    "spring, pet": Life(0, start=SPRING, pet=True),
    "autumn, two who disagree": Life(0, start=AUTUMN, dissent=0.5),
}


def cells(life: Life, seeds: range) -> list[str]:
    tallies = [live(replace(life, seed=seed, new_schedule=45), DAYS) for seed in seeds]
    shares = (fmean(each.share(*period) for each in tallies) for period in PERIODS)
    overrides = sum(each.overrides.total() for each in tallies)
    accepted = sum(each.commands.total() for each in tallies) - overrides
    return [*(f"{share:.0%}" for share in shares), f"{accepted / overrides:.1f}"]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--homes", type=int, default=1, help="for each scenario")
    arguments.add_argument("--seed", type=int, default=1000, help="that of the first home")
    options = arguments.parse_args()
    seeds = range(options.seed, options.seed + options.homes)
    say(
        "Presses, overrides included, as a share of those without habitude.",
        "Everyone rises later from day 45, and the clocks change on day 55.",
    )
    table(
        ("days", *(f"{start + 1}-{end}" for start, end in PERIODS), "let be, for each overridden"),
        ((name, *cells(life, seeds)) for name, life in SCENARIOS.items()),
    )


if __name__ == "__main__":
    main()
