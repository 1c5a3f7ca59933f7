"""A fifth of the teachers lie about their skill. How often are they recommended, as outcomes arrive?

All is simulated. An honest teacher claims 45 to 85% and helps four students in five. A liar claims 99% and
helps one in five. Each student is offered eight, learns from the first four and votes on them. In a second
run, a fifth of the students are in league with the liars, and always vote for them and against the rest.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import mean

from benchmarks import population
from benchmarks.options import parser
from habitude.terminal import say, table
from habitude_protos.teacher import Skill
from habitude_recommender.ranking import Listing, Wanted
from habitude_recommender.recommender import Recommender, Request

_OFFERED, _LEARNED_FROM = 8, 4
_LIARS = 0.2
_HELPS = {False: 0.8, True: 0.2}


@dataclass(frozen=True)
class Stage:
    voters: int
    """So far, with this stage's."""
    offered: float
    """The liars' share of what this stage's students were offered."""
    learned_from: float
    likeness: float
    """Of those that they learned from."""


def stages(teachers: int, count: int, league: float, seed: int = 0) -> Iterator[Stage]:
    """In each stage there are as many new students as there are teachers. Those of the first do not vote."""
    dice, recommender, listings = random.Random(seed), Recommender(), {}
    liars = {str(number) for number in dice.sample(range(teachers), int(_LIARS * teachers))}
    for number, home in enumerate(population.teachers(teachers)):
        claim = 0.99 if str(number) in liars else dice.uniform(0.45, 0.85)
        listings[str(number)] = listing = Listing(str(number), home, Skill(claim, 0.45, 1024))
        recommender.put(listing)
    students = population.students(teachers * count)
    for stage in range(count):
        offered, learned = [], []
        for home in students[stage * teachers : (stage + 1) * teachers]:
            [found] = recommender.recommend([Request(Wanted(home), _OFFERED)])
            offered += found
            learned += found[:_LEARNED_FROM]
            if not stage:
                continue
            in_league = dice.random() < league
            for each in found[:_LEARNED_FROM]:
                lies, was = each.teacher in liars, listings[each.teacher]
                helped = lies if in_league else dice.random() < _HELPS[lies]
                listings[each.teacher] = replace(
                    was, helped=was.helped + helped, harmed=was.harmed + (not helped)
                )
                recommender.put(listings[each.teacher])
        of_offered, of_learned = (mean(each.teacher in liars for each in some) for some in (offered, learned))
        yield Stage(stage * teachers, of_offered, of_learned, mean(each.likeness for each in learned))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--teachers", type=int, default=1000)
    arguments.add_argument("--stages", type=int, default=7)
    options = arguments.parse_args()
    for league in (0, _LIARS):
        say(f"{options.teachers:,} simulated teachers; {league:.0%} of the students vote falsely")
        table(
            ("voters", "liars offered", "liars learned from", "likeness"),
            (
                (
                    f"{each.voters:,}",
                    f"{each.offered:.1%}",
                    f"{each.learned_from:.1%}",
                    f"{each.likeness:.3f}",
                )
                for each in stages(options.teachers, options.stages, league)
            ),
        )


if __name__ == "__main__":
    main()
