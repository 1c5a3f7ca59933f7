"""All that a home's events say of its habits. Like the learner, it reads no clock and no file."""

from collections.abc import Iterable
from typing import NamedTuple

from habitude_client.deciding.levels import Levels
from habitude_client.deciding.situations.following import Situations
from habitude_client.habits.habit import Habit
from habitude_client.habits.noticing import Noticing
from habitude_client.habits.record import BORROWED_CREDIT, Outcome, Record
from habitude_client.habits.reviewing import MEMORY, Presses, review
from habitude_client.habits.rule import SITUATION, Rule, Subject, Topic
from habitude_client.habits.survey import Survey
from habitude_client.habits.timeline import LONG_AGO, By, Timeline
from habitude_client.habits.trials import Trials
from habitude_client.habits.undoing import Undoing
from habitude_client.habits.wall_clock import next_time
from habitude_client.home.events import HOUR, Event
from habitude_client.home.model import Home
from habitude_protos.vocabulary import Kind

_REVIEW_MINUTE = 4 * 60 + 30
_SILENCE = 36 * HOUR
"""A home that reports nothing for longer was not being recorded, or that time has been forgotten."""


class Reaction(NamedTuple):
    """What the resident said of a habit's question or command that was made at the time `about`."""

    at: int
    key: str
    about: int
    outcome: Outcome


class Watcher:
    def __init__(self, home: Home, borrowed: Iterable[Rule] = ()) -> None:
        self.home = home
        self.timeline = Timeline()
        self.trials = Trials(home, self.timeline)
        self.levels = Levels(home)
        self.situations = Situations(home)
        self.undoing = Undoing()
        self.presses: dict[tuple[str, str], Presses] = {}
        self.began: int | None = None
        self.hurried = False
        """While this is set, reviews are only counted. Such a watcher is a stopgap, and is never saved."""
        self.missed_reviews = 0
        self._next_review = LONG_AGO
        self._noticing = Noticing(home)
        self._kept: list[tuple[Rule, int]] = []
        self._reactions: list[Reaction] = []
        for rule in borrowed:
            self.trials.add(Habit(rule, LONG_AGO, Record(BORROWED_CREDIT), borrowed=True))

    def hear(self, reactions: Iterable[Reaction]) -> None:
        """Each counts when events reach its time, so that a replay comes out as life did."""
        self._reactions = sorted((each for each in reactions if each.at > self.trials.now), reverse=True)

    def keep(self, rules: list[tuple[Rule, int]]) -> None:
        """Rules that the resident has decided on, and when each was found. A replay might miss them."""
        self._kept = [(rule, found) for rule, found in rules if rule.fits(self.home)]
        self._adopt()

    @property
    def only_person(self) -> str | None:
        """Who is in, if that is one person. Their presence must be named as the hub names them."""
        present = [
            thing.label
            for thing in self.home.things
            if thing.kind is Kind.PRESENCE
            and (track := self.timeline[Subject(Topic.THING, thing.id)]).codes[-1]
            in (track.code("home"), track.code("on"))
        ]
        return present[0] if len(present) == 1 else None

    def spelled(self, thing: str, value: str) -> str:
        """A rule's value as the thing's hub writes it."""
        return self._noticing.spelling.get((thing, value), value)

    def observe(self, event: Event) -> None:
        self.levels.observe(event)
        thing = self.home.by_id.get(event.thing)
        if thing is None:
            return
        self._pass_time(event.at)
        made = [
            (subject, value, maker)
            for subject, value, by in self._noticing.changes(thing, event)
            if (maker := self.timeline[subject].change(event.at, value, by)) is not None
        ]
        if made and self.situations.observe(event) and (situation := self.situations.present):
            self.timeline[SITUATION].change(event.at, situation.key, By.NOBODY)
        for subject, value, by in made:
            if thing.controllable and subject.topic is Topic.THING:
                self._operated(event, subject, value, by)
            if value and by is not By.NOBODY:
                self.trials.trigger(subject, value, by)

    def _operated(self, event: Event, subject: Subject, value: str | None, by: By) -> None:
        foreseen = self.trials.settle(subject, value, by)
        if self.trials.is_usual(event.at):
            self.undoing.note(event, value, by)
            if value and by is By.PERSON and not foreseen and value in self.timeline[subject].values:
                pressed = self.presses.setdefault((event.thing, value), Presses())
                pressed.times.append(event.at)
                pressed.new += 1

    def _pass_time(self, until: int) -> None:
        trials = self.trials
        if self.began is None:
            self.began = until
            for habit in trials.habits.values():
                habit.found = until
        if until - trials.now > _SILENCE:
            trials.skip(until)
        if until >= self._next_review:
            trials.advance(max(self._next_review, trials.now))
            self._review()
            self._next_review = next_time(self.home.zone, _REVIEW_MINUTE, until)
        while self._reactions and self._reactions[-1].at <= until:
            at, key, about, outcome = self._reactions.pop()
            trials.advance(max(at, trials.now))
            trials.react(key, about, outcome)
        trials.advance(until)

    def _review(self) -> None:
        now = self.trials.now
        self._trim(now - MEMORY)
        if self.hurried and self.presses:
            self.missed_reviews += 1
        else:
            kept = {rule.key for rule, found in self._kept if found <= now}
            review(
                Survey(self.home, self.timeline, now, self.trials.unusual), self.trials, self.presses, kept
            )
        self._adopt()

    def _trim(self, before: int) -> None:
        for track in self.timeline.values():
            track.trim(before)
        self.undoing.trim(before)
        ruled = {
            (each.name, value) for habit in self.trials.habits.values() for each, value in habit.rule.facts
        }
        self._noticing.spelling = {
            (thing, value): text
            for (thing, value), text in self._noticing.spelling.items()
            if value in self.timeline[Subject(Topic.THING, thing)].values or (thing, value) in ruled
        }

    def _adopt(self) -> None:
        for rule, found in self._kept:
            if found <= self.trials.now and rule.key not in self.trials.habits:
                self.trials.add(Habit(rule, found))
