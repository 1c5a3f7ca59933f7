"""Is habitude worth having in this home? Its history is replayed, beside rules that learn next to nothing."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum, auto
from itertools import pairwise, starmap

import numpy as np

from habitude.lab.contenders import HABITUDE, OURS, RULES
from habitude.lab.estimates import Estimate
from habitude_base.errors import HabitudeError
from habitude_base.progress import Progress, unwatched
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.scoring import Answer, Band, Scores, bands, replay
from habitude_client.habits.timing import LEAD
from habitude_client.home.events import SECOND, Event, to_datetime
from habitude_client.home.model import Home
from habitude_client.rehearsal.restarts import Past

FEWEST_ACTIONS = 100
SURE = 0.8
ONE_PRESS_SECONDS = LEAD // SECOND
"""An action so soon after another is no request of its own: lamps on one switch report one after another."""

_CURVE_POINTS = 12
_SHORTEST_STRETCH = 25
_OFTEN = 0.5


class Verdict(StrEnum):
    TOO_EARLY = auto()
    NO_BETTER = auto()
    """The interval of its gain over the best rule does not lie above 0."""
    OFTEN_WRONG = auto()
    WORTH_IT = auto()


@dataclass(frozen=True)
class Part:
    """The actions of a room, a thing or a stretch of time, and how often the first suggestion was right."""

    name: str
    actions: int
    habitude: float
    best_rule: float


@dataclass(frozen=True)
class Evaluation:
    home: str
    first_day: date
    last_day: date
    verdict: Verdict
    scores: dict[str, Scores]
    best_rule: str
    first_choice: Estimate
    gain: Estimate
    """In first choices, over the best rule."""
    when_sure: Band | None
    calibration: list[Band]
    learning: list[Part]
    rooms: list[Part]
    things: list[Part]
    unused_things: int
    followers: int
    """Actions that were replayed and not scored, because they belong to the press before them."""


def evaluate(home: Home, events: Iterable[Event], actions: int, progress: Progress = unwatched) -> Evaluation:
    """Over the latest so many actions. Every method starts from nothing, and answers before it is shown."""
    progress("Reading history", 0)
    past = Past.latest(Floorplan(home), events)
    if not len(past):
        raise HabitudeError("This history has no action yet: nobody has changed a controllable thing in it.")
    span = range(max(len(past) - actions, 0), len(past))
    [stretch] = past.stretches([span])
    answers: dict[str, list[Answer]] = {}
    for name, build in (OURS | RULES).items():
        found = answers[name] = []
        for answer in replay(build(past.plan), stretch):
            found.append(answer)
            progress(f"Replaying: {name}", len(found) / len(span))
    return _summary(home, answers)


def presses(answers: Sequence[Answer]) -> list[Answer]:
    """Without those to actions that only follow another."""
    later = (b for a, b in pairwise(answers) if b.action.at - a.action.at >= LEAD)
    return [*answers[:1], *later]


def _summary(home: Home, replayed: dict[str, list[Answer]]) -> Evaluation:
    answers = {name: presses(each) for name, each in replayed.items()}
    scores = {name: Scores.of(each) for name, each in answers.items()}
    best_rule = max(RULES, key=lambda name: scores[name].first_choice)
    own = answers[HABITUDE]
    ours, theirs = (
        np.array([each.corrections == 0 for each in answers[name]], int) for name in (HABITUDE, best_rule)
    )
    things = [home.by_id[answer.action.thing] for answer in own]

    def part(name: str, rows: Sequence[int]) -> Part:
        return Part(name, len(rows), float(ours[rows].mean()), float(theirs[rows].mean()))

    def busiest_first(names: Iterable[str]) -> list[Part]:
        groups: dict[str, list[int]] = {}
        for row, name in enumerate(names):
            groups.setdefault(name, []).append(row)
        return sorted(starmap(part, groups.items()), key=lambda each: -each.actions)

    used = {home.by_id[answer.action.thing] for answer in replayed[HABITUDE]}
    labels = Counter(thing.label for thing in used)
    first_choice, gain = Estimate.of([ours], 0, 1), Estimate.of([ours - theirs], -1, 1)
    first_day, last_day = (to_datetime(own[end].action.at).astimezone(home.zone).date() for end in (0, -1))
    return Evaluation(
        home.name,
        first_day,
        last_day,
        _verdict(len(own), first_choice, gain),
        scores,
        best_rule,
        first_choice,
        gain,
        _when_sure(own),
        bands(own),
        [part(f"to {end:,}", range(start, end)) for start, end in pairwise(_edges(len(own)))],
        busiest_first(thing.room or "No room" for thing in things),
        busiest_first(thing.label if labels[thing.label] == 1 else thing.id for thing in things),
        sum(thing.controllable for thing in home.things) - len(used),
        len(replayed[HABITUDE]) - len(own),
    )


def _verdict(actions: int, first_choice: Estimate, gain: Estimate) -> Verdict:
    if actions < FEWEST_ACTIONS:
        return Verdict.TOO_EARLY
    if gain.low <= 0:
        return Verdict.NO_BETTER
    return Verdict.WORTH_IT if first_choice.mean >= _OFTEN else Verdict.OFTEN_WRONG


def _when_sure(answers: Sequence[Answer]) -> Band | None:
    sure = [answer for answer in answers if answer.confidence >= SURE]
    return Band.of(sure) if sure else None


def _edges(actions: int) -> list[int]:
    """Stretches that grow, since most is learned early and a long one is steadier."""
    points = min(_CURVE_POINTS, max(math.isqrt(actions // _SHORTEST_STRETCH), 1))
    return [actions * point**2 // points**2 for point in range(points + 1)]
