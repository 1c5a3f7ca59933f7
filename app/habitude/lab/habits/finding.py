"""How soon planted habits are proven, and how many are proposed where there are none."""

from collections.abc import Iterable, Iterator

from habitude.lab.habits.life import Life
from habitude.lab.habits.plants import FLAT, Plant
from habitude_client.habits.borrowing import rules_for
from habitude_client.habits.lending import templates_of
from habitude_client.habits.record import Standing
from habitude_client.habits.rule import Rule
from habitude_client.habits.watcher import Watcher
from habitude_client.home.events import DAY, Event
from habitude_protos.habit_templates import Template


def proofs(watcher: Watcher, events: list[Event]) -> Iterator[tuple[float, Rule]]:
    """Each rule that is ever proven, with the days that had passed until it first was."""
    known = set[str]()
    for event in events:
        watcher.observe(event)
        if FLAT.by_id[event.thing].controllable:
            for key, habit in watcher.trials.habits.items():
                if key not in known and habit.record.standing(event.at) is Standing.PROVEN:
                    known.add(key)
                    yield (event.at - events[0].at) / DAY, habit.rule


def days_to_prove(life: Life, days: int, templates: Iterable[Template] = ()) -> dict[Plant, float]:
    """Only for the plants that were proven in time."""
    borrowed = {rule.key: rule for template in templates for rule in rules_for(FLAT, template)}
    found: dict[Plant, float] = {}
    for day, rule in proofs(Watcher(FLAT, borrowed.values()), life.days(days).events()):
        for plant in life.plants:
            if plant.is_stated_by(rule):
                found.setdefault(plant, day)
    return found


def taught_by(life: Life, days: int) -> tuple[Template, ...]:
    watcher = Watcher(FLAT)
    for event in life.days(days).events():
        watcher.observe(event)
    return templates_of(watcher)
