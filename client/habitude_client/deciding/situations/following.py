"""Follows a home from situation to situation, and discovers them afresh as its history grows."""

from collections import Counter, deque

import numpy as np

from habitude_client.deciding.situations.graph import Distance, Graph, Situation
from habitude_client.deciding.situations.table import Matrix
from habitude_client.home.events import DAY, Event
from habitude_client.home.model import Home
from habitude_client.home.values import Direction, meaning
from habitude_protos.vocabulary import MEASURED, Kind

FEWEST_CHANGES = 200

_SAMPLE = 6000
_MOST_SENSORS = 48
_MOST_KNOWN = 2000
_MONTH = 28 * DAY
_SLOW = frozenset({Kind.SUN, Kind.PRESENCE, Kind.BLIND, Kind.COVER, Kind.LOCK, Kind.ALARM, Kind.THERMOSTAT})
"""They stay as they are through many activities, and would only double every situation."""
_LEFT_OUT = MEASURED | _SLOW | {Kind.BUTTON, Kind.SCENE, Kind.CAMERA}


class Situations:
    def __init__(self, home: Home, distance: Distance = Distance.EUCLIDEAN) -> None:
        self._ids = [thing.id for thing in home.things if thing.kind not in _LEFT_OUT]
        self._place = {id: place for place, id in enumerate(self._ids)}
        self._distance = distance
        self._on: set[int] = set()
        self._changes: deque[int] = deque(maxlen=_SAMPLE)
        """The places of the things that were switched, either way."""
        self._seen, self._seen_then, self._discovered = 0, 0, 0
        self.graph: Graph | None = None
        self._bit: dict[int, int] = {}
        self._state = 0
        """The graph's sensors, a bit for each."""
        self._number: int | None = None
        self._known: dict[tuple[int | None, int], int] = {}
        """A home has few states that it keeps returning to, so most are recognised by looking them up."""

    @property
    def present(self) -> Situation | None:
        return None if self.graph is None or self._number is None else self.graph.situations[self._number]

    @property
    def changes_needed(self) -> int:
        return max(FEWEST_CHANGES - self._seen, 0)

    def observe(self, event: Event) -> bool:
        """Says whether the situation may have changed."""
        place, meant = self._place.get(event.thing), meaning(event.value)
        if place is None or meant is None or (meant.direction is Direction.ON) == (place in self._on):
            return False
        self._on ^= {place}
        self._changes.append(place)
        self._seen += 1
        if self._seen >= FEWEST_CHANGES and (
            2 * self._seen_then <= self._seen <= 2 * _SAMPLE or event.at - self._discovered > _MONTH
        ):
            self.discover(event.at)
            return True
        if place not in self._bit:
            return False
        self._state ^= self._bit[place]
        return self._recognise()

    def discover(self, at: int) -> None:
        self._seen_then, self._discovered = self._seen, at
        busiest = sorted(place for place, _ in Counter(self._changes).most_common(_MOST_SENSORS))
        self._bit = {place: 1 << column for column, place in enumerate(busiest)}
        self._state = sum(bit for place, bit in self._bit.items() if place in self._on)
        changed = np.searchsorted(busiest, [place for place in self._changes if place in self._bit])
        switched = (changed[:, None] == np.arange(len(busiest))).cumsum(axis=0)
        # Backwards from how things stand now: a thing that is switched twice more is as it will be.
        states = (self._vector() + switched[-1] - switched) % 2
        self.graph = Graph([self._ids[place] for place in busiest], changed, states, self._distance)
        self._number, self._known = None, {}
        self._recognise()

    def _recognise(self) -> bool:
        assert self.graph
        before = self._number
        if (before, self._state) not in self._known:
            if len(self._known) >= _MOST_KNOWN:
                self._known.clear()
            self._known[before, self._state] = self.graph.recognise(self._vector(), before)
        self._number = self._known[before, self._state]
        return self._number != before

    def _vector(self) -> Matrix:
        return (self._state >> np.arange(len(self._bit)) & 1).astype(float)
