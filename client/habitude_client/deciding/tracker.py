"""Follows a home's events, keeps the evidence, and turns any instant into a question."""

from dataclasses import replace

import numpy as np

from habitude_client.deciding import portable
from habitude_client.deciding.candidates import MOST_VALUES
from habitude_client.deciding.evidence import Evidence
from habitude_client.deciding.evidence.nearness import Nearness
from habitude_client.deciding.evidence.rates import Rates
from habitude_client.deciding.evidence.regression import Regression
from habitude_client.deciding.evidence.spells import Spells
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.moment import Moment, moment_of
from habitude_client.deciding.onlooker import Onlooker
from habitude_client.deciding.question import Example, Question
from habitude_client.deciding.scene import AMBIENT, NOTHING
from habitude_client.deciding.seats import DORMANT, Seats
from habitude_client.home.events import Event
from habitude_client.home.values import meaning
from habitude_protos.vocabulary import MEASURED

EVIDENCE: tuple[type[Evidence], ...] = (Rates, Regression, Nearness, Spells)
FEATURES = portable.NAMES + tuple(name for kind in EVIDENCE for name in kind.names)

# Together these hold the evidence of the largest home to about 12 MiB.
_THING_SEATS = 192
_CANDIDATE_SEATS = 448
_MOST_GAUGES = 32
"""Readings come all day. If hundreds had seats, they would drive out the things that people use."""


def _gauges(plan: Floorplan) -> set[int]:
    """The sensors whose own readings count: light first, and in rooms with something to control."""
    ranked = sorted(
        (AMBIENT.index(thing.kind), not plan.room_size[plan.room_of[number]], number)
        for number, thing in enumerate(plan.things)
        if thing.kind in AMBIENT and thing.kind in MEASURED
    )
    return {number for *_, number in ranked[:_MOST_GAUGES]}


class Tracker:
    def __init__(self, plan: Floorplan) -> None:
        self.plan = plan
        self.onlooker = Onlooker(plan)
        self.scene, self.candidates = self.onlooker.scene, self.onlooker.candidates
        self._thing_seats = Seats(min(len(plan.things), _THING_SEATS))
        self._candidate_seats = Seats(
            min(2 * int(plan.controllable.sum()) + 2 * MOST_VALUES, _CANDIDATE_SEATS)
        )
        self._gauges = _gauges(plan)
        self._seated = np.full(self._thing_seats.capacity, NOTHING)
        self._seat_of = np.full(len(plan.things), DORMANT)
        self._evidence = [kind(self._candidate_seats.capacity, len(self._seated)) for kind in EVIDENCE]
        self._asked: tuple[int, str | None, Moment, Question] | None = None

    def ask(self, at: int, person: str | None = None) -> tuple[Moment, Question]:
        """The open candidates at a time, in milliseconds. An action that follows reuses the work."""
        if self._asked is None or self._asked[:2] != (at, person):
            moment = moment_of(self.scene, self.candidates, self._seated, self._seat_of, at / 1000, person)
            features = np.empty((len(FEATURES), len(moment.number)), np.float32)
            if features.size:
                rows = [evidence.read(moment) for evidence in self._evidence]
                np.concatenate([portable.portable_features(self.scene, moment), *rows], out=features)
            self._asked = at, person, moment, Question(features.T, portable.tags(self.scene, moment))
        return self._asked[2:]

    def row_of(self, moment: Moment, thing: str, value: str) -> int | None:
        """Where a candidate stands among a moment's, if it is open."""
        found = self.onlooker.candidate(thing, value)
        return None if found is None else int(moment.number.searchsorted(found))

    def is_action(self, event: Event) -> bool:
        return self.onlooker.is_action(event)

    def offers(self, event: Event) -> bool:
        """Whether this event would be an action that is among the candidates."""
        return self.is_action(event) and self.onlooker.candidate(event.thing, event.value) is not None

    def observe(self, event: Event) -> Example | None:
        """Take in the next event. An action that was among the candidates comes back as an example."""
        thing = self.plan.number.get(event.thing)
        if thing is None:
            return None
        value, described = meaning(event.value), self.plan.things[thing]
        asked = self.ask(event.at, event.person) if self.offers(event) else None
        changes, example = self.onlooker.changes(thing, value), None
        is_reading = described.kind in MEASURED and not described.controllable
        if (is_reading and thing in self._gauges) or (changes and not is_reading):
            self._seat_thing(thing)
        if changes and value and described.controllable:
            chosen = self.candidates.know(thing, value)
            self._seat_candidates(thing)
            example = asked and self._learn(*asked, chosen)
        self.onlooker.observe(event)
        self._asked = None
        return example

    def _learn(self, moment: Moment, question: Question, chosen: int) -> Example:
        answer = int(moment.number.searchsorted(chosen))
        if moment.seat[answer] == DORMANT or moment.thing_seat[answer] == DORMANT:
            # The chosen thing has been given its seats since the question was asked.
            seats = self.candidates.seats(moment.number)
            moment = replace(moment, seat=seats, thing_seat=self._seat_of[moment.thing])
        for evidence in self._evidence:
            evidence.learn(moment, answer)
        return Example(question, answer)

    def _seat_thing(self, thing: int) -> None:
        if self._thing_seats.refresh(thing):
            return
        seat, evicted = self._thing_seats.take(thing)
        self._seated[seat], self._seat_of[thing] = thing, seat
        if evicted is not None:
            self._seat_of[evicted] = DORMANT
            for evidence in self._evidence:
                evidence.seat_thing(seat)

    def _seat_candidates(self, thing: int) -> None:
        standing = [
            number for number in self.candidates.of(thing) if not self._candidate_seats.refresh(number)
        ]
        for number in standing:
            seat, evicted = self._candidate_seats.take(number)
            self.candidates.move(number, seat)
            if evicted is not None:
                self.candidates.move(evicted, DORMANT)
            for evidence in self._evidence:
                evidence.seat_candidate(seat, was_open=self.candidates.is_open(number))
