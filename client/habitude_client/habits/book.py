"""A home's habits as the resident sees them: a sentence, a record, and when each fired."""

from dataclasses import dataclass
from datetime import datetime

from habitude_base.errors import HabitudeError, quoted
from habitude_client.acting.guard import why_guarded
from habitude_client.acting.modes import Manners, manners
from habitude_client.habits.choices import Choice, choice_of, choose
from habitude_client.habits.habit import Habit
from habitude_client.habits.naming import situation_names
from habitude_client.habits.record import Outcome, Standing
from habitude_client.habits.sentences import Wording
from habitude_client.habits.triggers import FEWEST_PRESSES
from habitude_client.habits.undoing import Undone
from habitude_client.habits.watcher import Watcher
from habitude_client.home.events import DAY, to_datetime
from habitude_client.state.folder import State

DAYS_SHOWN = 28

_SHORTEST_ID = 3
_EXPLAINED = {
    Standing.SUSPENDED: "An automation changed it back, so it rests for two weeks.",
    Standing.AUTOMATED: "An automation does this already.",
    Standing.RETIRED: "Its record has decayed. It does nothing unless it proves itself again.",
}


@dataclass(frozen=True, slots=True)
class Fired:
    at: datetime
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Shown:
    """`right` and `wrong` count only what happened after it was found."""

    id: str
    sentence: str
    thing: str
    value: str
    standing: Standing
    choice: Choice
    borrowed: bool
    guarded: bool
    right: int
    wrong: int
    note: str | None
    fired: tuple[Fired, ...]


@dataclass(frozen=True, slots=True)
class Book:
    habits: tuple[Shown, ...]
    hidden: int
    """Early guesses, and habits that were dismissed or are automated already."""
    missing: str | None
    """Why no habit is proven yet, and how far along things are."""
    unwelcome: tuple[Undone, ...]
    manners: Manners
    until: datetime | None
    """The time of the last event."""


def book(state: State, watcher: Watcher, *, everything: bool = False) -> Book:
    order = list(Standing)
    habits = sorted(
        watcher.trials.habits.values(),
        key=lambda each: (order.index(each.record.standing(watcher.trials.now)), -each.record.trust),
    )
    listed: list[Shown] = []
    goals = set()
    for habit in habits:
        shown = show(state, watcher, habit)
        if everything or _is_of_interest(shown, habit, is_first=(shown.thing, shown.value) not in goals):
            listed.append(shown)
            goals.add((shown.thing, shown.value))
    return Book(
        tuple(listed),
        len(habits) - len(listed),
        None if any(each.standing is Standing.PROVEN for each in listed) else _missing(watcher),
        tuple(watcher.undoing.unwelcome()),
        manners(state),
        None if watcher.began is None else to_datetime(watcher.trials.now).astimezone(state.home.zone),
    )


def show(state: State, watcher: Watcher, habit: Habit) -> Shown:
    home, rule, record, now = state.home, habit.rule, habit.record, watcher.trials.now
    thing, standing, value = (
        home.by_id[rule.thing],
        record.standing(now),
        watcher.spelled(rule.thing, rule.value),
    )
    guarded, note = why_guarded(home, thing), _EXPLAINED.get(standing)
    if standing is Standing.SHADOW:
        times = "once more" if record.still_needed == 1 else f"{record.still_needed} more times"
        note = f"It does nothing until it has been right {times}."
    elif guarded and not note:
        note = f"{thing.label} {guarded}, so this can at most ask."
    return Shown(
        rule.key,
        Wording(home, situation_names(state)).sentence(rule, value),
        rule.thing,
        value,
        standing,
        choice_of(state, rule),
        habit.borrowed,
        guarded is not None,
        record.count(Outcome.RIGHT, Outcome.ACCEPTED),
        record.count(Outcome.WRONG, Outcome.OVERRULED),
        note,
        tuple(
            Fired(to_datetime(at).astimezone(home.zone), outcome)
            for at, outcome in record.entries
            if now - at < DAYS_SHOWN * DAY
        ),
    )


def find(watcher: Watcher, id: str) -> Habit:
    """By its id, or by enough of that to tell."""
    typed = id.strip().lower()
    found = [habit for key, habit in watcher.trials.habits.items() if key.startswith(typed)]
    if len(found) != 1 or len(typed) < _SHORTEST_ID:
        problem = "Give more of the id than" if found else "There is no habit"
        raise HabitudeError(f"{problem} {quoted(id)}. `habitude habits` lists them.")
    return found[0]


def decide(state: State, watcher: Watcher, id: str, choice: Choice) -> Shown:
    habit = find(watcher, id)
    choose(state, habit, choice)
    return show(state, watcher, habit)


def _is_of_interest(shown: Shown, habit: Habit, *, is_first: bool) -> bool:
    if shown.choice is not Choice.WATCH:
        return shown.choice is not Choice.DISMISSED
    if shown.standing is Standing.SHADOW:
        return habit.record.trust > 0 and (is_first or habit.borrowed)
    return shown.standing in (Standing.PROVEN, Standing.SUSPENDED)


def _missing(watcher: Watcher) -> str:
    if watcher.began is None:
        return "There is no history yet. Import some, or keep `habitude run` going for a few days."
    days = (watcher.trials.now - watcher.began) // DAY
    presses = [len(each.times) for each in watcher.presses.values()]
    if max(presses, default=0) < FEWEST_PRESSES:
        return (
            f"Nothing has been done by hand {FEWEST_PRESSES} times yet, in {days} days of history. "
            "What automations do is not learned from."
        )
    trying = sum(
        each.record.standing(watcher.trials.now) is Standing.SHADOW for each in watcher.trials.habits.values()
    )
    if trying:
        return f"No habit is proven yet. Guesses on trial: {trying}."
    return (
        f"No sensor, nor the clock or the sun, has foretold the latest {sum(presses):,} changes "
        "made by hand. A motion or door sensor near a light helps most."
    )
