from datetime import UTC, date, datetime, time, timedelta

import pytest

from habitude.lab.habits.life import Life
from habitude.lab.habits.plants import FLAT
from habitude_client.habits.habit import Habit
from habitude_client.habits.rule import (
    ANYONE_HOME,
    DARK,
    NO,
    SITUATION,
    YES,
    After,
    At,
    Between,
    Days,
    Holds,
    Rule,
    Subject,
    Topic,
)
from habitude_client.habits.sentences import Wording
from habitude_client.habits.wall_clock import all_times, next_time
from habitude_client.habits.watcher import Watcher
from habitude_client.home.events import DAY, Event, to_milliseconds

WINDOW, HALL = Subject(Topic.THING, "window.lounge"), Subject(Topic.EMPTY, "hall")
CLOCKS_CHANGE = [date(2026, 3, 29), date(2026, 10, 25)]


@pytest.mark.parametrize(
    ("trigger", "conditions", "words"),
    [
        (At(425), (Days(weekend=False),), "At 07:05, if it is a weekday"),
        (After(DARK, YES, -600), (Holds(ANYONE_HOME, YES),), "10 minutes before sunset, if someone is home"),
        (After(HALL, NO), (Holds(DARK, YES),), "When there is motion in hall, if it is dark"),
        (
            At(0),
            (Holds(HALL, YES, 120, negated=True),),
            "At 00:00, if hall has been in use in the last 2 minutes",
        ),
        (After(HALL, YES, 270), (), "When hall has been empty for 4½ minutes"),
        (
            After(WINDOW, "on"),
            (Between(18, 0),),
            "When Lounge window opens, if it is between 18:00 and 24:00",
        ),
        (
            After(ANYONE_HOME, NO),
            (Holds(SITUATION, "tv.lounge"),),
            "When everyone has left, if the situation is “Film”",
        ),
    ],
)
def test_a_rule_is_one_sentence_and_keeps_its_key_in_storage(trigger, conditions, words):
    rule = Rule(trigger, conditions, "light.hall", "off")
    assert Wording(FLAT, {"tv.lounge": "Film"}).sentence(rule) == f"{words}, turn off Hall light."
    assert Rule.from_plain(rule.to_plain()) == rule


@pytest.mark.parametrize("day", CLOCKS_CHANGE)
def test_a_time_that_the_clocks_skip_or_repeat_comes_once(day):
    start = at = to_milliseconds(datetime.combine(day - timedelta(days=1), time(), UTC))
    alarms = [at := next_time(FLAT.zone, 150, at) for _ in range(3)]
    assert [(each - start) // DAY for each in alarms] == [0, 1, 2]
    assert len(all_times(FLAT.zone, 150, start, start + 3 * DAY)) == 3


@pytest.mark.parametrize("day", CLOCKS_CHANGE)
def test_a_habit_of_the_clock_stays_right_when_the_clocks_change(day):
    watcher = Watcher(FLAT)
    for number in range(-14, 4):
        midnight = datetime.combine(day + timedelta(days=number), time(), FLAT.zone)
        for value, minutes in (("closed", 60 + number % 5 * 50), ("open", 450 + number % 3)):
            watcher.observe(
                Event(to_milliseconds(midnight + timedelta(minutes=minutes)), "blind.bedroom", value)
            )
    [habit] = [
        each
        for each in watcher.trials.habits.values()
        if each.record.standing(watcher.trials.now) == "proven"
    ]
    assert (type(habit.rule.trigger), habit.rule.value) == (At, "open")
    assert habit.record.count("wrong") == 0
    assert habit.record.entries[-1].at > to_milliseconds(midnight)


def test_a_habit_can_depend_on_the_situation():
    watcher, events = Watcher(FLAT), Life(0).days(3).events()
    for event in events:
        watcher.observe(event)
    present, now = watcher.situations.present, events[-1].at + DAY
    watcher.observe(Event(now - DAY, "lock.hall", "locked"))
    firing = [
        each
        for each in watcher.situations.graph.situations
        if Habit(Rule(At(0), (Holds(SITUATION, each.key),), "lock.hall", "unlocked"), 0).would_fire(
            FLAT, watcher.timeline, now
        )
    ]
    assert firing == [present]


def test_the_clock_switches_nothing_on_in_a_home_that_is_plainly_empty():
    def evening(number, hours):
        return to_milliseconds(datetime(2026, 1, 5, tzinfo=UTC) + timedelta(days=number, hours=hours))

    def due(number):
        return [
            each.habit.rule.thing for each in watcher.trials.due(evening(number, 18), evening(number, 20))
        ]

    watcher = Watcher(FLAT)
    watcher.observe(Event(evening(0, 0), "presence.hall", "on"))
    for number in range(16):
        watcher.observe(Event(evening(number, 5 + number % 7), "light.lounge", "off"))
        watcher.observe(Event(evening(number, 19), "light.lounge", "on"))
    watcher.observe(Event(evening(16, 9), "light.lounge", "off"))
    assert due(16) == ["light.lounge"]
    watcher.observe(Event(evening(16, 17), "presence.hall", "off"))
    assert due(16) == []
