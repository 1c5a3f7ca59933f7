"""How many presses of light switches habits would have spared in recorded homes, and how often they err."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from statistics import fmean

from benchmarks.options import parser, recorded
from habitude.lab.habits.life import Life
from habitude.lab.habits.plants import FLAT
from habitude.lab.simulator import Recording
from habitude.terminal import table
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.habits.timing import GRACE, LEAD
from habitude_client.habits.watcher import Watcher
from habitude_client.home.events import DAY, MINUTE, Event
from habitude_client.rehearsal.restarts import mark_actions
from habitude_protos.vocabulary import Kind

SIMULATED_DAYS = 28


def anticipated(recording: Recording) -> Iterator[Event]:
    """Each firing of a proven habit, dated when it is first seen by asking after events and each minute."""
    watcher, told = Watcher(recording.home), set[tuple[int, str]]()
    for event, following in pairwise(recording.events):
        watcher.observe(event)
        for now in range(event.at, following.at + 1, MINUTE):
            for fired, habit in watcher.trials.due(now - MINUTE, now):
                if (fired, habit.rule.key) not in told:
                    told.add((fired, habit.rule.key))
                    yield Event(now, habit.rule.thing, habit.rule.value)


def score(recording: Recording) -> tuple[float, float, float] | None:
    """The share of presses saved, and right and wrong changes a week. None for a home without lights."""
    home, events = recording.home, recording.events
    lights = {thing.id for thing in home.things if thing.kind is Kind.LIGHT}
    switched = [
        each for each, acted in mark_actions(Floorplan(home), events) if acted and each.thing in lights
    ]
    if not switched:
        return None
    presses = list(accumulate((b.at - a.at >= LEAD for a, b in pairwise(switched)), initial=1))
    made = defaultdict[tuple[str, str], list[tuple[int, int]]](list)
    for each, press in zip(switched, presses, strict=True):
        made[each.thing, each.value].append((each.at, press))
    saved, right, wrong = set(), set(), 0
    for change in anticipated(recording):
        if change.thing in lights:
            alike = made[change.thing, change.value]
            at, press = next(iter(alike[bisect_left(alike, (change.at,)) :]), (events[-1].at + DAY, 0))
            if at - change.at > GRACE:
                wrong += 1
            elif at - change.at >= LEAD:
                saved.add(press)
                right.add((change.thing, at))
    weeks = (events[-1].at - events[0].at) / (7 * DAY)
    return len(saved) / presses[-1], len(right) / weeks, wrong / weeks


def main() -> None:
    recordings = recorded(parser(__doc__, homes=True).parse_args().homes)
    recordings = recordings or [Recording(FLAT, Life(1000).days(SIMULATED_DAYS).events())]
    scores = {each.home.name: found for each in recordings if (found := score(each))}
    means = tuple(map(fmean, zip(*scores.values(), strict=True)))
    table(
        ("", "presses saved", "right a week", "wrong a week"),
        ((name, *(f"{value:.3f}" for value in row)) for name, row in (*scores.items(), ("mean", means))),
    )


if __name__ == "__main__":
    main()
