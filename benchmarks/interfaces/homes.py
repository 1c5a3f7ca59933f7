"""A simulated home of lights and motion sensors, with all that its features need at hand."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from time import time

from benchmarks.interfaces.costs import SMALL
from benchmarks.stand_in import StandIn
from habitude.lab.simulator import Household, Recording
from habitude_client.home.events import DAY, Event
from habitude_client.home.history import write_history
from habitude_client.home.model import Home, Thing
from habitude_protos.vocabulary import Kind, RoomType
from tests.browsing import in_background

SIZES = {SMALL: (1, 1000), "10× the things": (10, 1000), "10× the events": (1, 10_000)}
"""Flats, and the actions in all of them."""

_HOUSEHOLD = Household.of(5108)
_DOMAINS = {Kind.LIGHT: "light", Kind.MOTION: "binary_sensor"}
_WEEK = 7 * DAY


@dataclass(frozen=True)
class Subject:
    size: str
    recording: Recording
    names: dict[str, str]
    """What stands for {lamp}, {folder} and the like in a table of features."""


@contextmanager
def subject(size: str, folder: Path, invite: str) -> Iterator[Subject]:
    recording = _block(*SIZES[size])
    lamp, sensor = (next(each for each in recording.home.things if each.kind is kind) for kind in _DOMAINS)
    folder.mkdir()
    with (folder / "history.csv").open("wb") as file:
        write_history(recording.events, file)
    task = {"task": "Read", "takes": "5 min", "sensors": {sensor.id: "on"}, "effects": {lamp.id: "on"}}
    routine = json.dumps({"routine": "Reading", "sequence": [task]})
    (folder / "reading.yaml").write_text(routine)
    (folder / "token").write_text("any")
    with in_background(StandIn(recording.home).serving()) as hub:
        names = {
            "folder": folder,
            "hub": hub.url,
            "invite": invite,
            "lamp": lamp.id,
            "room": lamp.room,
            "routine": routine,
        }
        yield Subject(size, recording, {name: str(each) for name, each in names.items()})


def _block(flats: int, actions: int) -> Recording:
    """Several flats as one home, whose history ends within the last week."""
    rooms: dict[str, RoomType] = {}
    things: list[Thing] = []
    events: list[Event] = []
    for number in range(flats):
        lived = _HOUSEHOLD.relative(number).live(actions // flats)
        kept = [each for each in lived.home.things if each.kind in _DOMAINS]
        ids = {each.id: f"{_DOMAINS[each.kind]}.{each.id.replace('.', '_')}_{number}" for each in kept}
        rooms |= {f"{name} {number}": type for name, type in lived.home.rooms.items()}
        things += [replace(each, id=ids[each.id], room=f"{each.room} {number}") for each in kept]
        events += [each._replace(thing=ids[each.thing]) for each in lived.events if each.thing in ids]
    later = (int(1000 * time()) - max(each.at for each in events)) // _WEEK * _WEEK
    home = Home("Block", "UTC", frozendict(rooms), tuple(things))
    return Recording(
        home, sorted((each._replace(at=each.at + later) for each in events), key=lambda each: each.at)
    )
