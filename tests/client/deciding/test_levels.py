import random
from datetime import timedelta
from types import SimpleNamespace

import pytest

from habitude.lab.habits.random_walk import TRUE_VALUES, error_after, values_after
from habitude_client.acting.modes import Mode, change_manners
from habitude_client.deciding.levels import Levels
from habitude_client.habits.watching import watching
from habitude_client.home.events import Cause, Event, to_datetime, to_milliseconds
from tests.homes import MONDAY

LAMP = "light.desk"


def at(day, hour):
    """By the flat's clock, in March."""
    return to_milliseconds(MONDAY + timedelta(days=day, hours=hour - 1))


def use(levels, day, hour, *stints, aspect="brightness", cause=Cause.PERSON, person=None):
    """Each stint is a level and its minutes. Whoever made the first, a person makes the others."""
    now = at(day, hour)
    levels.observe(Event(now, LAMP, "on", cause, person))
    for level, minutes in stints:
        levels.observe(Event(now, f"{LAMP}#{aspect}", str(level), cause, person))
        now, cause = now + round(60_000 * minutes), Cause.PERSON
    levels.observe(Event(now, LAMP, "off", cause, person))


@pytest.fixture
def levels(flat):
    return Levels(flat)


def test_the_paper_s_random_walk_settles_on_a_straight_line():
    runs = [values_after(100, seed) for seed in range(100)]
    assert [sum(each) / len(runs) for each in zip(*runs, strict=True)] == pytest.approx(TRUE_VALUES, abs=0.05)
    assert error_after(0) > error_after(10) > 0.06 > error_after(100)


@pytest.mark.parametrize(
    ("aspect", "early", "late"),
    [
        ("brightness", "100", "20"),
        ("colour_temperature", "5000", "2200"),
        ("set_point", "21.5", "18"),
        ("volume", "40", "12"),
        ("channel", "News", "Films"),
    ],
)
def test_a_level_is_learned_for_each_time_of_day(levels, aspect, early, late):
    for day in range(3):
        use(levels, day, 7, (early, 40), aspect=aspect)
        use(levels, day, 21, (late, 40), aspect=aspect)
    assert [levels.choose(LAMP, "on", at(4, hour))[aspect] for hour in (7, 21, 23)] == [early, late, late]
    assert levels.choose(LAMP, "off", at(4, 7)) == {}


def test_two_people_each_get_their_own(levels):
    for day in range(0, 6, 2):
        use(levels, day, 20, (90, 50), person="First")
        use(levels, day + 1, 20, (15, 50), person="Second")
    chosen = [levels.choose(LAMP, "on", at(7, 20), person)["brightness"] for person in ("First", "Second")]
    assert chosen == ["90", "15"]


def test_the_level_that_is_left_alone_beats_one_that_is_set_more_often(levels):
    for day in range(5):
        use(levels, day, 20, (100, 6), (30, 40), (100, 6), (60, 0.1))
    assert levels.choose(LAMP, "on", at(6, 20)) == {"brightness": "30"}


def test_what_an_automation_sets_is_not_learned(levels):
    use(levels, 0, 20, (100, 120), cause=Cause.AUTOMATION)
    assert levels.preferences() == []


def test_a_new_taste_takes_over_within_a_few_corrections(levels):
    for day in range(30):
        use(levels, day, 20, (80, 55))
    chosen = []
    for day in range(30, 36):
        chosen.append(levels.choose(LAMP, "on", at(day, 20))["brightness"])
        use(levels, day, 20, (chosen[-1], 0.2), (25, 55), cause=Cause.HABITUDE)
    assert chosen[0] == "80"
    assert chosen[3:] == ["25"] * 3


def test_it_explores_only_among_the_levels_that_were_used(levels):
    for day, level in enumerate((30, 70, 50, 50)):
        use(levels, day, 20, (100, 0.05), (level, 12))
    times = [at(5, 20) + random.Random(seed).randrange(3_600_000) for seed in range(500)]
    tried = [levels.choose(LAMP, "on", time, explore=True)["brightness"] for time in times]
    assert set(tried) == {"30", "50", "70"}
    assert tried.count("50") > 440


def test_a_guests_taste_reaches_neither_a_suggestion_nor_a_habit(node, state):
    journalling = SimpleNamespace(observe=state.journal.append)
    use(journalling, 0, 20, (30, 20))
    change_manners(state, at(1, 0), Mode.GUESTS)
    for day in range(1, 8):
        use(journalling, day, 20, (90, 55))
    change_manners(state, at(8, 0), Mode.HOME)
    [suggestion] = node.suggest(to_datetime(at(8, 20)), kind="light", room="study")
    assert suggestion.levels == {"brightness": "30"}
    assert watching(state).complete().levels.choose(LAMP, "on", at(8, 20)) == suggestion.levels


def test_a_new_channel_is_learned_however_many_came_before(levels):
    for day in range(60):
        use(levels, day, 20, (f"Channel {min(day, 50)}", 55), aspect="channel")
    assert levels.choose(LAMP, "on", at(60, 20)) == {"channel": "Channel 50"}
