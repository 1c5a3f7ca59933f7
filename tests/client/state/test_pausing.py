from datetime import timedelta

from habitude_client.home.events import to_milliseconds
from habitude_client.state.folder import State
from habitude_client.state.pausing import Activity, is_paused, pause, pauses, resume
from habitude_client.state.recent import recent_changes
from habitude_client.state.transfer import export_history
from tests.client.state.traces import imported
from tests.homes import ACTIONS_A_DAY, MONDAY, live, regular_days


def day(number):
    return to_milliseconds(MONDAY + timedelta(days=number))


def learned_from(state):
    return sum(event.cause == "unknown" and event.thing == "light.desk" for event in state.journal.events())


def test_a_week_of_guests_teaches_nothing(state, node):
    live(node, regular_days(5))
    pause(state, day(5), day(12))
    for n in range(60):
        node.observe("fan.study", "off" if n % 2 else "on", at=MONDAY + timedelta(days=5, hours=2 * n))
    offered = [(each.thing, each.value) for each in node.suggest(MONDAY + timedelta(days=12, hours=6))]
    assert offered[0] == ("light.kitchen", "on")
    assert ("fan.study", "on") in offered
    assert state.learner().record.uses.total() == 5 * ACTIONS_A_DAY


def test_a_freeze_lasts_until_it_is_ended_and_leaves_acting_alone(state, node):
    pause(state, day(2), only=Activity.LEARNING)
    assert is_paused(state, day(400), Activity.LEARNING)
    assert not is_paused(state, day(3))
    assert resume(state, day(4)) == []
    live(node, regular_days(6))
    assert learned_from(state) == 1 + 2 * 4


def test_what_was_frozen_is_exported_as_such_and_stays_so_in_any_node(state, node, flat, tmp_path):
    pause(state, day(1), day(2))
    live(node, regular_days(3))
    node.observe("fan.study", "on", at=MONDAY + timedelta(hours=31), cause="person", person="Ada")
    node.observe("fan.study", "off", at=MONDAY + timedelta(hours=32), cause="automation")
    events = list(state.journal.events())
    assert [each.cause for each in events if each.thing == "fan.study"] == ["unknown", "frozen", "automation"]
    assert recent_changes(state, ACTIONS_A_DAY + 1)[-1].cause == "frozen"
    with (tmp_path / "all.csv").open("wb") as file:
        export_history(state, file)
    with State.create(tmp_path / "other", flat) as other:
        for each, added in ((state, 0), (other, len(events))):
            assert imported(each, tmp_path / "all.csv").added == added
            assert list(each.journal.events()) == events
            assert each.learner().record.uses.total() == 2 * ACTIONS_A_DAY


def test_a_pause_ends_by_itself_and_pausing_again_moves_its_end(state):
    pause(state, day(1), day(2))
    assert [each.until for each in pause(state, day(1) + 1, day(3))] == [MONDAY + timedelta(days=3)] * 2
    assert pauses(state, day(3)) == []


def test_a_freeze_outlasts_a_pause_that_runs_out_or_is_ended(state):
    frozen = pause(state, day(1), only=Activity.LEARNING)
    pause(state, day(2), day(3))
    assert pauses(state, day(3)) == frozen
    pause(state, day(4))
    assert resume(state, day(5)) == frozen
    assert resume(state, day(6)) == []


def test_setting_the_clock_back_does_not_end_a_pause(state):
    pause(state, day(5))
    assert is_paused(state, day(1))
    assert resume(state, day(1)) == pauses(state, day(6)) == []
