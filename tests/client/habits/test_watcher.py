import pickle

from habitude.lab.habits.plants import FLAT
from habitude_client.habits.watcher import Watcher
from habitude_client.home.events import DAY, HOUR, SECOND, Cause, Event

FIRST = 20_000


def test_values_that_never_come_again_are_let_go():
    watcher, sizes = Watcher(FLAT), []
    for day in range(FIRST, FIRST + 600, 2):
        watcher.observe(Event(day * DAY, "thermostat.lounge", str(day), Cause.PERSON))
        watcher.observe(Event((day + 1) * DAY, "tv.lounge", f"Film {day}", Cause.AUTOMATION))
        sizes.append(len(pickle.dumps(watcher)))
    assert sizes[-1] < 1.05 * sizes[50]


def test_an_automation_that_was_deleted_is_no_longer_pointed_out():
    watcher = Watcher(FLAT)
    for at in range(FIRST * DAY, (FIRST + 5) * DAY, DAY):
        watcher.observe(Event(at, "light.hall", "on", Cause.AUTOMATION, "Night light"))
        watcher.observe(Event(at + 9 * SECOND, "light.hall", "off", Cause.PERSON))
    assert [each.automation for each in watcher.undoing.unwelcome()] == ["Night light"]
    watcher.observe(Event(at + 58 * DAY + HOUR, "light.hall", "on", Cause.PERSON))
    assert watcher.undoing.unwelcome() == []
