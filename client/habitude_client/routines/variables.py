"""A thing as a variable with a few values: those that a routine tells apart."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

from habitude_base.errors import quoted, unknown
from habitude_client.acting.proposal import same_value
from habitude_client.home.model import Thing
from habitude_client.home.typed import to_number
from habitude_client.home.values import LONGEST_VALUE, OPPOSITE, Direction, meaning, tidy, usual_values
from habitude_client.routines.quantities import NUMBER
from habitude_client.routines.source import Text
from habitude_protos.vocabulary import MEASURED, Kind

RESTING, ACTIVE = 0, 1
"""The first two values of a variable that is no quantity."""

_PLAYING = ("playing", "paused")
_CLIMATES = ("heat", "cool", "auto", "heat_cool", "dry", "fan_only")
_MODES = {
    Kind.TV: _PLAYING,
    Kind.SPEAKER: _PLAYING,
    Kind.THERMOSTAT: _CLIMATES,
    Kind.AIR_CONDITIONER: _CLIMATES,
    Kind.HEATER: _CLIMATES,
    Kind.VACUUM: ("cleaning", "docked"),
    Kind.ALARM: ("disarmed", "armed_home", "armed_away", "armed_night"),
}
WORDS = frozenset(OPPOSITE).union(*_MODES.values())

_TWO_VALUED = frozenset({Kind.MOTION, Kind.DOOR, Kind.FRONT_DOOR, Kind.WINDOW, Kind.CABINET, Kind.SUN})
_SPELLINGS = {"true": "on", "yes": "on", "false": "off", "no": "off"}
_SHOWN_AS = {"detected": "on", "clear": "off", "away": "not_home"}
"""What Home Assistant's pages call a sensor's values."""


class Range(NamedTuple):
    low: float
    high: float

    def __str__(self) -> str:
        if self.low == -math.inf:
            return f"below {self.high:g}"
        return f"above {self.low:g}" if self.high == math.inf else f"{self.low:g} to {self.high:g}"


type Sign = str | Range


def read_value(thing: Thing, typed: Text) -> str:
    """One of a thing's values. To a sensor `open` and `on` are alike, but a lock has only its own words."""
    word = typed.text.lower()
    word = _SPELLINGS.get(word, word)
    if thing.controllable and thing.kind is not Kind.OTHER:
        known = (*_pair(thing), *_MODES.get(thing.kind, ()))
    elif thing.kind in _TWO_VALUED or thing.id.startswith("binary_sensor."):
        word, known = _SHOWN_AS.get(word, word), tuple(OPPOSITE)
    elif meaning(tidy(typed.text)) and len(word) <= LONGEST_VALUE:
        word = word if thing.controllable else _SHOWN_AS.get(word, word)
        return word if word in WORDS else tidy(typed.text)
    else:
        known = _pair(thing)
    if word not in known:
        level = ". A level is written like {brightness: 20}" if word[:1].isdigit() else ""
        raise typed.place.mistake(f"for {thing.id}, {unknown('value', typed.text, known)}{level}")
    return word


def read_sign(thing: Thing, typed: Text) -> Sign:
    text = typed.text.lower()
    if found := re.fullmatch(rf"(below|under|<)\s*({NUMBER})", text):
        sign = Range(-math.inf, to_number(found[2]))
    elif found := re.fullmatch(rf"(above|over|>)\s*({NUMBER})", text):
        sign = Range(to_number(found[2]), math.inf)
    elif found := re.fullmatch(rf"({NUMBER})\s+to\s+({NUMBER})", text):
        sign = Range(*sorted(map(to_number, found.groups())))
    elif thing.kind in MEASURED and not thing.id.startswith("binary_sensor."):
        wanted = "`below 20`, `above 20` or `10 to 20`"
        raise typed.place.mistake(f"{thing.id} is a quantity: expected {wanted}, not {quoted(typed.text)}")
    else:
        return read_value(thing, typed)
    if thing.kind not in MEASURED | {Kind.OTHER} or sign.low == sign.high:
        raise typed.place.mistake(f"{thing.id} is never {sign}")
    return sign


@dataclass(frozen=True, slots=True)
class Variable:
    thing: Thing
    values: tuple[str, ...]
    """For a quantity, a number from each stretch between its cuts."""
    cuts: tuple[float, ...] = ()

    @classmethod
    def telling(cls, thing: Thing, signs: Iterable[Sign]) -> Self:
        named = list(signs)
        ends = {end for sign in named if isinstance(sign, Range) for end in sign}
        if cuts := sorted(filter(math.isfinite, ends)):
            stretches = pairwise([cuts[0] - 2, *cuts, cuts[-1] + 2])
            return cls(thing, tuple(str((low + high) / 2) for low, high in stretches), tuple(cuts))
        values = list(_pair(thing))
        for word in map(str, named):
            if (thing.controllable or word not in OPPOSITE) and not any(same_value(word, v) for v in values):
                values.append(word)
        return cls(thing, tuple(values))

    def read(self, value: str | None) -> int | None:
        """Which of the values a report amounts to, if any."""
        if (meant := meaning(value or "")) is None:
            return None
        if self.cuts:
            return None if meant.number is None else bisect_right(self.cuts, meant.number)
        named = (number for number, each in enumerate(self.values) if same_value(each, value))
        return next(named, self._side(meant.text))

    def read_at_rest(self, value: str | None) -> int | None:
        """A screen that is closing is not down yet, and no longer up."""
        meant = meaning(value or "")
        moving = meant and meant.direction is not Direction.SETTING and meant.key != value
        return None if moving else self.read(value)

    def covered_by(self, sign: Sign) -> frozenset[int]:
        """A television that is playing is also on."""
        numbered = list(enumerate(self.values))
        if isinstance(sign, Range):
            return frozenset(n for n, value in numbered if sign.low < float(value) < sign.high)
        named = self.read(sign)
        return frozenset(n for n, value in numbered if named in (n, self._side(value)))

    def _side(self, value: str) -> int:
        meant = meaning(value)
        assert meant
        if meant.direction is Direction.SETTING:
            return RESTING if self.thing.kind is Kind.PRESENCE or value == "disarmed" else ACTIVE
        # A media player that is idle is switched on, with nothing to play.
        awake = value == "idle" and self.thing.kind in (Kind.TV, Kind.SPEAKER)
        return ACTIVE if awake or meant.direction is Direction.ON else RESTING


def _pair(thing: Thing) -> tuple[str, str]:
    active, resting = usual_values(thing.kind) or ("on", "off")
    return resting, active
