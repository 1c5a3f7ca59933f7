"""A routine's file, read against the home that it is for."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import PurePath
from typing import Any

from habitude_base.errors import quoted, unknown
from habitude_client.home.aspects import Aspect
from habitude_client.home.model import Home, Thing
from habitude_client.home.typed import folded
from habitude_client.home.values import LONGEST_VALUE
from habitude_client.routines.outline import fields, read_outline, rows
from habitude_client.routines.quantities import read_hours, read_number, read_seconds, read_share, read_yes
from habitude_client.routines.source import DEEPEST, Items, Piece, Place, Source, Table, Text, as_text
from habitude_client.routines.tasks import Effect, Form, Group, Operator, Part, Routine, Signs, Task
from habitude_client.routines.variables import Range, Sign, read_sign, read_value

MOST_PARTS = 200
MOST_SENSORS = 64
MOST_EFFECTS = 200
MOST_SIGNS = 32
_LONGEST_NAME = 80


def _read_form(piece: Piece) -> Form:
    typed = as_text(piece, "tables or unfolded")
    if typed.text.lower() not in Form:
        raise typed.place.mistake(unknown("form", typed.text, Form))
    return Form(typed.text.lower())


_SETTINGS: dict[str, Callable[[Piece], Any]] = {
    "between": read_hours,
    "form": _read_form,
    "step": partial(read_seconds, most=60),
    "every": read_seconds,
    "breaks": read_seconds,
    "noise": partial(read_share, least=0.001, most=0.4),
    "burst": partial(read_number, least=1, most=100),
    "sure": partial(read_share, least=0.6, most=0.999),
}
_ROUTINE_KEYS = (
    *("routine", "things", "sensors", "otherwise", "if_left", "pddl", "predicates"),
    *Operator,
    *_SETTINGS,
)
_PART_KEYS = ("task", "takes", "sensors", "effects", "weight", "optional", *Operator)
_LEVELS = {
    Aspect.BRIGHTNESS: (1, 100, "%"),
    Aspect.COLOUR_TEMPERATURE: (1000, 10_000, "k"),
    Aspect.SET_POINT: (-50, 250, "°[cf]?"),
    Aspect.VOLUME: (0, 100, "%"),
}


def read_routine(source: Source, home: Home) -> Routine:
    outline = read_outline(source)
    given = fields(outline, _ROUTINE_KEYS, "routine: Film night")
    name = _name(given.get("routine", Text(outline.place, PurePath(source.name).stem)))
    reader = _Reader(home, given.get("things"))
    root = reader.group(name, outline.place, given, reader.signs(given.get("sensors")), depth=0)
    left = given.get("if_left")
    return Routine(
        name,
        root,
        frozendict(reader.names),
        reader.signs(given.get("otherwise")),
        Task("Left halfway", left.place, reader.effects(left)) if left else None,
        as_text(given["pddl"], "the name of a file") if "pddl" in given else None,
        frozendict(
            (key.text.lower(), as_text(value, "a value, such as closed"))
            for key, value in rows(given.get("predicates"), "isdown: closed")
        ),
        **{key: read(given[key]) for key, read in _SETTINGS.items() if key in given},
    )


def find_thing(typed: Text, names: Mapping[str, Thing], home: Home) -> Thing:
    """By its short name, or by any name that the home knows it by."""
    if thing := names.get(folded(typed.text)) or home.find(typed.text):
        return thing
    raise typed.place.mistake(home.why_not_found(typed.text, names))


def _name(piece: Piece) -> str:
    name = " ".join(as_text(piece, "a name").text.split())
    if len(name) > _LONGEST_NAME:
        raise piece.place.mistake(f"a name can have {_LONGEST_NAME} characters, not {len(name):,}")
    return name


class _Reader:
    def __init__(self, home: Home, names: Piece | None) -> None:
        self._home = home
        self._parts = 0
        self._named: dict[Thing, set[Sign]] = {}
        self.names = {
            folded(name.text): find_thing(as_text(id, "a thing's id"), {}, home)
            for name, id in rows(names, "screen: cover.screen")
        }

    def group(self, name: str, place: Place, given: dict[str, Piece], signs: Signs, depth: int) -> Group:
        operators = [operator for operator in Operator if operator in given]
        if len(operators) != 1:
            raise place.mistake(f"{quoted(name)} needs exactly one of {', '.join(Operator)}")
        [operator] = operators
        listed = given[operator]
        if not isinstance(listed, Items) or not listed.items:
            raise listed.place.mistake(f"under {operator}, begin each task with `- task: Its name`")
        for key in ("takes", "effects"):
            if key in given:
                raise given[key].place.mistake(f"{key} belongs to a single task, not to a group of them")
        parts = tuple(self._part(each, operator, signs, depth + 1) for each in listed.items)
        return Group(name, place, operator, parts, **_odds(given))

    def _part(self, piece: Piece, within: Operator, inherited: Signs, depth: int) -> Part:
        self._parts += 1
        # Aliases can make a tree that is far larger and deeper than its file.
        if self._parts > MOST_PARTS or depth > DEEPEST:
            raise piece.place.mistake(f"a routine can have {MOST_PARTS} tasks and groups, {DEEPEST} deep")
        given = fields(piece, _PART_KEYS, "- task: Enter the room")
        if "weight" in given and within not in (Operator.CHOICE, Operator.ANY_ORDER):
            raise given["weight"].place.mistake("a weight counts only under choice or any_order")
        signs = inherited | self.signs(given.get("sensors"))
        if operator := next((each for each in Operator if each in given), None):
            name = _name(given["task"]) if "task" in given else operator.replace("_", " ")
            return self.group(name, piece.place, given, signs, depth)
        if "task" not in given:
            raise piece.place.mistake("this task has no name. Begin it with `- task: Its name`")
        seconds: dict[str, Any] = {"seconds": read_seconds(given["takes"])} if "takes" in given else {}
        effects = self.effects(given.get("effects"))
        return Task(_name(given["task"]), piece.place, effects, signs, **seconds, **_odds(given))

    def signs(self, piece: Piece | None) -> Signs:
        found = {}
        for thing, shown in self._by_thing(piece, "binary_sensor.sofa: on").items():
            listed = shown.items if isinstance(shown, Items) else (shown,)
            typed = [as_text(each, f"what {thing.id} shows, such as on") for each in listed]
            anything = any(each.text.lower() == "any" for each in typed)
            found[thing] = () if anything else tuple(dict.fromkeys(read_sign(thing, each) for each in typed))
            named = self._named.setdefault(thing, set())
            named.update(found[thing])
            if len({isinstance(sign, Range) for sign in named}) > 1:
                raise shown.place.mistake(f"{thing.id} is given both as a quantity and by a value")
            if len(self._named) > MOST_SENSORS or len(named) > MOST_SIGNS:
                raise shown.place.mistake(
                    f"a routine can follow {MOST_SENSORS} sensors of {MOST_SIGNS} values"
                )
        return frozendict(found)

    def effects(self, piece: Piece | None) -> tuple[Effect, ...]:
        return tuple(_effect(*each) for each in self._by_thing(piece, "light.desk: off").items())

    def _by_thing(self, piece: Piece | None, example: str) -> dict[Thing, Piece]:
        found: dict[Thing, Piece] = {}
        for key, value in rows(piece, example):
            if (thing := find_thing(key, self.names, self._home)) in found:
                raise key.place.mistake(f"{thing.id} is given twice")
            if len(found) == MOST_EFFECTS:
                raise key.place.mistake(f"a task can name {MOST_EFFECTS} things")
            found[thing] = value
        return found


def _odds(given: dict[str, Piece]) -> dict[str, Any]:
    return {
        "weight": read_number(given["weight"], 0.001, 1000, "%") if "weight" in given else 1,
        "optional": "optional" in given and read_yes(given["optional"]),
    }


def _effect(thing: Thing, wanted: Piece) -> Effect:
    if not thing.controllable:
        raise wanted.place.mistake(f"{thing.id} cannot be controlled. Does it belong under sensors?")
    given = (
        fields(wanted, ("value", *Aspect), "brightness: 20")
        if isinstance(wanted, Table)
        else {"value": wanted}
    )
    value = as_text(given.get("value", Text(wanted.place, "on")), f"a value for {thing.id}, such as on")
    levels = frozendict({aspect: _level(aspect, given[aspect]) for aspect in Aspect if aspect in given})
    return Effect(thing, read_value(thing, value), levels, wanted.place)


def _level(aspect: Aspect, piece: Piece) -> str:
    if aspect in _LEVELS:
        return f"{read_number(piece, *_LEVELS[aspect]):g}"
    return as_text(piece, f"the name of a {aspect}").text[:LONGEST_VALUE]
