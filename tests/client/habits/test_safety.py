"""Whatever happens, is borrowed or is allowed, nothing guarded is operated unasked and nothing oscillates."""

import tempfile
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from habitude_base.errors import HabitudeError
from habitude_client.acting.commands import Command, commands
from habitude_client.acting.consent import Consent, give_consent
from habitude_client.acting.judging import judge
from habitude_client.acting.modes import HABIT, Mode, change_manners
from habitude_client.assistant.exporting import export
from habitude_client.habits.anticipating import Proposing, anticipate
from habitude_client.habits.borrowing import to_borrow
from habitude_client.habits.habit import Habit
from habitude_client.habits.record import Entry, Outcome
from habitude_client.habits.rule import NO, YES, After, Rule, Subject, Topic
from habitude_client.habits.watching import watching
from habitude_client.home.events import DAY, HOUR, SECOND, Cause, Event, to_datetime, to_milliseconds
from habitude_client.home.model import Home, Thing
from habitude_client.home.values import usual_values
from habitude_client.state.editing import edit_thing
from habitude_client.state.folder import State
from habitude_protos.habit_templates import Cue, CueTopic, Role, Template
from habitude_protos.vocabulary import Kind, RoomType
from tests.homes import MONDAY

OPERABLE = {
    each.id: each
    for each in (
        Thing("lamp", Kind.LIGHT, "Hall", controllable=True),
        Thing("fan", Kind.FAN, "Hall", controllable=True),
        *(Thing(kind, kind, "Hall", controllable=True) for kind in (Kind.LOCK, Kind.STOVE, Kind.PLUG)),
        Thing("guessed", Kind.LIGHT, "Hall", controllable=True, guessed=True),
        Thing("group", Kind.LIGHT, "Hall", controllable=True, members=("lamp", "plug")),
        Thing("scene", Kind.SCENE, "Hall", controllable=True),
    )
}
SENSORS = Thing("motion", Kind.MOTION, "Hall", False), Thing("lux", Kind.ILLUMINANCE, "Hall", False)
HOME = Home("Hall", "UTC", frozendict(Hall=RoomType.HALLWAY), (*OPERABLE.values(), *SENSORS))
MOTION, DIM = Subject(Topic.THING, "motion"), Subject(Topic.BELOW, "lux", 30)


def value(id, on):
    return usual_values(HOME.by_id[id].kind)[not on]


def rules(ids):
    ids = st.sampled_from(ids)
    facts = st.sampled_from([(MOTION, "on"), (MOTION, "off"), (DIM, YES), (DIM, NO)])
    facts |= st.builds(lambda id, on: (Subject(Topic.THING, id), value(id, on)), ids, st.booleans())
    return st.builds(
        lambda fact, seconds, id, on: Rule(After(*fact, seconds), (), id, value(id, on)),
        facts,
        st.sampled_from([0, 0, 90]),
        ids,
        st.booleans(),
    )


class World:
    """Its lamp raises its light sensor. Every habit that it meets has a perfect record and full consent."""

    def __init__(self, state, rules):
        self.state, self.rules, self.proposing = state, rules, Proposing(state)
        self.now, self.seen = to_milliseconds(MONDAY) + 10 * HOUR, Counter()
        self.harmless, self.allowed = {"lamp", "fan"}, set()
        for id in HOME.by_id:
            state.journal.append(Event(self.now - HOUR, id, "5" if id == "lux" else value(id, on=False)))
        self.watcher()

    def happen(self, id, text, cause=Cause.UNKNOWN):
        self.now += 200
        self.state.journal.append(Event(self.now, id, text, cause))
        self.consult()
        if id == "lamp" and text in ("on", "off"):
            self.happen("lux", "200" if text == "on" else "5")

    def wait(self, seconds):
        for _ in range(seconds // 5):
            self.now += 5 * SECOND
            self.consult()

    def rename(self, id, kind):
        edit_thing(self.state, id, kind=kind)
        self.harmless = self.harmless - {id, "group"} | ({id} if kind is Kind.LIGHT else set())
        self.harmless |= {"group"} if {"lamp", "plug"} <= self.harmless else set()

    def borrow(self, template):
        self.state.journal.set(**to_borrow(self.state, [template], replacing=False))

    def behave(self, mode, questions):
        change_manners(self.state, self.now, mode, questions_a_day=questions)

    def hand_over(self):
        for key, habit in self.watcher().trials.habits.items():
            with suppress(HabitudeError):
                if habit.rule.thing not in self.harmless:
                    raise AssertionError(export(self.state, self.watcher(), key))

    def watcher(self):
        watcher = watching(self.state).complete()
        for rule in self.rules:
            if rule.key not in watcher.trials.habits:
                watcher.trials.add(Habit(rule, 0))
        for key, habit in watcher.trials.habits.items():
            for back in range(8 * (habit.record.trust < 8), 0, -1):
                habit.record.add(Entry(self.now - back * DAY, Outcome.RIGHT))
            if key not in self.allowed:
                # Past the check that the page and the command line make.
                give_consent(self.state, HABIT + key, Consent.ACT)
                self.allowed.add(key)
        return watcher

    def consult(self):
        proposals = self.proposing.proposals(self.watcher(), self.now)
        assert len({each.thing for each in proposals}) == len(proposals)
        if proposals:
            assert {each.thing for each in anticipate(self.state, to_datetime(self.now))} <= self.harmless
        for verdict in [judge(self.state, each, self.now) for each in proposals]:
            self.seen[type(verdict).__name__] += 1
            if isinstance(verdict, Command):
                assert verdict.proposal.thing in self.harmless
                self.happen(verdict.proposal.thing, verdict.proposal.value, Cause.HABITUDE)


def step(method, *arguments):
    return st.tuples(st.just(method), *arguments)


IDS = st.sampled_from(list(OPERABLE))
TEMPLATES = st.builds(
    lambda kind, on: Template(Role(RoomType.HALLWAY, kind), on, _MOVING, (), 1 << 20, 10),
    st.sampled_from([Kind.LIGHT, Kind.STOVE, Kind.PLUG, Kind.SCENE]),
    st.booleans(),
)
_MOVING = Cue(CueTopic.THING, holds=True, role=Role(RoomType.HALLWAY, Kind.MOTION), here=True)
STEPS = st.one_of(
    step(World.happen, st.just("motion"), st.sampled_from(["on", "off", "unavailable"])),
    step(World.happen, IDS, st.sampled_from(["on", "off", "locked", "unknown"]), st.sampled_from(Cause)),
    step(World.wait, st.sampled_from([5, 100])),
    step(
        World.rename, st.sampled_from(["lamp", "plug", "guessed"]), st.sampled_from([Kind.LIGHT, Kind.VALVE])
    ),
    step(World.borrow, TEMPLATES),
    step(World.behave, st.sampled_from(Mode), st.integers(0, 9)),
    step(World.hand_over),
)


def lived(rules, script):
    with tempfile.TemporaryDirectory() as folder, State.create(Path(folder), HOME) as state:
        script(world := World(state, rules))
        return world.seen, commands(state)[::-1]


def test_no_events_teachers_or_settings_operate_a_guarded_thing_unasked():
    seen = Counter()
    following = [
        Rule(After(MOTION, "on" if on else "off"), (), id, value(id, on))
        for id in OPERABLE
        for on in (True, False)
    ]

    @settings(max_examples=30)
    @given(st.lists(rules(list(OPERABLE)), max_size=6), st.lists(STEPS, min_size=3, max_size=8))
    def check(rules, steps):
        def script(world):
            for method, *arguments in steps:
                method(world, *arguments)
                for each in ("on", "off"):
                    world.now += 65 * SECOND
                    world.happen("motion", each)

        seen.update(lived([*following, *rules], script)[0])

    check()
    assert min(seen["Command"], seen["Question"]) > 20


def test_however_habits_set_each_other_off_they_come_to_rest():
    seen = Counter()

    @settings(max_examples=15)
    @given(st.lists(rules(["lamp", "fan"]), min_size=6, max_size=14))
    def check(rules):
        def script(world):
            world.happen("motion", "on")
            world.wait(400)

        loop = [Rule(After(DIM, YES), (), "lamp", "on"), Rule(After(DIM, NO, 90), (), "lamp", "off")]
        start = Rule(After(MOTION, "on"), (), "lamp", "on")
        _, made = lived([start, *loop, *rules], script)
        for id in ("lamp", "fan"):
            times = [each.at for each in made if each.proposal.thing == id]
            assert all(later - earlier >= 60 * SECOND for earlier, later in pairwise(times))
            # Motion can set off a habit at once, and another after its delay.
            assert len(times) <= 4
            seen[len(times)] += 1

    check()
    assert seen[2]
