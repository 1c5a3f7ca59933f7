"""A change that a habit, a routine or a request would like made."""

from dataclasses import dataclass, field

from habitude_base.errors import HabitudeError, quoted
from habitude_client.home.aspects import Aspect
from habitude_client.home.events import MINUTE
from habitude_client.home.values import Direction, meaning

type Levels = frozendict[Aspect, str]

HOLD = 10 * MINUTE


@dataclass(frozen=True, slots=True)
class Proposal:
    thing: str
    value: str
    source: str
    """What consent is given to, such as "habit:3f2a" or "routine:film-night"."""
    reason: str
    """One sentence for the resident."""
    levels: Levels = frozendict()
    person: str | None = None
    """Who asked for it, or who should be asked."""
    hold: int = field(default=HOLD, compare=False)
    """For how long a person's change keeps this from being made."""
    objection: int = field(default=HOLD, compare=False)
    """A person's change so soon after habitude's own overrules it. Later, it is ordinary use."""

    def __post_init__(self) -> None:
        if meaning(self.value) is None:
            raise HabitudeError(f"A thing cannot be set to {quoted(self.value)}.")

    @property
    def direction(self) -> Direction:
        meant = meaning(self.value)
        assert meant
        return meant.direction

    def is_met_by(self, value: str | None) -> bool:
        return same_value(self.value, value)


def same_value(one: str | None, other: str | None) -> bool:
    first, second = meaning(one or ""), meaning(other or "")
    return first is not None and second is not None and first.key == second.key
