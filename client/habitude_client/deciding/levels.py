"""Which brightness, colour temperature, set point, volume and channel are wanted, by hour and person.

After Park and Sim, section 4: the state is the time and the user, the action is a level, and the reward comes
from how long it is left alone.
"""

import zlib
from dataclasses import dataclass
from itertools import chain, groupby, pairwise

from habitude_client.deciding.temporal_difference import STEP_SIZE, learned
from habitude_client.home.aspects import Aspect, split_level
from habitude_client.home.events import BY_PEOPLE, DAY, MINUTE, SECOND, Cause, Event, is_during, to_datetime
from habitude_client.home.model import Home
from habitude_client.home.values import Direction, meaning

_STEP = 5 * MINUTE
_LONGEST_STINT = DAY
_GLANCE = 10 * SECOND
"""A level that goes off with its lamp sooner than this was never judged."""
_γ = 0.8
_LEFT_ALONE, _CHANGED = 1 - _γ, -1.0
"""Rewards. A level that is never changed is worth 1."""
_FADING = 1 - STEP_SIZE / 4
"""A level that is no longer tried earns no penalties, so it fades while another is left alone."""
_GRAIN = {Aspect.BRIGHTNESS: 5, Aspect.COLOUR_TEMPERATURE: 200, Aspect.SET_POINT: 0.5, Aspect.VOLUME: 4}
_MOST_LEVELS = 32
_MOST_PEOPLE = 16
_EXPLORATION = 0.1

type _Level = float | str
type _Values = dict[_Level, float]


@dataclass(frozen=True, slots=True)
class Preference:
    thing: str
    aspect: Aspect
    person: str | None
    spans: tuple[tuple[int, int, str], ...]
    """From which hour, until which, and the level."""


class _Dial:
    """One aspect of one thing."""

    def __init__(self) -> None:
        self.used: dict[_Level, str] = {}
        """The levels that a person has chosen and then left alone, as last spelled. Longest ago first."""
        self.values: dict[str | None, list[_Values]] = {}
        """By person, with None for everyone, and then by hour."""
        self.level: _Level | None = None
        self.text, self.cause = "", Cause.UNKNOWN
        self.person: str | None = None
        self.since: int | None = None

    def use(self, level: _Level) -> None:
        self.used.pop(level, None)
        self.used[level] = self.text
        if len(self.used) > _MOST_LEVELS:
            del self.used[stale := next(iter(self.used))]
            for values in chain.from_iterable(self.values.values()):
                values.pop(stale, None)

    def best(self, hour: int, person: str | None) -> tuple[_Level, float] | None:
        """By the nearest hour at which something is liked."""
        for whose, reach in ((person, 1), (None, 12)):
            if hours := self.values.get(whose):
                for shift in sorted(range(-reach, reach + 1), key=abs):
                    values = hours[(hour + shift) % 24]
                    level, value = max(values.items(), key=lambda each: each[1], default=(0, 0))
                    if value > 0:
                        return level, value
        return None

    def spans(self, person: str | None) -> tuple[tuple[int, int, str], ...]:
        def liked(hour: int) -> str | None:
            best = self.best(hour, person) if self.values[person][hour] else None
            return self.used[best[0]] if best else None

        runs = ((level, list(hours)) for level, hours in groupby(range(24), liked))
        return tuple((hours[0], hours[-1] + 1, level) for level, hours in runs if level)


class Levels:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._dials: dict[str, dict[Aspect, _Dial]] = {}
        self.unusual: list[tuple[int, int]] = []
        """Times in which no level is learned, since a guest's taste is not the household's."""

    def observe(self, event: Event) -> None:
        if event.thing in self._dials:
            self._switched(self._weighed(event))
        elif "#" in event.thing:
            thing, aspect = split_level(event.thing)
            if aspect and thing in self._home.by_id:
                dial = self._dials.setdefault(thing, {}).setdefault(aspect, _Dial())
                self._turned(dial, aspect, self._weighed(event))

    def choose(
        self, thing: str, value: str, at: int, person: str | None = None, *, explore: bool = False
    ) -> frozendict[Aspect, str]:
        """The levels to go with a value. Exploring tries a neighbour among those that have been used."""
        if thing not in self._dials or not _is_on(value):
            return frozendict()
        chosen = {}
        for aspect, dial in self._dials[thing].items():
            if best := dial.best(self._hour(at), person):
                level, worth = best
                # Not random, since the same events must give the same answers.
                draw = zlib.crc32(f"{thing} {aspect} {at}".encode())
                if explore and isinstance(level, float) and draw / 2**32 < _EXPLORATION * (1 - worth):
                    used = sorted(each for each in dial.used if isinstance(each, float))
                    level = used[min(max(used.index(level) + draw % 2 * 2 - 1, 0), len(used) - 1)]
                chosen[aspect] = dial.used[level]
        return frozendict(chosen)

    def preferences(self) -> list[Preference]:
        return [
            Preference(thing, aspect, person, spans)
            for thing, dials in sorted(self._dials.items())
            for aspect, dial in sorted(dials.items())
            for person in dial.values
            if (spans := dial.spans(person))
        ]

    def _weighed(self, event: Event) -> Event:
        return event._replace(cause=Cause.FROZEN) if is_during(self.unusual, event.at) else event

    def _switched(self, event: Event) -> None:
        for dial in self._dials[event.thing].values():
            if not _is_on(event.value):
                self._end_stint(dial, event.at, changed=False)
            elif dial.since is None:
                dial.since, dial.person = event.at, event.person if event.cause in BY_PEOPLE else None

    def _turned(self, dial: _Dial, aspect: Aspect, event: Event) -> None:
        meant, by_person = meaning(event.value), event.cause in BY_PEOPLE
        level: _Level | None = meant and meant.key
        if meant and meant.number is not None and aspect in _GRAIN:
            level = float(round(meant.number / _GRAIN[aspect]))
        if level != dial.level or event.cause is not dial.cause:
            # A level that arrives with the switching on is no verdict on the one before.
            self._end_stint(
                dial, event.at, changed=by_person and level != dial.level and event.at != dial.since
            )
            dial.since, dial.person = event.at, event.person if by_person else None
        dial.level, dial.text, dial.cause = level, event.value, event.cause

    def _end_stint(self, dial: _Dial, at: int, *, changed: bool) -> None:
        level, since, dial.since = dial.level, dial.since, None
        if level is None or since is None:
            return
        steps = list(range(max(since, at - _LONGEST_STINT), at - (_STEP if changed else _GLANCE) + 1, _STEP))
        if steps and dial.cause in BY_PEOPLE:
            dial.use(level)
        if level not in dial.used or not (dial.cause in BY_PEOPLE or dial.cause is Cause.HABITUDE):
            return
        hours = [self._hour(step) for step in (*steps, at)]
        for person in dict.fromkeys((None, dial.person)):
            if person in dial.values or len(dial.values) <= _MOST_PEOPLE:
                _learn(dial.values.setdefault(person, [{} for _ in range(24)]), level, hours, changed)

    def _hour(self, at: int) -> int:
        return to_datetime(at).astimezone(self._home.zone).hour


def _learn(by_hour: list[_Values], level: _Level, hours: list[int], changed: bool) -> None:
    """One episode: a step for each five minutes that the level was left alone, and then its end."""
    for hour, following in pairwise(hours):
        values = by_hour[hour]
        value = learned(values.get(level, 0), _LEFT_ALONE, by_hour[following].get(level, 0), _γ)
        for other in values:
            values[other] *= _FADING
        values[level] = value
    if changed:
        by_hour[hours[-1]][level] = learned(by_hour[hours[-1]].get(level, 0), _CHANGED, 0)


def _is_on(value: str) -> bool:
    meant = meaning(value)
    return meant is not None and meant.direction is not Direction.OFF
