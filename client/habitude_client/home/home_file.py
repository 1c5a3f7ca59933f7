"""home.toml: read one as a person typed it, and write one that they can edit."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

lazy import tomlkit
lazy import tzlocal

from habitude_base.errors import HabitudeError, quoted, unknown
from habitude_base.files import MIB
from habitude_client.home.inference import (
    infer_controllable,
    infer_kind,
    infer_room,
    infer_room_type,
    is_guess,
    kind_called,
    name_from,
    room_type_called,
)
from habitude_client.home.model import MOST_THINGS, Home, Thing, time_zone
from habitude_client.home.typed import YES_OR_NO, folded, line_at, read_typed
from habitude_protos.vocabulary import Kind, RoomType

LARGEST_FILE = 16 * MIB

_HOME_KEYS = ("name", "timezone", "rooms", "things")
_THING_KEYS = ("id", "name", "kind", "room", "controllable")
_ADVICE = (
    (r"[“”„‘’]", 'Use straight quotes: "'),
    (r"\xa0", "It has a space that does not break, as text from a web page does. Type its spaces again"),
    (r"^Invalid value", "Text goes in quotes, and true and false are in lower case"),
    (r"^Expected '='", 'Write key = "value", with quotes around a key that has spaces or accents'),
    (r"^Cannot (overwrite|declare)", "It is given twice. Each thing begins with a line [[things]]"),
)
"""By what tomllib's message, or the line under it, has."""


class _Mistake(HabitudeError):
    """A mistake, with what its line can be found by: tomllib keeps no positions."""

    def __init__(self, message: str, near: str) -> None:
        super().__init__(message)
        self.near = near
        self.thing: int | None = None
        """In which of the things it is, from 0."""

    def line_in(self, text: str) -> int | None:
        starts = [each.start() for each in re.finditer(r"(?mi)^[ \t]*\[\[\s*things\s*]]", text)]
        start = starts[self.thing] if self.thing is not None and self.thing < len(starts) else 0
        found = re.compile(rf"(?m)^[^#\n]*?(?<![\w.]){re.escape(self.near)}(?![\w.])").search(text, start)
        return line_at(text, found.end()) if found else None


def read_home(path: Path) -> Home:
    text = read_typed(path, LARGEST_FILE)
    try:
        return _home(tomllib.loads(text), default_name=path.resolve().parent.name)
    except tomllib.TOMLDecodeError as error:
        raise HabitudeError(f"{path}, line {error.lineno}: {_cause(error)}.") from error
    except RecursionError as error:
        raise HabitudeError(f"{path} is nested too deep.") from error
    except _Mistake as mistake:
        line = mistake.line_in(text)
        raise HabitudeError(f"{path}{f', line {line}' if line else ''}: {mistake}.") from mistake
    except HabitudeError as error:
        raise HabitudeError(f"{path}: {error}") from error


def draft_home(name: str, ids: Iterable[str], timezone: str | None = None) -> Home:
    """The best guess at a home of which only the things' ids are known."""
    things = [
        {"id": id, "name": name_from(id, infer_kind(id)), "room": infer_room(id) or ""} for id in sorted(ids)
    ]
    return _home({"things": things, "timezone": timezone or ""}, default_name=name)


def to_toml(home: Home) -> str:
    things = tomlkit.aot()
    for thing in home.things:
        table = tomlkit.table()
        for key in _THING_KEYS:
            if key == "kind" and thing.guessed:
                # Written out, it would count as the resident's word and lift the guard.
                table.add(
                    tomlkit.comment(f'kind = "{thing.kind}"  # a guess: delete the first # if it is right')
                )
            elif (value := getattr(thing, key)) is not None:
                table[key] = value
        things.append(table)
    return tomlkit.dumps(
        {"name": home.name, "timezone": home.timezone, "rooms": dict(home.rooms), "things": things}
    )


def _cause(error: tomllib.TOMLDecodeError) -> str:
    """tomllib says what it expected, and not what the writer did."""
    line = error.doc.split("\n")[error.lineno - 1].strip()
    advice = next(
        (f". {advice}" for signs, advice in _ADVICE if re.search(signs, f"{error.msg}\n{line}")), ""
    )
    return f"{quoted(line)} is not valid TOML: {error.msg[0].lower()}{error.msg[1:]}{advice}"


def _home(document: Mapping[str, Any], default_name: str) -> Home:
    fields = _fields(document, _HOME_KEYS)
    listed = fields.get("things")
    if not isinstance(listed, list) or not listed:
        raise _Mistake('there are no things; give each as [[things]] with an id = "light.desk"', "things")
    if len(listed) > MOST_THINGS:
        raise _Mistake(f"a home can have {MOST_THINGS:,} things, not {len(listed):,}", "things")
    rooms = _rooms(fields.get("rooms", {}))
    are_listed, spelling = bool(rooms), {folded(name): name for name in rooms}
    things: dict[str, Thing] = {}
    for number, entry in enumerate(listed):
        try:
            thing = _thing(_fields(entry if isinstance(entry, dict) else {"id": entry}, _THING_KEYS))
            if thing.id in things:
                raise _Mistake(f"two things have the id {quoted(thing.id)}", thing.id)
            if (room := thing.room) and folded(room) not in spelling:
                if are_listed:
                    _refuse("room", room, rooms)
                rooms[room], spelling[folded(room)] = infer_room_type(room), room
        except _Mistake as mistake:
            mistake.thing = number
            raise
        things[thing.id] = replace(thing, room=room and spelling[folded(room)])
    zone = time_zone(_text(fields, "timezone") or tzlocal.get_localzone_name() or "UTC")
    return Home(_text(fields, "name") or default_name, zone.key, frozendict(rooms), tuple(things.values()))


def _rooms(listed: object) -> dict[str, RoomType]:
    match listed:
        case list() if all(isinstance(name, str) for name in listed):
            return {name.strip(): infer_room_type(name) for name in listed}
        case dict() if all(isinstance(room_type, str) for room_type in listed.values()):
            return {name.strip(): _room_type(name, typed) for name, typed in listed.items()}
    raise _Mistake('rooms is a list of names, or a table of lines like Study = "office"', "rooms")


def _room_type(name: str, typed: str) -> RoomType:
    if not typed:
        return infer_room_type(name)
    return room_type_called(typed) or _refuse("room type", typed, RoomType)


def _thing(fields: Mapping[str, Any]) -> Thing:
    id, name, typed_kind, room = (_text(fields, key) for key in ("id", "name", "kind", "room"))
    if not id:
        raise _Mistake("a thing has no id", "things")
    kind = (
        (kind_called(typed_kind) or _refuse("kind", typed_kind, Kind)) if typed_kind else infer_kind(id, name)
    )
    answer = str(fields.get("controllable", infer_controllable(id, kind)))
    if (controllable := YES_OR_NO.get(answer.strip().lower())) is None:
        raise _Mistake(f"controllable is true or false, not {quoted(answer)}", answer)
    return Thing(id, kind, room, controllable, name, guessed=not typed_kind and is_guess(id))


def _fields(table: Mapping[str, Any], known: tuple[str, ...]) -> dict[str, Any]:
    fields = {}
    for key, value in table.items():
        name = key.strip().lower()
        if name not in known:
            if name in _HOME_KEYS:
                raise _Mistake(f"{name} belongs at the top of the file, above every [heading]", key)
            _refuse("key", key, known)
        if name in fields:
            raise _Mistake(f"the key {quoted(name)} is given twice", key)
        fields[name] = value
    return fields


def _text(fields: Mapping[str, Any], key: str) -> str | None:
    value = fields.get(key, "")
    if not isinstance(value, str):
        raise _Mistake(f"{key} must be text in quotes, not {quoted(value)}", str(value))
    return value.strip() or None


def _refuse(what: str, typed: str, known: Iterable[str]) -> NoReturn:
    raise _Mistake(unknown(what, typed, known), typed)
