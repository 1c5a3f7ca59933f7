"""How much of the best teacher's worth a new home gets, in a simulated federation without exact twins.

Each home has one of 50 flats with a fifth of its things wired differently, one of 20 ways of life, and
people of its own. A gain is in points of first choice over the first ten actions of a node, against the
starter, on actions later than any that an audition saw. To save time, teachers train only briefly.
"""

import random
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.options import parser
from benchmarks.plotting import plot
from habitude.lab.estimates import Estimate
from habitude.lab.simulator import Household
from habitude.terminal import progress_bars, say, table
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.portable import kinds_and_room_types
from habitude_client.federation.applicants import NoTeacher, gather
from habitude_client.federation.casting import Role, cast, speaks_for
from habitude_client.federation.catalogues import OwnCatalogue
from habitude_client.federation.describing import descriptor_of, public_part
from habitude_client.federation.learning import distil_roles
from habitude_client.federation.scope import Scope
from habitude_client.home.model import Home
from habitude_client.rehearsal.auditions import Audition
from habitude_client.rehearsal.restarts import Past, mark_actions, spans
from habitude_client.training.fitting import fit
from habitude_client.training.scorer import TO_ONE_HOME
from habitude_protos.teacher import Skill, Teacher
from habitude_protos.v1 import federation_pb2 as wire
from habitude_protos.weights import starter
from habitude_recommender.ranking import Listing, Wanted
from habitude_recommender.recommender import Recommender, Request

FLATS, WAYS, ALTERATIONS = 50, 20, 0.2
HISTORY = 100
"""Actions that a student has when it auditions."""
SIZES = (10, 30, 100, 300, 1000)
_FINALISTS = 24
_UNMET = 10_000
"""Seeds from here on are new to the starter."""


class Federation(OwnCatalogue):
    """A server's recommender, without the server."""

    is_own = False

    def __init__(self, teachers: dict[str, Teacher]) -> None:
        super().__init__(teachers)
        self.listings = {name: Listing(name, each.home, each.skill) for name, each in teachers.items()}
        self.recommender = Recommender()
        for listing in self.listings.values():
            self.recommender.put(listing)

    def find(self, wanted: Wanted, count: int) -> list[Listing]:
        [found] = self.recommender.recommend([Request(wanted, count)])
        return [self.listings[each.teacher] for each in found]


def household(number: int) -> Household:
    """Teachers have the numbers from 0, and students those below."""
    # An integer seed loses its sign, which would give each student a teacher with its flat and its way.
    dice = random.Random(number if number >= 0 else f"student {number}")
    flat, way = _UNMET + dice.randrange(FLATS), _UNMET + dice.randrange(WAYS)
    return Household(flat, way, _UNMET + number, ALTERATIONS)


def past_of(number: int, actions: int) -> Past:
    recording = household(number).live(actions)
    return Past.latest(Floorplan(public_part(recording.home)), recording.events)


def uses(past: Past, actions: int) -> Counter[str]:
    return Counter([event.thing for event, acted in mark_actions(past.plan, past.events) if acted][:actions])


def scope_for(home: Home, used: Counter[str] | None = None) -> Scope:
    wanted = Wanted(descriptor_of(home, home.things, used or Counter()))
    return Scope("this home", frozenset(home.by_id), wanted, home)


def teacher_bytes(folder: Path | None, number: int) -> bytes:
    if folder and (kept := folder / str(number)).exists():
        return kept.read_bytes()
    past = past_of(number, 500)
    examples = past.restarts(spans(range(len(past)), [10] * 60, np.random.default_rng(0)))
    model = fit(starter(), examples, steps=60, rate=1e-3, pliancy=TO_ONE_HOME)
    home = descriptor_of(past.plan.home, past.plan.things, uses(past, len(past)))
    content = Teacher(home, Skill(0, 0, 0), model).to_wire().SerializeToString()
    if folder:
        (folder / str(number)).write_bytes(content)
    return content


def gains(
    number: int, federations: dict[int, Federation], teachers: list[Teacher]
) -> dict[tuple[int, str], float]:
    past = past_of(-number, 2000)
    home, prior = past.plan.home, starter()
    later, rng = range(HISTORY, len(past)), np.random.default_rng(0)
    heat, trial = (Audition.of(past.restarts(spans(later, [10] * starts, rng))) for starts in (20, 150))
    own, tags = trial.chances(prior), kinds_and_room_types(trial.rows.tags)

    def gain(chances: np.ndarray) -> float:
        return 100 * (trial.first_choice_of(chances) - trial.first_choice_of(own))

    def together(roles: list[Role]) -> np.ndarray:
        """What distillation aims at."""
        moves, voices = np.zeros_like(own), np.full_like(own, 1e-9)
        for role in roles:
            speaks, weight = speaks_for(role.offer, *tags), role.share * role.trust
            moves += weight * role.trust * (trial.amended(own, role.model, speaks) - own)
            voices += weight * speaks
        return own + moves / voices

    @cache
    def alone(teacher: int) -> float:
        return gain(trial.chances(teachers[teacher].model))

    # Trying every teacher on the whole trial would take hours, so a heat picks the finalists.
    promise = np.array([heat.likelihood(each.model) for each in teachers])
    found = {}
    for size, federation in federations.items():
        found[size, "best in hindsight"] = max(map(alone, promise[:size].argsort()[-_FINALISTS:].tolist()))
        found[size, "random"] = fmean(map(alone, rng.integers(size, size=8).tolist()))
        for way, seen in (("recommended", 0), ("auditioned", HISTORY)):
            scope = scope_for(home, uses(past, seen))
            audition = Audition.on(past, range(seen))
            try:
                roles = cast(gather(federation, scope, auditioning=bool(audition)), prior, audition)
            except NoTeacher:
                roles = []
            found[size, way] = gain(together(roles))
            if size == len(teachers):
                taught = distil_roles(prior, home, scope, roles) if roles else prior
                found[size, f"{way}, distilled"] = gain(trial.chances(taught))
    return found


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--homes", type=int, default=60)
    arguments.add_argument("--students", type=int, default=4)
    arguments.add_argument("--first", type=int, default=101, help="trust was tuned on students 1 to 64")
    arguments.add_argument("--cache", type=Path, help="a folder that keeps the teachers for the next run")
    arguments.add_argument("--plot", type=Path)
    given = arguments.parse_args()
    if given.cache:
        given.cache.mkdir(parents=True, exist_ok=True)
    teachers, results = [], defaultdict(list)
    with progress_bars() as progress:
        with ProcessPoolExecutor() as pool:
            for content in pool.map(partial(teacher_bytes, given.cache), range(given.homes)):
                teachers.append(Teacher.from_wire(wire.Teacher.FromString(content)))
                progress("Training teachers", len(teachers) / given.homes)
        sizes = [size for size in SIZES if size < given.homes] + [given.homes]
        federations = {size: Federation({str(n): teachers[n] for n in range(size)}) for size in sizes}
        for done in range(given.students):
            progress("Teaching students", done / given.students)
            for key, gain in gains(given.first + done, federations, teachers).items():
                results[key].append(gain)
    ways = list(dict.fromkeys(way for _, way in results))
    curves = {way: {size: fmean(results[size, way]) for size in sizes if results[size, way]} for way in ways}
    best = curves["best in hindsight"][given.homes]
    say(f"Points gained, as means over {given.students} simulated students")
    table(
        ("teachers", *map(str, sizes), "95% interval", "share of the best"),
        (
            (
                way,
                *(f"{curve[size]:+.1f}" if size in curve else "" for size in sizes),
                "{0.low:+.1f} to {0.high:+.1f}".format(
                    Estimate.of([[each] for each in results[given.homes, way]])
                ),
                f"{curve[given.homes] / best:.0%}",
            )
            for way, curve in curves.items()
        ),
    )
    if given.plot:
        whole = {way: list(curve.values()) for way, curve in curves.items() if len(curve) == len(sizes)}
        given.plot.write_text(
            plot("Points gained, by the number of simulated homes that teach", sizes, whole)
        )


if __name__ == "__main__":
    main()
