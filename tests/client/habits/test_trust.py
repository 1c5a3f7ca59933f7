import shutil

import pytest

from habitude_client.acting.commands import Command
from habitude_client.acting.judging import Declined, judge
from habitude_client.acting.modes import Mode, change_manners
from habitude_client.acting.questions import Question, answer
from habitude_client.acting.requests import undo
from habitude_client.habits import book
from habitude_client.habits.anticipating import Proposing
from habitude_client.habits.choices import Choice
from habitude_client.home.events import Cause, to_datetime
from habitude_client.state.folder import State
from habitude_client.state.pausing import Activity, pause
from tests.client.habits.evenings import LIGHT, LOCK, MOTION, Evenings

ENOUGH = 12


@pytest.fixture
def life(state):
    return Evenings(state)


@pytest.fixture
def id(life):
    """Of the proven habit."""
    [habit] = life.keep(ENOUGH).proven()
    return habit.id


def allow(life, id, choice=Choice.ACT):
    book.decide(life.state, life.watcher, id, choice)


def verdicts(life):
    proposals = Proposing(life.state).proposals(life.watcher, life.now)
    return [judge(life.state, each, life.now) for each in proposals]


def let_it_act(life):
    life.enter()
    [command] = verdicts(life)
    assert isinstance(command, Command)
    life.note(LIGHT, "on", after=0.3, cause=Cause.HABITUDE)
    return command


def test_a_habit_is_proven_only_by_what_happens_after_it_was_found(life):
    life.keep(6).enter()
    [guess] = life.habits(everything=True)
    assert (guess.standing, guess.right) == ("shadow", 0)
    assert guess.note == "It does nothing until it has been right 4 more times."
    life.leave()
    [habit] = life.keep(8).proven()
    assert (habit.id, habit.right, habit.wrong) == (guess.id, 8, 1)
    assert habit.sentence == f"When {MOTION} detects motion, turn on {LIGHT}."


def test_anticipating_names_the_change_until_it_is_made_or_stale(life, id, node):
    assert node.anticipate(to_datetime(life.now)) == []
    life.enter()
    [coming] = node.anticipate(to_datetime(life.now))
    assert (coming.thing, coming.value, coming.reason) == (LIGHT, "on", life.habit(id).sentence)
    assert node.anticipate(to_datetime(life.now + 90_000)) == []
    life.note(LIGHT, "on", after=5)
    assert node.anticipate(to_datetime(life.now)) == []


def test_it_comes_with_the_level_that_is_liked(life, node):
    life.note(f"{LIGHT}#brightness", "30")
    life.keep(ENOUGH).enter()
    [coming] = node.anticipate(to_datetime(life.now))
    [proposal] = Proposing(life.state).proposals(life.watcher, life.now)
    assert coming.levels == proposal.levels == {"brightness": "30"}


def test_it_is_retired_when_its_record_decays_and_can_prove_itself_again(life, id):
    allow(life, id)
    life.skip(4)
    assert life.habit(id).standing == "retired"
    life.enter()
    assert verdicts(life) == []
    life.leave()
    assert life.keep(8).habit(id).standing == "proven"


@pytest.mark.parametrize(("choice", "verdict"), [("watch", Declined), ("ask", Question), ("act", Command)])
def test_consent_decides_what_becomes_of_a_firing(life, id, choice, verdict):
    allow(life, id, Choice(choice))
    life.enter()
    assert list(map(type, verdicts(life))) == [verdict]


def test_consent_does_not_make_up_for_proof(life):
    [guess] = life.keep(7).habits(everything=True)
    allow(life, guess.id)
    life.enter()
    assert verdicts(life) == []


def test_a_firing_is_proposed_once_and_never_late(life, id):
    life.enter()
    proposing = Proposing(life.state)
    assert [len(proposing.proposals(life.watcher, life.now + late)) for late in (0, 1000)] == [1, 0]
    assert Proposing(life.state).proposals(life.watcher, life.now + 10_000) == []


def test_a_sensor_that_comes_back_sets_nothing_off(life, id):
    life.note(MOTION, "unavailable", after=600)
    life.note(MOTION, "on", after=600)
    assert verdicts(life) == []


def test_a_habit_that_acts_keeps_its_standing_though_nobody_does_it_by_hand_any_more(life, id):
    allow(life, id)
    for _ in range(3 * 70):
        let_it_act(life)
        life.leave()
    assert [(each.id, each.wrong) for each in life.proven()] == [(id, 0)]


@pytest.mark.parametrize("by_button", [False, True])
def test_an_override_holds_and_counts_against_the_habit(life, id, by_button):
    allow(life, id)
    command = let_it_act(life)
    if by_button:
        undo(life.state, command.serial, life.now + 4000)
    life.note(LIGHT, "off", after=5, cause=Cause.PERSON)
    assert life.habit(id).wrong == 1
    life.note(MOTION, "off", after=30)
    life.note(MOTION, "on", after=1200)
    assert list(map(type, verdicts(life))) == [Declined]


def test_three_overrides_end_it_however_long_it_was_right(life, id):
    allow(life, id)
    life.keep(40)
    for _ in range(3):
        let_it_act(life)
        life.note(LIGHT, "off", after=5)
        life.leave()
    assert life.habit(id).standing == "retired"


@pytest.mark.parametrize(("yes", "outcome"), [(True, "accepted"), (False, "overruled")])
def test_an_answer_goes_into_the_record_even_if_it_is_slow(life, id, yes, outcome):
    allow(life, id, Choice.ASK)
    life.enter()
    [question] = verdicts(life)
    if answer(life.state, question.serial, yes, life.now + 300_000):
        life.note(LIGHT, "on", after=301, cause=Cause.HABITUDE)
    life.leave()
    assert life.habit(id).fired[-1].outcome == outcome


def test_one_that_an_automation_reverses_is_suspended(life, id):
    allow(life, id)
    let_it_act(life)
    life.note(LIGHT, "off", after=1, cause=Cause.AUTOMATION)
    life.leave()
    life.enter()
    assert (life.habit(id).standing, verdicts(life)) == ("suspended", [])


def test_what_an_automation_does_is_not_proposed(life):
    assert life.keep(ENOUGH, cause=Cause.AUTOMATION).habits(everything=True) == ()
    assert "automations" in book.book(life.state, life.watcher).missing


def test_a_habit_steps_back_when_an_automation_takes_its_work_over(life, id):
    assert life.keep(2, cause=Cause.AUTOMATION).habit(id).standing == "automated"
    assert life.habits() == ()


def test_an_automation_that_people_keep_undoing_is_pointed_out(life):
    for number in range(6):
        life.enter()
        life.note(LIGHT, "on", cause=Cause.AUTOMATION, person="Night light")
        life.note(LIGHT, "off", after=10 if number % 2 else 900)
        life.leave()
    [undone] = book.book(life.state, life.watcher).unwelcome
    assert (undone.automation, undone.thing, undone.runs, undone.undone) == ("Night light", LIGHT, 6, 3)


@pytest.mark.parametrize("unusual", ["guests", "away", "frozen"])
def test_unusual_times_neither_harm_a_habit_nor_make_one(life, id, unusual):
    before = life.habit(id)
    if unusual == "frozen":
        pause(life.state, life.now + 1, only=Activity.LEARNING)
    else:
        change_manners(life.state, life.now + 1, Mode(unusual))
    life.keep(ENOUGH, "fan.study")
    assert life.habits(everything=True) == (before,)


def test_a_guarded_thing_can_at_most_be_asked_about(life, node):
    [habit] = life.keep(ENOUGH, LOCK, ("unlocked", "locked")).proven()
    with pytest.raises(book.HabitudeError, match="at most ask"):
        allow(life, habit.id)
    allow(life, habit.id, Choice.ASK)
    life.enter()
    assert node.anticipate(to_datetime(life.now)) == []
    assert list(map(type, verdicts(life))) == [Question]


def test_going_through_history_again_gives_what_life_gave(life, id, tmp_path):
    allow(life, id, Choice.ASK)
    life.enter()
    [question] = verdicts(life)
    answer(life.state, question.serial, False, life.now + 9000)
    life.leave()
    allow(life, id)
    life.keep(4)
    undo(life.state, let_it_act(life).serial, life.now + 4000)
    life.note(LIGHT, "off", after=5, cause=Cause.PERSON)
    life.leave()
    lived = life.habits(everything=True)
    copy = shutil.copytree(life.state.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("*.snapshot"))
    with State.open(copy) as life.state:
        assert life.habits(everything=True) == lived


def test_the_cat_does_not_set_it_off_at_night(life, id):
    allow(life, id)
    life.note(MOTION, "on", after=6 * 3600)
    assert [each.why for each in verdicts(life)] == ["These are quiet hours."]
