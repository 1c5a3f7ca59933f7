"""What a resident corrects about rooms and things. The model is rebuilt from history, so nothing is lost."""

from dataclasses import replace
from typing import Any

from habitude_base.errors import HabitudeError, quoted
from habitude_client.home.aspects import Aspect, level_id, split_level
from habitude_client.home.inference import infer_room_type
from habitude_client.home.model import Home, Thing
from habitude_client.home.values import LONGEST_VALUE
from habitude_client.state.folder import State
from habitude_client.state.journal import EARLIEST, raise_epoch, thing_number
from habitude_protos.vocabulary import SENSORS, Kind, RoomType

_EDITABLE = ("kind", "room", "controllable", "name", "guessed")
_MOVE = "UPDATE OR REPLACE {} SET thing = ? WHERE thing = ?"


def typed_thing(home: Home, typed: str) -> Thing:
    """As a resident names it, who may know it only by the id that its hub has now."""
    return home.find(typed) or home.thing(typed)


def edit_thing(
    state: State,
    id: str,
    *,
    kind: Kind | None = None,
    room: str | None = None,
    name: str | None = None,
    controllable: bool | None = None,
) -> Thing:
    """What is None stays. An empty room or name is none, and a room that is new is added."""
    home = state.whole_home
    thing = old = typed_thing(home, id)
    if kind is not None:
        thing = replace(
            thing, kind=kind, guessed=False, controllable=thing.controllable and kind not in SENSORS
        )
        if old.kind in SENSORS and kind not in SENSORS and thing.key is None:
            thing = replace(thing, controllable=True)
    if controllable is not None:
        thing = replace(thing, controllable=controllable)
    if name is not None:
        thing = replace(thing, name=_name(name))
    if room is not None:
        spelled = {each.casefold(): each for each in home.rooms}.get(room.strip().casefold())
        thing = replace(thing, room=spelled or _name(room))
        if thing.room and not spelled:
            home = replace(home, rooms=home.rooms | {thing.room: infer_room_type(thing.room)})
    if thing != old:
        state.change_home(replace(home, things=tuple(thing if each is old else each for each in home.things)))
    return thing


def differences(edited: Thing, original: Thing) -> dict[str, Any]:
    """A kind that was confirmed counts too, so that no later guess can pass for confirmed."""
    names = {name for name in _EDITABLE if getattr(edited, name) != getattr(original, name)}
    if names & {"kind", "guessed"}:
        names |= {"kind", "guessed"}
    return {name: getattr(edited, name) for name in names}


def edit_room(state: State, name: str, room_type: RoomType) -> None:
    home = state.whole_home
    state.change_home(replace(home, rooms=home.rooms | {home.room(name): room_type}))


def departed(state: State) -> list[str]:
    """The things that have left the home, and whose history is still there."""
    query = "SELECT id FROM things WHERE EXISTS (SELECT 1 FROM events WHERE thing = number)"
    journalled = {split_level(id)[0] for (id,) in state.journal.database.rows(query)}
    return sorted(journalled - state.whole_home.by_id.keys())


def carry_over(state: State, old: str, id: str) -> int:
    """Give a thing the history of one that has left the home: its former id, or the bulb that it replaced.

    Gives the number of events.
    """
    thing = typed_thing(state.whole_home, id)
    if old in state.whole_home.by_id:
        raise HabitudeError(f"{quoted(old)} is still in the home. Take it out first, with `init --update`.")
    pairs = [(old, thing.id), *((level_id(old, each), level_id(thing.id, each)) for each in Aspect)]
    with state.journal.database.writing(synced=True) as connection:
        numbers = dict(connection.execute("SELECT id, number FROM things"))
        if old not in numbers:
            raise HabitudeError(f"The journal knows nothing of {quoted(old)}.")
        events = 0
        for before, after in pairs:
            if before in numbers:
                move = thing_number(connection, after), numbers[before]
                events += connection.execute(_MOVE.format("events"), move).rowcount
                for table in ("refusals", "commands", "questions", "tombstones"):
                    connection.execute(_MOVE.format(table), move)
        raise_epoch(connection, EARLIEST)
    return events


def _name(text: str) -> str | None:
    if len(text) > LONGEST_VALUE or not text.isprintable():
        raise HabitudeError(
            f"{quoted(text)} cannot be a name. Use one line of up to {LONGEST_VALUE} letters."
        )
    return text.strip() or None
