"""A habit's track record, and the standing that follows from it.

Trust is Page's cumulative sum for a sequential test between a habit that is right five times in six and one
that is right half the time. Their log likelihood ratios are +0.51 and -1.10, or about one point to two.
An override costs five, so a habit that acts must be let be five times in six to keep its standing.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple

from habitude_client.home.events import DAY, HOUR


class Outcome(StrEnum):
    RIGHT = auto()
    """The resident went on to do it themselves."""
    WRONG = auto()
    """They did not."""
    ACCEPTED = auto()
    """habitude did it, and they let it be."""
    OVERRULED = auto()
    """They changed it back, undid it or said no."""
    AUTOMATED = auto()
    """An automation did the same."""
    REVERSED = auto()
    """habitude did it, and an automation changed it back."""


class Standing(StrEnum):
    PROVEN = auto()
    SUSPENDED = auto()
    SHADOW = auto()
    AUTOMATED = auto()
    RETIRED = auto()


class Entry(NamedTuple):
    at: int
    """When the habit fired."""
    outcome: Outcome


PROOF = 4
BORROWED_CREDIT = 2
"""What a teacher's record is worth. It is less than PROOF, so no teacher can prove a habit."""
_MOST_TRUST = 14
"""However long a habit was right, three overrides in a row end it."""
_POINTS = {Outcome.RIGHT: 1, Outcome.ACCEPTED: 1, Outcome.WRONG: -2, Outcome.OVERRULED: -5}
_LEAST_TRUST = -3
_FEWEST_DAYS = 2
"""One busy evening is no habit."""
_REMEMBERED = 200
_LAPSE = 60 * DAY
_SUSPENSION = 14 * DAY


@dataclass(frozen=True, slots=True)
class _Tally:
    trust: int = 0
    proven: bool = False
    ever_proven: bool = False
    days: int = 0
    last: int | None = None
    """When it was last right."""

    def after(self, entry: Entry) -> _Tally:
        points = _POINTS.get(entry.outcome, 0)
        lapsed = self.last is not None and entry.at - self.last > _LAPSE
        trust = max(_LEAST_TRUST, min(_MOST_TRUST, (min(self.trust, 0) if lapsed else self.trust) + points))
        days = self.days + (points > 0 and (self.last is None or entry.at // DAY > self.last // DAY))
        proven = trust > 0 if self.proven and not lapsed else trust >= PROOF and days >= _FEWEST_DAYS
        return _Tally(trust, proven, self.ever_proven or proven, days, entry.at if points > 0 else self.last)


@dataclass
class Record:
    """Only of what happened after the habit was found."""

    credit: int = 0
    entries: list[Entry] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._before = self._tally = _Tally(self.credit)
        self._reversed: int | None = None

    @property
    def trust(self) -> int:
        return self._tally.trust

    @property
    def ever_proven(self) -> bool:
        return self._tally.ever_proven

    @property
    def still_needed(self) -> int:
        """How many more times in a row it must be right to be proven."""
        return 0 if self._tally.proven else max(PROOF - self.trust, _FEWEST_DAYS - self._tally.days)

    @property
    def reliability(self) -> float:
        """The chance that it is right next time, by Laplace's rule."""
        right = self.count(Outcome.RIGHT, Outcome.ACCEPTED)
        return (right + 1) / (right + self.count(Outcome.WRONG, Outcome.OVERRULED) + 2)

    def last_right(self, otherwise: int) -> int:
        return self._tally.last or otherwise

    def count(self, *outcomes: Outcome) -> int:
        return sum(entry.outcome in outcomes for entry in self.entries)

    def standing(self, now: int) -> Standing:
        tally = self._tally
        if sum(entry.outcome is Outcome.AUTOMATED for entry in self.entries[-5:]) >= 2:
            return Standing.AUTOMATED
        if not tally.proven or now - (tally.last or now) > _LAPSE:
            return Standing.RETIRED if tally.ever_proven else Standing.SHADOW
        if self._reversed is not None and now - self._reversed < _SUSPENSION:
            return Standing.SUSPENDED
        return Standing.PROVEN

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._tally = self._tally.after(entry)
        if entry.outcome is Outcome.REVERSED:
            self._reversed = entry.at
        if len(self.entries) > _REMEMBERED:
            self._before = self._before.after(self.entries.pop(0))

    def amend(self, at: int, outcome: Outcome) -> None:
        """The resident has said what they thought of the last firing before this time."""
        earlier = [number for number, entry in enumerate(self.entries) if 0 <= at - entry.at <= HOUR]
        if earlier and self.entries[earlier[-1]].outcome is not Outcome.OVERRULED:
            self.entries[earlier[-1]] = Entry(self.entries[earlier[-1]].at, outcome)
            self._tally = self._before
            for entry in self.entries:
                self._tally = self._tally.after(entry)
