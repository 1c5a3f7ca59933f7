"""A home: rooms and things, in one time zone."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import Any, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from habitude_base.errors import HabitudeError, quoted, unknown
from habitude_client.home.typed import as_word, folded
from habitude_protos.vocabulary import PRIVATE, Kind, RoomType
lazy from habitude_client.home.home_file import read_home

MOST_THINGS = 20_000
MOST_CONTROLLABLE = 5_000

_LEADING_OUTSIDE = frozenset({RoomType.ENTRANCE, RoomType.GARAGE, RoomType.OUTDOOR})


@dataclass(frozen=True, slots=True)
class Thing:
    id: str
    kind: Kind
    room: str | None
    controllable: bool
    name: str | None = None
    guessed: bool = False
    """Only its name suggests its kind. A switch called "lamp" may power anything."""
    members: tuple[str, ...] | None = None
    """What a group or a scene operates. Empty if that is not known, and None for a single thing."""
    key: str | None = None
    """What its hub knows it by, however it is renamed."""
    renamed: str | None = None
    """Its hub's id for it now, if that has changed. Ours stays, and so does all that was learned."""

    @property
    def label(self) -> str:
        return self.name or self.id

    def address(self) -> str:
        """The id under which its hub reports it and takes commands for it."""
        return self.renamed or self.id


@dataclass(frozen=True)
class Home:
    name: str
    timezone: str
    rooms: frozendict[str, RoomType]
    things: tuple[Thing, ...]

    def __post_init__(self) -> None:
        if len(self.things) > MOST_THINGS:
            raise HabitudeError(f"A home can have {MOST_THINGS:,} things, not {len(self.things):,}.")
        if (count := sum(thing.controllable for thing in self.things)) > MOST_CONTROLLABLE:
            raise HabitudeError(f"A home can have {MOST_CONTROLLABLE:,} controllable things, not {count:,}.")
        if len(self.by_id) < len(self.things):
            [(repeated, _)] = Counter(thing.id for thing in self.things).most_common(1)
            raise HabitudeError(f"Two things have the id {quoted(repeated)}.")
        for thing in self.things:
            if thing.room is not None and thing.room not in self.rooms:
                raise HabitudeError(f"{quoted(thing.id)} is in an {unknown('room', thing.room, self.rooms)}.")
        time_zone(self.timezone)

    @staticmethod
    def load(path: str | PathLike[str]) -> Home:
        """Read a home.toml."""
        return read_home(Path(path))

    @cached_property
    def by_id(self) -> Mapping[str, Thing]:
        return {thing.id: thing for thing in self.things}

    @cached_property
    def _by_spelling(self) -> Mapping[str, list[Thing]]:
        """An id wins over an address, and both over a name."""
        found: dict[str, list[Thing]] = {}
        for spelling in (attrgetter("label"), Thing.address, attrgetter("id")):
            alike = defaultdict(list)
            for thing in self.things:
                alike[folded(spelling(thing))].append(thing)
            found |= alike
        return found

    @cached_property
    def zone(self) -> ZoneInfo:
        return time_zone(self.timezone)

    def thing(self, id: str) -> Thing:
        """The thing with this id, or the only one with this name, in any letter case."""
        thing = self.find(id)
        # What was journalled or proposed under the id of a thing that is gone is not its successor's.
        if thing is None or (id == thing.renamed and id not in self.by_id):
            raise _as_sentence(self.why_not_found(id))
        return thing

    def find(self, typed: str) -> Thing | None:
        """As `thing`, and also by the id that its hub has given it since."""
        found = (
            [self.by_id[typed]] if typed in self.by_id else self._by_spelling.get(folded(typed.strip()), [])
        )
        return found[0] if len(found) == 1 else None

    def why_not_found(self, typed: str, others: Iterable[str] = ()) -> str:
        if len(alike := self._by_spelling.get(folded(typed.strip()), [])) > 1:
            return f"{quoted(typed)} could be {alike[0].id} or {alike[1].id}. Use its id"
        return unknown(
            "thing", typed, [*others, *self.by_id, *filter(None, (each.name for each in self.things))]
        )

    def room(self, name: str) -> str:
        """The home's own spelling of a room's name."""
        return name if name in self.rooms else _spelled_as_in(self.rooms, name, "room")

    def room_type(self, thing: Thing) -> RoomType:
        return RoomType.OTHER if thing.room is None else self.rooms[thing.room]

    def is_private(self, thing: Thing) -> bool:
        """Whether a thing shows who is in or how the home is protected. Any door to outside does."""
        return thing.kind in PRIVATE or (
            thing.kind is Kind.DOOR and self.room_type(thing) in _LEADING_OUTSIDE
        )

    def only(self, keep: Callable[[Thing], bool]) -> Self:
        return replace(self, things=tuple(filter(keep, self.things)))

    def to_plain(self) -> dict[str, Any]:
        things = [asdict(thing) for thing in self.things]
        return {"name": self.name, "timezone": self.timezone, "rooms": dict(self.rooms), "things": things}

    @classmethod
    def from_plain(cls, stored: Mapping[str, Any]) -> Self:
        rooms = frozendict({name: RoomType(room_type) for name, room_type in stored["rooms"].items()})
        things = tuple(map(_thing, stored["things"]))
        return cls(stored["name"], stored["timezone"], rooms, things)


def _thing(stored: dict[str, Any]) -> Thing:
    members = stored["members"]
    typed: dict[str, Any] = {
        "kind": Kind(stored["kind"]),
        "members": None if members is None else tuple(members),
    }
    return Thing(**stored | typed)


def time_zone(name: str) -> ZoneInfo:
    """A zone by its IANA name, in any letter case."""
    try:
        return ZoneInfo(name)
    except ZoneInfoNotFoundError, ValueError, OSError:
        return ZoneInfo(_spelled_as_in(available_timezones(), name, "time zone"))


def _spelled_as_in(known: Collection[str], name: str, what: str) -> str:
    for spelling in (folded, as_word):
        for option in known:
            if spelling(option) == spelling(name.strip()):
                return option
    raise _as_sentence(unknown(what, name, known))


def _as_sentence(message: str) -> HabitudeError:
    return HabitudeError(f"{message[0].upper()}{message[1:]}.")
