"""A rule on trial for good: it fires, and what happens next goes into its record."""

from dataclasses import dataclass, field

from habitude_client.habits.record import Record
from habitude_client.habits.rule import After, At, Holds, Rule
from habitude_client.habits.timeline import UNKNOWN, Timeline, calendar_meets, subject_meets
from habitude_client.habits.timing import HOLD, LONGEST_OBJECTION, sets_off
from habitude_client.habits.wall_clock import local, next_time
from habitude_client.home.events import DAY, SECOND
from habitude_client.home.model import Home


@dataclass
class Trial:
    """A firing whose outcome is not known yet."""

    fired: int
    ends: int
    done: bool = False
    """Whether habitude has made the change, and now waits for objections."""


@dataclass
class Habit:
    rule: Rule
    found: int
    record: Record = field(default_factory=Record)
    borrowed: bool = False
    objection: int = LONGEST_OBJECTION
    trial: Trial | None = None
    alarm: int | None = None
    """When its trigger is next expected."""

    def next_alarm(self, home: Home, timeline: Timeline, after: int) -> int | None:
        """When its trigger comes, if nothing changes meanwhile."""
        match self.rule.trigger:
            case At(minute):
                return next_time(home.zone, minute, after)
            case After(subject, value, seconds):
                track = timeline[subject]
                # What is foreseen is reckoned from yesterday's, which is the change before the last.
                for place in (-1, -2) if seconds < 0 and len(track.times) > 1 else (-1,):
                    took = track.codes[place] == track.code(value)
                    if took and sets_off(track.by[place], self.rule.direction):
                        at = track.times[place] + seconds * SECOND % DAY
                        return at if at > after else None
        return None

    def would_fire(self, home: Home, timeline: Timeline, at: int) -> bool:
        """If its trigger came now."""
        target = timeline[self.rule.target]
        if (
            (self.trial and self.trial.ends >= at)
            or target.codes[-1] in (UNKNOWN, target.code(self.rule.value))
            or at - target.times[-1] < HOLD
        ):
            return False
        for condition in self.rule.conditions:
            if isinstance(condition, Holds):
                track = timeline[condition.subject]
                wanted, age = track.code(condition.value), at - track.times[-1]
                met = subject_meets(wanted, condition.seconds, condition.negated, track.codes[-1], age)
            else:
                met = calendar_meets(condition, local(home.zone, at))
            if not met:
                return False
        return True
