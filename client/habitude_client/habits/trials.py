"""Runs every habit against events as they come, and writes down how each firing turned out."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from habitude_client.habits.habit import Habit, Trial
from habitude_client.habits.record import Entry, Outcome, Standing
from habitude_client.habits.rule import After, Subject
from habitude_client.habits.timeline import LONG_AGO, By, Timeline
from habitude_client.habits.timing import LEAD, LONGEST_OBJECTION, grace, sets_off
from habitude_client.home.events import SECOND, is_during
from habitude_client.home.model import Home

_SHORTEST_OBJECTION = 10 * SECOND
_ENOUGH_STAYS = 5


class Firing(NamedTuple):
    at: int
    habit: Habit


class Trials:
    def __init__(self, home: Home, timeline: Timeline) -> None:
        self._home, self._timeline = home, timeline
        self.habits: dict[str, Habit] = {}
        self.now = LONG_AGO
        self.unusual: list[tuple[int, int]] = []
        """Habits fire in these times too, but nothing is written down."""
        self._triggered: dict[tuple[Subject, str], list[Habit]] = {}
        self._aimed_at: dict[Subject, list[Habit]] = {}
        self._calls: list[tuple[int, str]] = []
        """A heap of when to look at which habit again."""

    def add(self, habit: Habit) -> None:
        rule = habit.rule
        self.habits[rule.key] = habit
        self._aimed_at.setdefault(rule.target, []).append(habit)
        if isinstance(rule.trigger, After):
            self._triggered.setdefault((rule.trigger.subject, rule.trigger.value), []).append(habit)
        self._set_alarm(habit)

    def remove(self, habit: Habit) -> None:
        rule = habit.rule
        del self.habits[rule.key]
        self._aimed_at[rule.target].remove(habit)
        if isinstance(rule.trigger, After):
            fact = rule.trigger.subject, rule.trigger.value
            self._triggered[fact].remove(habit)
            if not self._triggered[fact]:
                del self._triggered[fact]

    def aimed_at(self, target: Subject, value: str) -> list[Habit]:
        return [habit for habit in self._aimed_at.get(target, ()) if habit.rule.value == value]

    def is_usual(self, at: int) -> bool:
        return not self.unusual or not is_during(self.unusual, at)

    def advance(self, until: int) -> None:
        """Let time pass in which nothing changes."""
        while self._calls and self._calls[0][0] <= until:
            self.now, key = heapq.heappop(self._calls)
            if habit := self.habits.get(key):
                if habit.trial and habit.trial.ends < self.now:
                    self._close(habit, Outcome.ACCEPTED if habit.trial.done else Outcome.WRONG)
                if habit.alarm == self.now:
                    if habit.next_alarm(self._home, self._timeline, self.now - 1) == self.now:
                        self._fire(habit)
                    self._set_alarm(habit)
        self.now = until

    def skip(self, until: int) -> None:
        """Pass over a time of which nothing is known, and in which no habit can be called wrong."""
        self.now, self._calls = until, []
        for habit in self.habits.values():
            habit.trial = None
            self._set_alarm(habit)

    def react(self, key: str, about: int, outcome: Outcome) -> None:
        """The resident answered a question, or undid a command, that was made at some time."""
        if (habit := self.habits.get(key)) and self.is_usual(about):
            if habit.trial and habit.trial.fired <= about:
                self._close(habit, outcome)
            else:
                habit.record.amend(about, outcome)

    def settle(self, target: Subject, value: str | None, by: By) -> bool:
        """A thing has changed. Says whether a proven habit had foreseen it."""
        foreseen = False
        waiting = [(habit, habit.trial) for habit in self._aimed_at.get(target, ()) if habit.trial]
        for habit, trial in sorted(waiting, key=lambda each: self._precedence(each[0])):
            proven = self._is_proven(habit)
            if trial.done:
                undone = {By.PERSON: Outcome.OVERRULED, By.AUTOMATION: Outcome.REVERSED}
                self._close(habit, undone.get(by))
            elif by is By.NOBODY or value == habit.rule.value:
                if by is By.HABITUDE and proven and not foreseen:
                    trial.done, trial.ends = True, self.now + self.objection(habit)
                    heapq.heappush(self._calls, (trial.ends + 1, habit.rule.key))
                elif by is By.PERSON and self.now - trial.fired >= LEAD and not foreseen:
                    self._close(habit, Outcome.RIGHT)
                else:
                    # A habit gains nothing by repeating a proven one, so no two are proven for one job.
                    self._close(habit, Outcome.AUTOMATED if by is By.AUTOMATION else None)
                foreseen |= proven or self._is_proven(habit)
        return foreseen

    def trigger(self, subject: Subject, value: str, by: By) -> None:
        for habit in self._triggered.get((subject, value), ()):
            if isinstance(habit.rule.trigger, After) and habit.rule.trigger.seconds:
                self._set_alarm(habit)
            elif sets_off(by, habit.rule.direction):
                self._fire(habit)

    def due(self, since: int, until: int) -> list[Firing]:
        """The proven habits that fire between two times and still apply, at most one for a thing.

        It looks past the last event without changing anything, since only events advance time.
        """
        chosen: dict[str, Firing] = {}
        for firing in sorted(self._firings(since, until), key=lambda each: self._precedence(each.habit)):
            chosen.setdefault(firing.habit.rule.thing, firing)
        return list(chosen.values())

    def objection(self, habit: Habit) -> int:
        """A change back that comes sooner than the resident's own nearly ever do is an objection."""
        track = self._timeline[habit.rule.target]
        _, codes, by, lasted = (column[:-1] for column in track.columns(self.now))
        own = np.sort(lasted[(codes == track.code(habit.rule.value)) & (by == By.PERSON)])
        # It is remembered, since the resident's own changes grow rare once the habit acts.
        if len(own) >= _ENOUGH_STAYS:
            habit.objection = max(_SHORTEST_OBJECTION, min(LONGEST_OBJECTION, int(own[len(own) // 4]) // 2))
        return habit.objection

    def _firings(self, since: int, until: int) -> Iterator[Firing]:
        for habit in self.habits.values():
            trial = habit.trial
            if trial and not trial.done and since < trial.fired <= until:
                at: int | None = trial.fired
            elif habit.alarm is not None and habit.alarm <= until and habit.record.trust > 0:
                at = habit.next_alarm(self._home, self._timeline, max(since, self.now))
                if at is None or at > until or not habit.would_fire(self._home, self._timeline, at):
                    continue
            else:
                continue
            if at is not None and habit.record.standing(at) is Standing.PROVEN:
                yield Firing(at, habit)

    def _is_proven(self, habit: Habit) -> bool:
        return habit.record.standing(self.now) is Standing.PROVEN

    def _precedence(self, habit: Habit) -> tuple[bool, int, int, str]:
        return not self._is_proven(habit), -habit.record.trust, len(habit.rule.conditions), habit.rule.key

    def _set_alarm(self, habit: Habit) -> None:
        habit.alarm = habit.next_alarm(self._home, self._timeline, self.now)
        if habit.alarm is not None:
            heapq.heappush(self._calls, (habit.alarm, habit.rule.key))

    def _fire(self, habit: Habit) -> None:
        if habit.would_fire(self._home, self._timeline, self.now):
            habit.trial = Trial(self.now, self.now + grace(self._home, habit.rule))
            heapq.heappush(self._calls, (habit.trial.ends + 1, habit.rule.key))

    def _close(self, habit: Habit, outcome: Outcome | None) -> None:
        if habit.trial and outcome and self.is_usual(habit.trial.fired):
            habit.record.add(Entry(habit.trial.fired, outcome))
        habit.trial = None
