import sqlite3
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from habitude import HabitudeError, Node
from habitude_client.acting import commands, consent, questions
from habitude_client.acting.modes import Mode, change_manners, manners
from habitude_client.acting.proposal import Proposal
from habitude_client.federation.forgetting import Forgotten, reset
from habitude_client.home.events import Event, to_milliseconds
from habitude_client.home.model import Thing
from habitude_client.home.values import Direction
from habitude_client.state import erasing
from habitude_client.state.folder import State
from habitude_client.state.ignoring import ignore
from habitude_client.state.membership import Membership, write_membership
from habitude_client.state.selection import select
from habitude_client.state.tokens import read_tokens, token_for
from habitude_client.state.transfer import export_history
from habitude_client.state.unusual import away_or_with_guests
from habitude_protos.vocabulary import Kind
from tests.client.state.traces import GUEST, NOW, SECRET, answers, bytes_of, forget_now, imported
from tests.homes import MONDAY, live, regular_days

PARTY = MONDAY + timedelta(days=3, hours=12)
WAYS = {
    "period": {"since": "2026-03-05", "until": "2026-03-05"},
    "room": {"room": "study"},
    "thing": {"thing": "fan.study"},
    "person": {"person": "quirinus"},
    "all at once": {"since": "2026-03-05 12:00", "room": "Study", "person": GUEST},
}


@pytest.fixture
def lived(state, node):
    """A week in which a guest set the fan to a value that nothing else has, at noon on Thursday."""
    days = regular_days(7)
    live(node, [row for row in days if row[2] < PARTY])
    at = to_milliseconds(PARTY)
    # Enough rows that SQLite splits and rebalances pages.
    state.journal.extend(
        [Event(at + n, "fan.study", SECRET if n % 50 else "off", person=GUEST) for n in range(300)]
        + [Event(at + 300, "fan.study#channel", SECRET, person=GUEST)]
    )
    node.reject("fan.study", SECRET, PARTY, person=GUEST)
    proposal = Proposal("fan.study", SECRET, "habit:1", "It is usual.", person=GUEST)
    commands.issue(state, proposal, at, asked=True)
    questions.ask(state, proposal, at)
    live(node, [row for row in days if row[2] > PARTY])
    state.learner()
    state.save()
    return state


@pytest.mark.parametrize("way", WAYS)
def test_what_is_forgotten_leaves_the_folder_s_bytes_and_no_import_brings_it_back(lived, tmp_path, way):
    with (tmp_path / "before.csv").open("wb") as file:
        export_history(lived, file)
    assert SECRET.encode() in bytes_of(lived.folder)
    erased = forget_now(lived, **WAYS[way]).events
    left = list(lived.journal.events())
    assert erased >= 301
    assert any(event.thing == "light.kitchen" for event in left)
    for _ in range(2):
        held = bytes_of(lived.folder).lower()
        assert SECRET.encode() not in held
        assert GUEST.lower().encode() not in held
        assert imported(lived, tmp_path / "before.csv").added == 0
        lived.save()
    assert list(lived.journal.events()) == left


def test_the_times_of_a_forgotten_period_leave_the_bytes_too(lived):
    inside = [event.at.to_bytes(6) for event in lived.journal.events() if event.person == GUEST][1:]
    assert all(at in bytes_of(lived.folder) for at in inside[::50])
    forget_now(lived, **WAYS["period"])
    held = bytes_of(lived.folder)
    assert not any(at in held for at in inside)


def test_a_node_that_forgot_answers_as_one_that_never_knew(lived, flat, tmp_path):
    forget_now(lived, person=GUEST)
    with Node.create(tmp_path / "other", flat) as other:
        live(other, regular_days(7))
        assert answers(Node(lived)) == answers(other)


def test_a_process_that_still_holds_the_old_model_neither_uses_nor_saves_it(lived, node):
    node.observe("light.desk", "on", at=NOW - timedelta(days=1))
    assert SECRET in [value for _, value, _ in answers(node)] + [
        lived.learner().tracker.candidates.values[-1]
    ]
    with State.open(lived.folder) as other:
        forget_now(other, thing="fan.study")
    lived.save()
    assert SECRET.encode() not in bytes_of(lived.folder)
    assert SECRET not in [value for _, value, _ in answers(node)]


def test_a_file_that_does_not_name_the_person_cannot_bring_their_actions_back(lived, tmp_path):
    forget_now(lived, person=GUEST)
    rows = f"fan.study,{SECRET},{PARTY.isoformat()}\nlight.desk,on,2026-02-01T10:00:00Z\n"
    (tmp_path / "hub.csv").write_text(f"entity_id,state,last_changed\n{rows}")
    result = imported(lived, tmp_path / "hub.csv")
    assert (result.added, result.forgotten) == (1, 1)


def test_a_hub_cannot_refill_what_was_forgotten_but_life_goes_on(lived):
    forget_now(lived, thing="fan.study")
    old, new = (Event(to_milliseconds(NOW) + later, "fan.study", "on") for later in (-5, 5))
    assert lived.journal.extend([old, new]) == [False, True]


def test_a_person_s_tracker_login_and_name_go_with_them(lived, flat, node):
    tracker = Thing("person.quirinus", Kind.PRESENCE, None, controllable=False)
    lived.change_home(replace(flat, things=(*flat.things, tracker)))
    node.observe(tracker.id, "home", at=PARTY)
    token_for(lived.folder, administrator=False, person=GUEST)
    lived.journal.set(marks={"quirinus": "person", "node-red": "machine"})
    change_manners(lived, 0, ask=GUEST)
    forget_now(lived, person=GUEST)
    assert tracker.id not in {event.thing for event in lived.journal.events()}
    assert read_tokens(lived.folder) == []
    assert (lived.journal.setting("marks"), manners(lived).ask) == ({"node-red": "machine"}, None)


@pytest.mark.parametrize("name", ["home", "on", "act", "Al"])
def test_a_person_whose_name_is_also_a_word_takes_nothing_else_along(lived, name):
    change_manners(lived, 0, Mode.HOME)
    consent.give_consent(lived, "habit:a", consent.Consent.ACT)
    commands.issue(lived, Proposal("light.hall", "on", "habit:a", "The hall is dark."), 0, asked=False)
    before = manners(lived), commands.commands(lived), lived.journal.setting("consent")
    assert forget_now(lived, person=name).events == 0
    assert (manners(lived), commands.commands(lived), lived.journal.setting("consent")) == before


def test_a_forgotten_period_does_not_tell_that_nobody_was_home(lived):
    def day(number):
        return to_milliseconds(MONDAY + timedelta(days=number, hours=-1))

    for at, mode in ((day(1), Mode.AWAY), (day(3) + 1, Mode.HOME), (day(3) + 2, Mode.GUESTS)):
        change_manners(lived, at, mode)
    forget_now(lived, **WAYS["period"])
    assert away_or_with_guests(lived.journal) == [(day(1), day(3)), (day(4), None)]
    assert not any(str(day(3) + later).encode() in bytes_of(lived.folder) for later in (1, 2))


def test_reasons_habits_and_consent_that_tell_of_a_thing_go_with_it(lived):
    proposal = Proposal("light.hall", "on", "habit:a", "After Desk lamp went to on, this came next.")
    commands.issue(lived, proposal, to_milliseconds(NOW), asked=False)
    lived.journal.set(habits={"a": {"things": ["light.desk", "light.hall"]}, "b": {"things": ["light.hall"]}})
    for source in ("habit:a", "habit:b"):
        consent.give_consent(lived, source, consent.Consent.ACT)
    forget_now(lived, thing="light.desk")
    assert b"Desk lamp went" not in bytes_of(lived.folder)
    assert list(lived.journal.setting("habits")) == ["b"]
    assert [consent.consent_of(lived, f"habit:{key}", Direction.ON) for key in "ab"] == ["watch", "act"]


def test_a_thing_that_is_ignored_or_gone_can_be_forgotten(lived, flat):
    ignore(lived, "light.desk")
    lived.change_home(flat.only(lambda thing: thing.id != "fan.study"))
    assert forget_now(lived, thing="light.desk").events == 15
    assert forget_now(lived, thing="fan.study").events == 302


def test_work_on_history_is_discarded_if_some_is_forgotten_meanwhile(lived):
    with erasing.unless_erased(lived) as check:
        check()
        forget_now(lived, room="Hall")
        with pytest.raises(HabitudeError, match="forgotten meanwhile"):
            check()


def test_every_table_can_be_forgotten_from(state):
    """A new table must have the columns by which its rows are found."""
    tables = erasing._tables(state.journal.database.connection)
    assert {name for name, columns in tables.items() if not {"at", "thing"} <= set(columns)} == {"pauses"}


@pytest.mark.parametrize(
    ("what", "complaint"),
    [
        ({}, "Name a period"),
        ({"person": " "}, "Name a period"),
        ({"since": "2026-03-05", "until": "2026-03-01"}, "start before it ends"),
        ({"since": "2031-01-01"}, "has not begun"),
        ({"since": "03/04/2026"}, "day or the month first"),
        ({"room": "Stdy"}, "nearest known is 'Study'"),
        ({"room": "Hall", "thing": "fan.study"}, "is not in"),
    ],
)
def test_what_is_unclear_is_not_forgotten(state, what, complaint):
    with pytest.raises(HabitudeError, match=complaint):
        select(state, NOW, **what)


def test_reset_keeps_the_place_and_nothing_of_its_residents(lived, flat, node):
    ignore(lived, "light.hall")
    consent.give_consent(lived, "habit:1", consent.Consent.ACT)
    token = token_for(lived.folder, administrator=True)
    (lived.folder / "hub.json").write_text("{}")
    reset(lived, to_milliseconds(datetime.now(UTC)))
    held = bytes_of(lived.folder)
    assert not any(word.encode() in held for word in (SECRET, GUEST, token.secret, "habit:1"))
    assert (lived.whole_home, lived.ignored.things, lived.learner().events) == (flat, {"light.hall"}, 0)
    assert (lived.folder / "hub.json").exists()
    assert token_for(lived.folder, administrator=True) != token
    live(node, regular_days(1))
    assert lived.learner().actions
    with sqlite3.connect(lived.folder / "journal.sqlite") as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    connection.close()


@pytest.fixture
def sharing(lived, monkeypatch):
    """The node shares a teacher of its first week. Gives what the server will answer, in turn."""
    write_membership(lived.folder, Membership("127.0.0.1:1", "", "member", "token"))
    lived.journal.set(shared={"span": lived.journal.span()})
    replies = []

    def withdraw(state):
        if isinstance(reply := replies.pop(0), Exception):
            raise reply
        state.journal.set(shared=None)
        return reply

    monkeypatch.setattr("habitude_client.federation.sharing.withdraw", withdraw)
    return replies


def test_a_teacher_stays_if_it_never_saw_what_is_forgotten(lived, node, sharing):
    node.observe("light.desk", "on", at=NOW - timedelta(days=1))
    assert forget_now(lived, since="2026-03-20") == Forgotten(1, False, None)


def test_a_withdrawal_that_fails_is_told_and_stays_due_even_through_a_reset(lived, sharing):
    sharing += [HabitudeError("The server is down."), HabitudeError("It is down still."), True]
    assert "The server is down." in forget_now(lived, room="Hall").message
    assert reset(lived, to_milliseconds(NOW)).withdrawal_failure == "It is down still."
    assert forget_now(lived, room="Hall") == Forgotten(0, True, None)
    assert not lived.journal.setting("withdrawal_due")
