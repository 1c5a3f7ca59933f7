"""A home's proven habits as nameless templates for its teacher."""

from collections.abc import Iterable

from habitude_client.acting.guard import is_guarded
from habitude_client.habits.borrowing import rules_for
from habitude_client.habits.habit import Habit
from habitude_client.habits.record import Outcome, Standing
from habitude_client.habits.rule import YES, After, At, Between, Condition, Days, Holds, Topic, Trigger
from habitude_client.habits.sentences import Wording
from habitude_client.habits.watcher import Watcher
from habitude_client.home.model import Home, Thing
from habitude_client.home.values import Direction, meaning
from habitude_client.state.folder import State
from habitude_client.state.unusual import unusual_times
from habitude_protos.habit_templates import MOST_TEMPLATES, Cue, CueTopic, Role, Template
from habitude_protos.vocabulary import SENSORS, Kind

_SUN_STEP = 600
"""Seconds. A finer time beside the sun could tell one home from another."""


def lendable(state: State) -> tuple[Template, ...]:
    """Found afresh without the private things, so that nothing in them depends on those things' events."""
    watcher = Watcher(state.home.only(lambda thing: not state.home.is_private(thing)))
    with state.journal.database.reading():
        watcher.trials.unusual = unusual_times(state.journal)
        for event in state.journal.events():
            watcher.observe(event)
    return templates_of(watcher)


def templates_of(watcher: Watcher) -> tuple[Template, ...]:
    habits = watcher.trials.habits.values()
    proven = [each for each in habits if each.record.standing(watcher.trials.now) is Standing.PROVEN]
    found = {template for each in proven if (template := _template(watcher.home, each))}
    return tuple(sorted(found, key=lambda each: (-each.right, each))[:MOST_TEMPLATES])


def in_words(templates: Iterable[Template]) -> tuple[str, ...]:
    """For the preview: each as the habit that it would be in a home that has just what it needs."""
    sentences = []
    for template in templates:
        home = _home_for(template)
        record = f"Right at least {template.right} times, {template.tenths_right} in 10."
        sentences += [f"{Wording(home).sentence(rule)} {record}" for rule in rules_for(home, template)[:1]]
    return tuple(sentences)


def _template(home: Home, habit: Habit) -> Template | None:
    rule, thing = habit.rule, home.by_id[habit.rule.thing]
    cues = [_cue(home, thing, part) for part in (rule.trigger, *rule.conditions)]
    if None in cues or rule.direction is Direction.SETTING or is_guarded(home, thing):
        return None
    trigger, *conditions = filter(None, cues)
    right = habit.record.count(Outcome.RIGHT, Outcome.ACCEPTED)
    return Template(
        Role(home.room_type(thing), thing.kind),
        rule.direction is Direction.ON,
        trigger,
        tuple(sorted(conditions)),
        1 << max(right.bit_length() - 1, 0),
        round(10 * habit.record.reliability),
    )


def _cue(home: Home, target: Thing, part: Trigger | Condition) -> Cue | None:
    """None for what tells of a household's hours, or means nothing in another home."""
    if isinstance(part, At | Between):
        return None
    if isinstance(part, Days):
        return Cue(CueTopic.WEEKEND, part.weekend)
    topic, name, threshold = part.subject
    cue = Cue(
        CueTopic.DARK,
        part.value == YES,
        seconds=part.seconds,
        negated=isinstance(part, Holds) and part.negated,
    )
    if topic is Topic.DARK:
        return (
            cue._replace(seconds=round(part.seconds / _SUN_STEP) * _SUN_STEP)
            if isinstance(part, After)
            else cue
        )
    if topic is Topic.EMPTY:
        return cue._replace(topic=CueTopic.EMPTY, role=Role(home.rooms[name]), here=name == target.room)
    if topic not in (Topic.THING, Topic.BELOW):
        return None
    thing, meant = home.by_id[name], meaning(part.value)
    cue = cue._replace(role=Role(home.room_type(thing), thing.kind), here=thing.room == target.room)
    if topic is Topic.BELOW:
        return cue._replace(topic=CueTopic.BELOW, threshold=int(threshold))
    if meant is None or meant.direction is Direction.SETTING:
        return None
    return cue._replace(topic=CueTopic.THING, holds=meant.direction is Direction.ON)


def _home_for(template: Template) -> Home:
    def room(role: Role, *, here: bool) -> str:
        elsewhere = not here and role.room_type is template.role.room_type
        return (
            f"{'another' if elsewhere else 'the'} {role.room_type.replace('other', 'room').replace('_', ' ')}"
        )

    def thing(role: Role, *, here: bool, article: str = "a") -> Thing:
        what, where = role.kind.replace("_", " ") + " sensor" * (role.kind in SENSORS), room(role, here=here)
        return Thing(f"{article} {what} in {where}", role.kind, where, controllable=article == "the")

    things = {
        thing(template.role, here=True, article="the"): template.role,
        thing(Role(kind=Kind.SUN), here=False): Role(),
    }
    for cue in (template.trigger, *template.conditions):
        role = cue.role._replace(kind=Kind.MOTION) if cue.topic is CueTopic.EMPTY else cue.role
        if cue.topic not in (CueTopic.DARK, CueTopic.WEEKEND):
            things[thing(role, here=cue.here)] = role
    rooms = frozendict({each.room or "": role.room_type for each, role in things.items()})
    return Home("Any home", "UTC", rooms, tuple(things))
