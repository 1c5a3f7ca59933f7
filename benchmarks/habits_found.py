"""How soon planted habits are proven in simulated homes, alone and with teachers, and how many false ones."""

import math
from collections.abc import Sequence
from statistics import fmean, median

from benchmarks.options import parser
from habitude.lab.habits.finding import days_to_prove, proofs, taught_by
from habitude.lab.habits.life import Life, without_habits
from habitude.lab.habits.plants import FLAT, Plant
from habitude.terminal import say, table
from habitude_client.habits.watcher import Watcher

DAYS, TEACHER_DAYS, TEACHERS, DAYS_WITHOUT = 14, 28, 3, 28


def cells(homes: Sequence[dict[Plant, float]], plants: Sequence[Plant]) -> tuple[str, str]:
    days = [home.get(plant, math.inf) for home in homes for plant in plants]
    return f"{fmean(map(math.isfinite, days)):.0%}", f"{median(days):.1f}"


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--homes", type=int, default=20)
    arguments.add_argument("--seed", type=int, default=1000, help="that of the first home")
    options = arguments.parse_args()
    seeds = range(options.seed, options.seed + options.homes)
    templates = [each for n in range(TEACHERS) for each in taught_by(Life(seeds[0] - 1 - n), TEACHER_DAYS)]
    alone = [days_to_prove(Life(seed), DAYS) for seed in seeds]
    taught = [days_to_prove(Life(seed), DAYS, templates) for seed in seeds]
    rows = {each.name.lower(): [each] for each in Plant} | {"all": list(Plant)}
    table(
        (f"{len(seeds)} simulated homes", f"proven in {DAYS} days", "median days", "taught", "median days"),
        ((name, *cells(alone, plants), *cells(taught, plants)) for name, plants in rows.items()),
    )
    diaries = (without_habits(Life(seed).days(DAYS_WITHOUT), seed) for seed in seeds)
    false = [rule for diary in diaries for _, rule in proofs(Watcher(FLAT), diary.events())]
    say(f"Proven in {DAYS_WITHOUT} days in {len(seeds)} homes without habits: {len(false)}")


if __name__ == "__main__":
    main()
