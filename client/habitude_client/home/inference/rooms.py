"""Guess a room's type from its name in any of Home Assistant's languages, its icon, or what is in it."""

import re
import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from habitude_client.home.inference.words import words
from habitude_client.home.typed import as_word
from habitude_protos.vocabulary import Kind, RoomType

_STEM = 5
"""Letters from which a phrase is telling even inside another word."""
_ENDING = 3
_OPENING = 2
_DECLINING = ("slavic", "cyrillic", "baltic", "fi-hu", "nordic")
_FIRST_UNSPACED = "\u0590"
"""From Hebrew on, scripts join articles and endings to a word, or write no spaces at all."""

_ICONS = {
    RoomType.BATHROOM: "shower|bathtub|toilet|paper-roll|hot-tub",
    RoomType.KITCHEN: "stove|fridge|countertop|chef-hat|pot|microwave|kettle|toaster|silverware",
    RoomType.BEDROOM: "bed|bunk-bed|cradle|teddy-bear|baby|sleep",
    RoomType.LIVING_ROOM: "sofa|television|fireplace|table-chair|table-furniture|theater",
    RoomType.OFFICE: "desk|desktop|laptop|monitor|chair-rolling|briefcase|bookshelf|office",
    RoomType.GARAGE: "garage|car|tools",
    RoomType.ENTRANCE: "door|coat-rack|shoe",
    RoomType.HALLWAY: "stairs|walk",
    RoomType.STORAGE: "washing-machine|tumble-dryer|wardrobe|hanger|archive|package|water-boiler|home-roof",
    RoomType.OUTDOOR: "tree|pine-tree|flower|grass|balcony|grill|pool|sprout|fence|greenhouse|outdoor",
}
_TELLING_CONTENTS = {
    RoomType.KITCHEN: {Kind.STOVE, Kind.DISHWASHER, Kind.MICROWAVE, Kind.TOASTER, Kind.KETTLE},
    RoomType.BATHROOM: {Kind.SHOWER, Kind.TOILET},
    RoomType.GARAGE: {Kind.GARAGE_DOOR},
    RoomType.ENTRANCE: {Kind.FRONT_DOOR},
    RoomType.OUTDOOR: {Kind.GATE},
    RoomType.STORAGE: {Kind.LAUNDRY},
    RoomType.LIVING_ROOM: {Kind.TV},
}
# Rooms in some language, but something else in the name of a device.
_AMBIGUOUS = frozenset(
    map(words, ("camera", "shower", "toilet", "front door", "laundry", "storage", "scale"))
)


class _Phrase(NamedTuple):
    spelled: str
    text: str
    """As `words` gives it."""
    inside: str | None
    """Without spaces, if it may be found inside a word."""
    stem: str | None
    """Without a last vowel, for languages that put another ending in its place."""
    room_type: RoomType
    english: bool


def infer_room_type(name: str, icon: str | None = None, contents: Collection[Kind] = ()) -> RoomType:
    said = words(name)
    joined = said.replace(" ", "")
    found = [each for each in _phrases() if each.text in said or (each.inside and each.inside in joined)]
    if not found:
        stems = {word[:end] for word in said.split() for end in range(-_ENDING, 0)} | set(said.split())
        found = [each for each in _phrases() if each.stem in stems]
    for phrase in found:
        # "Waschküche" is no kitchen.
        if not any(phrase.text != other.text and phrase.text.strip() in other.text for other in found):
            return phrase.room_type
    by_icon = (each for each, icons in _ICONS.items() if re.match(rf"\w+:({icons})\b", icon or ""))
    by_contents = (each for each, kinds in _TELLING_CONTENTS.items() if not kinds.isdisjoint(contents))
    return next(by_icon, None) or next(by_contents, RoomType.OTHER)


def room_type_called(typed: str) -> RoomType | None:
    """By our word for it, or by another such as "corridor"."""
    if (word := as_word(typed)) in RoomType:
        return RoomType(word)
    said = words(typed)
    return next((each.room_type for each in _phrases() if each.text == said), None)


def infer_room(id: str) -> str | None:
    """The room that an id or a name mentions: "Living room" for light.living_room_ceiling."""
    said = words(re.sub(r"^[a-z_]+\.", "", id))
    for word in re.finditer(r"\S+", said):
        rest = said[word.start() - 1 :]
        # Where no spaces are written, a room may be named anywhere in a word.
        for start in range(len(word[0]) if word[0] >= _FIRST_UNSPACED else 1):
            part = word[0][start:]
            named = [
                each
                for each in _mentions().get(part[:_OPENING], ())
                if rest.startswith(each.text) or (each.inside and part.startswith(each.inside))
            ]
            if named:
                return max(named, key=lambda phrase: len(phrase.inside or "")).spelled.capitalize()
    return None


@cache
def _phrases() -> list[_Phrase]:
    phrases = []
    for room_type, languages in tomllib.loads(
        Path(__file__).with_name("rooms.toml").read_text("utf-8")
    ).items():
        for language, listed in languages.items():
            for spelled in map(str.strip, listed.split(",")):
                joined = (text := words(spelled)).replace(" ", "")
                inside = joined if len(joined) >= _STEM or joined >= _FIRST_UNSPACED else None
                bare = joined.rstrip("aeiouyаеиоуыя") if language in _DECLINING else ""
                stem = bare if len(bare) >= _STEM - 1 else None
                phrases.append(_Phrase(spelled, text, inside, stem, RoomType(room_type), language == "en"))
    return phrases


@cache
def _mentions() -> dict[str, list[_Phrase]]:
    """By their first letters, the phrases that mean a room even in the name of a device."""
    by_opening: dict[str, list[_Phrase]] = {}
    for phrase in _phrases():
        is_room = phrase.room_type is not RoomType.OTHER and phrase.text not in _AMBIGUOUS
        if is_room and (phrase.english or phrase.inside):
            by_opening.setdefault(phrase.text.split()[0][:_OPENING], []).append(phrase)
    return by_opening
