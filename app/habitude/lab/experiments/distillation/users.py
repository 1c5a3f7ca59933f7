"""The paper's data (tables 1 and 2): a user sets a device in some environment, at some hour."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count, islice
from typing import NamedTuple

from habitude.lab.simulator import Recording
from habitude.lab.simulator.chance import Dice
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.home.events import HOUR, to_datetime, to_milliseconds
from habitude_client.home.model import Home, Thing
from habitude_client.home.values import meaning
from habitude_client.rehearsal.restarts import mark_actions
from habitude_protos.vocabulary import Kind, RoomType

_SETTINGS = {
    Kind.PLUG: ("on", "off"),
    Kind.AIR_CONDITIONER: ("18c", "20c", "off"),
    Kind.SPEAKER: ("pop", "rock", "off"),
    Kind.TV: ("antena 3", "fdf", "telecinco", "off"),
    Kind.LIGHT: ("on", "70w", "off"),
}
_PLACES = {  # the hours at which one may be there
    "home": (0, 6, 7, 8, *range(17, 24)),
    "office": tuple(range(9, 18)),
    "car": (8, 9, 14, 17, 18),
    "parents' home": tuple(range(12, 23)),
}
_IN_A_CAR = (Kind.PLUG, Kind.AIR_CONDITIONER, Kind.SPEAKER)
_MOST_WHIMS = 0.3
"""The paper does not say how consistent its users are. Ours pick at random up to this often."""
_START = to_milliseconds(datetime(2026, 1, 5, tzinfo=UTC))


class Use(NamedTuple):
    at: int
    hour: int
    thing: Thing
    """Its room is the environment."""
    setting: str


@dataclass(frozen=True)
class User:
    """A model learns from the earliest uses, qualifies on the next, and is scored on the latest."""

    home: Home
    learned: Sequence[Use]
    qualifying: Sequence[Use]
    scored: Sequence[Use]

    @staticmethod
    def of(home: Home, uses: Sequence[Use]) -> User:
        learned, qualifying = round(0.65 * len(uses)), round(0.8 * len(uses))
        return User(home, uses[:learned], uses[learned:qualifying], uses[qualifying:])

    def only(self, keep: Callable[[Thing], bool]) -> User:
        parts = (self.learned, self.qualifying, self.scored)
        return User(self.home.only(keep), *([use for use in part if keep(use.thing)] for part in parts))


def simulated_user(seed: int, number: int, most_uses: int) -> User:
    dice = Dice("user", seed, number)
    places = ["home", *dice.sample([*_PLACES][1:], dice.randint(1, 3))]
    things = tuple(
        Thing(f"{place}.{kind}", kind, place, True, name=kind)
        for place in places
        for kind in _some(dice, _IN_A_CAR if place == "car" else [*_SETTINGS])
    )
    home = Home(f"user {number}", "UTC", frozendict(dict.fromkeys(places, RoomType.OTHER)), things)
    return User.of(home, list(islice(_life(dice, things), dice.randint(most_uses // 5, most_uses))))


def recorded_user(recording: Recording) -> User:
    """Each room is an environment."""
    home = recording.home
    uses = (
        Use(event.at, to_datetime(event.at).astimezone(home.zone).hour, home.by_id[event.thing], value.key)
        for event, acted in mark_actions(Floorplan(home), recording.events)
        if acted and (value := meaning(event.value))
    )
    return User.of(home, list(uses))


def _some[T](dice: Dice, options: Sequence[T]) -> list[T]:
    return dice.sample(options, dice.randint(2, min(len(options), 5)))


def _life(dice: Dice, things: Sequence[Thing]) -> Iterator[Use]:
    """A habit is a setting for a device at an hour, and is kept on some share of days."""
    habits = [
        (hour, thing, dice.choice(_SETTINGS[thing.kind]), dice.uniform(0.2, 1))
        for thing in things
        for hour in _some(dice, _PLACES[str(thing.room)])
    ]
    whims = dice.uniform(0, _MOST_WHIMS)
    for day in count():
        today = [
            Use(
                _START + (24 * day + hour) * HOUR + dice.randrange(HOUR),
                hour,
                thing,
                dice.choice(_SETTINGS[thing.kind]) if dice.happens(whims) else setting,
            )
            for hour, thing, setting, kept in habits
            if dice.happens(kept)
        ]
        yield from sorted(today, key=lambda use: use.at)
