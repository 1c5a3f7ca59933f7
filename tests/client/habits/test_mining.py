import random

from habitude_client.habits.goal import Goal
from habitude_client.habits.mining import mine
from habitude_client.habits.rule import After
from habitude_client.habits.survey import Survey
from habitude_client.habits.watcher import Watcher
from habitude_client.home.events import DAY, HOUR, MINUTE, SECOND, Event
from habitude_client.home.model import Home, Thing
from habitude_protos.vocabulary import Kind, RoomType

START, DAYS, ROOMS = 20_000 * DAY, 6, [f"room{number}" for number in range(40)]
HOME = Home(
    "Large",
    "UTC",
    frozendict.fromkeys(["hall", "porch", *ROOMS], RoomType.OTHER),
    (
        Thing("light", Kind.LIGHT, "hall", controllable=True),
        Thing("door", Kind.FRONT_DOOR, "porch", controllable=False),
        *(Thing(room, Kind.MOTION, room, controllable=False) for room in ROOMS),
    ),
)


def goal_of(value):
    """The light follows the door and is on for 100 to 170 seconds, among 40 sensors that mean nothing."""
    chance = random.Random(0)
    events = [Event(START, thing.id, "off") for thing in HOME.things]
    for hour in range(1, DAYS * 24, 3):
        at = START + hour * HOUR + chance.randrange(2 * HOUR)
        events += [Event(at, "door", "on"), Event(at + 9 * SECOND, "door", "off")]
        on = at + chance.randrange(5 * SECOND, 8 * SECOND)
        events += [Event(on, "light", "on"), Event(on + chance.randrange(100, 170) * SECOND, "light", "off")]
    for room in ROOMS:
        for at in range(START + MINUTE, START + DAYS * DAY, 20 * MINUTE):
            at += chance.randrange(19 * MINUTE)
            events += [Event(at, room, "on"), Event(at + 30 * SECOND, room, "off")]
    watcher = Watcher(HOME)
    watcher.hurried = True
    for event in sorted(events):
        watcher.observe(event)
    survey = Survey(HOME, watcher.timeline, START + (DAYS + 1) * DAY, [])
    return Goal(survey, "light", value, watcher.presses["light", value].times, START)


def causes(goal):
    return [rule.trigger.subject.name for rule in mine(goal) if isinstance(rule.trigger, After)]


def test_a_cause_in_another_room_is_found_among_many_busy_sensors():
    assert causes(goal_of("on")) == ["door"]


def test_a_far_sensor_is_no_cause_of_what_would_soon_happen_anyway():
    goal = goal_of("off")
    assert goal.luck > 0.9
    assert set(causes(goal)) == {"light"}
