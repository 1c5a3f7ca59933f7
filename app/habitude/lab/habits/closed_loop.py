"""A simulated household with a real node: it allows what is proven, and overrides what is wrong."""

import heapq
import tempfile
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from habitude.lab.habits.life import Diary, Life, Step
from habitude.lab.habits.plants import FLAT
from habitude_client.acting.commands import Command
from habitude_client.acting.guard import is_guarded
from habitude_client.acting.judging import judge
from habitude_client.habits.anticipating import Proposing
from habitude_client.habits.choices import Choice, choose
from habitude_client.habits.record import Standing
from habitude_client.habits.watcher import Watcher
from habitude_client.habits.watching import watching
from habitude_client.home.events import DAY, MINUTE, SECOND, Cause, Event
from habitude_client.state.folder import State
from habitude_protos.vocabulary import Kind

SPRING, AUTUMN = date(2026, 2, 2), date(2026, 8, 31)
"""Mondays, 55 days before the flat's clocks change."""

_ECHO = 300
_REACTION = 6 * SECOND


@dataclass
class Tally:
    """Each counts by day."""

    unaided: Counter[int]
    by_hand: Counter[int] = field(default_factory=Counter)
    """Overrides included."""
    overrides: Counter[int] = field(default_factory=Counter)
    commands: Counter[int] = field(default_factory=Counter)

    def share(self, start: int, end: int) -> float:
        """Of the presses that some days would have taken without habitude."""
        days = range(start, end)
        return sum(self.by_hand[day] for day in days) / sum(self.unaided[day] for day in days)


def live(life: Life, days: int) -> Tally:
    with tempfile.TemporaryDirectory() as folder, State.create(Path(folder), FLAT) as state:
        return Household(state, life.days(days)).live()


def _presses_unaided(diary: Diary) -> Counter[int]:
    events = diary.events()
    made = events[len(FLAT.things) :]
    return Counter((each.at - events[0].at) // DAY for each in made if FLAT.by_id[each.thing].controllable)


class Household:
    """It notices every wrong change at once, even asleep or away, so every mistake costs a press."""

    def __init__(self, state: State, diary: Diary) -> None:
        self._state, self._proposing = state, Proposing(state)
        self._opening = diary.opening()
        self._values = {event.thing: event.value for event in self._opening}
        self._coming = [(step, Cause.UNKNOWN) for step in diary.steps()]
        self._wishes: defaultdict[str, list[Step]] = defaultdict(list)
        for step, _ in self._coming:
            self._wishes[step.thing].append(step)
        self._allowed: set[str] = set()
        self._now = self._opening[0].at
        self.tally = Tally(_presses_unaided(diary))

    def live(self) -> Tally:
        for event in self._opening:
            self._state.journal.append(event)
        watcher = watching(self._state).complete()
        while self._coming:
            alarms = (watcher.trials.habits[key].alarm for key in self._allowed)
            alarm = min((at for at in alarms if at and at > self._now), default=None)
            if alarm is not None and alarm < self._coming[0][0].at:
                self._now = alarm
            elif self._happen(*heapq.heappop(self._coming)):
                watcher = watching(self._state).complete()
            else:
                continue
            for proposal in self._proposing.proposals(watcher, self._now):
                if isinstance(command := judge(self._state, proposal, self._now), Command):
                    self._answer(command)
        return self.tally

    @property
    def _day(self) -> int:
        return (self._now - self._opening[0].at) // DAY

    def _happen(self, step: Step, cause: Cause) -> bool:
        if self._values[step.thing] == step.value:
            return False
        self._now, self._values[step.thing] = step.at, step.value
        self._state.journal.append(Event(*step, cause))
        if step.value == "below_horizon":
            self._allow_the_proven(watching(self._state).complete())
        if FLAT.by_id[step.thing].controllable and cause is not Cause.HABITUDE:
            self.tally.by_hand[self._day] += 1
            self.tally.overrides[self._day] += cause is Cause.PERSON
        return True

    def _allow_the_proven(self, watcher: Watcher) -> None:
        for key, habit in watcher.trials.habits.items():
            allowable = key not in self._allowed and not is_guarded(FLAT, FLAT.by_id[habit.rule.thing])
            if allowable and habit.record.standing(self._now) is Standing.PROVEN:
                choose(self._state, habit, Choice.ACT)
                self._allowed.add(key)

    def _answer(self, command: Command) -> None:
        thing, value = command.proposal.thing, command.proposal.value
        self.tally.commands[self._day] += 1
        heapq.heappush(self._coming, (Step(self._now + _ECHO, thing, value), Cause.HABITUDE))
        if not self._is_welcome(thing, value):
            heapq.heappush(
                self._coming, (Step(self._now + _REACTION, thing, self._values[thing]), Cause.PERSON)
            )

    def _is_welcome(self, thing: str, value: str) -> bool:
        """Only if they were about to do the same. A blind may be half an hour early."""
        patience = 30 * MINUTE if FLAT.by_id[thing].kind is Kind.BLIND else 3 * MINUTE
        wishes = self._wishes[thing]
        coming = wishes[bisect_right(wishes, self._now, key=lambda step: step.at) :][:3]
        return any(step.value == value and step.at - self._now <= patience for step in coming)
