"""How well discovered situations tell what a simulated resident is doing."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from statistics import fmean

import numpy as np

from habitude.lab.habits.life import Life
from habitude.lab.habits.plants import FLAT
from habitude_client.deciding.situations.following import Situations
from habitude_client.deciding.situations.graph import Distance
from habitude_client.home.events import DAY, Event

DAYS = 11
"""For discovering, and as many again for testing, as in the paper."""
_POSSIBLE = 0.64
"""The paper's least fidelity."""
_NEVER_SEEN = 1e-3


@dataclass(frozen=True)
class Recognition:
    situations: int
    feasible: float
    """The share of test days whose sequence of situations is about as likely as a training day's."""
    accuracy: float
    """The share of test changes at which the situation's usual activity was the true one."""
    baseline: float
    """The same for always naming the commonest activity."""


def recognise(life: Life, distance: Distance) -> Recognition:
    diary = life.days(2 * DAYS)
    events = diary.events()
    days = [list(each) for _, each in groupby(events, lambda event: (event.at - events[0].at) // DAY)]
    situations = Situations(FLAT, distance)
    for day in days[:DAYS]:
        for event in day:
            situations.observe(event)
    situations.discover(days[DAYS - 1][-1].at)
    graph = situations.graph
    assert graph
    activities, on = sorted(diary.activities), dict[str, bool]()

    def follow(day: list[Event]) -> list[tuple[int, str]]:
        """At each change, the situation and the true activity."""
        seen: list[tuple[int, str]] = []
        for event in day:
            on[event.thing] = event.value in ("on", "open", "unlocked")
            if event.thing in graph.sensors:
                state = np.array([on.get(each, False) for each in graph.sensors], float)
                doing = activities[bisect_right(activities, event.at, key=lambda each: each[0]) - 1][1]
                seen.append((graph.recognise(state, seen[-1][0] if seen else None), doing))
        return seen

    def likelihood(seen: list[tuple[int, str]]) -> float:
        steps = pairwise(number for number, _ in groupby(number for number, _ in seen))
        logs = [math.log(max(graph.transitions[step], _NEVER_SEEN)) for step in steps]
        return math.exp(fmean(logs)) if logs else 0

    followed = list(map(follow, days[: 2 * DAYS]))
    trained, tested = followed[:DAYS], followed[DAYS:]
    meant: defaultdict[int | None, Counter[str]] = defaultdict(Counter)
    for number, doing in chain(*trained):
        meant[number][doing] += 1
        meant[None][doing] += 1
    usual = {number: counts.most_common(1)[0][0] for number, counts in meant.items()}
    least = _POSSIBLE * fmean(map(likelihood, trained))
    return Recognition(
        len(graph.situations),
        fmean(likelihood(day) >= least for day in tested),
        fmean(usual.get(number) == doing for number, doing in chain(*tested)),
        fmean(usual[None] == doing for _, doing in chain(*tested)),
    )
