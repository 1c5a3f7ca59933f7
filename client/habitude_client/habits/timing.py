"""When a habit may fire, and how soon the resident must do the same for it to have been right."""

from typing import Any

from habitude_client.habits.rule import At, Rule
from habitude_client.habits.timeline import By
from habitude_client.home.events import MINUTE, SECOND
from habitude_client.home.model import Home
from habitude_client.home.values import Direction
from habitude_protos.vocabulary import Kind, RoomType

LEAD = 2 * SECOND
"""A change that follows sooner is a second lamp on one switch, or a machine. It proves nothing."""
GRACE = 2 * MINUTE
SCHEDULED_GRACE = 20 * MINUTE
"""People keep to the clock and the sun only roughly."""
HOLD = MINUTE
"""A habit leaves a thing alone for so long after anyone has changed it."""
LONGEST_OBJECTION = 10 * MINUTE

# numpy compares with a plain number several times faster than with an enum.
_NOBODY, _HABITUDE = int(By.NOBODY), int(By.HABITUDE)
_NOTICED_AT_ONCE = frozenset({Kind.LIGHT, Kind.TV, Kind.SPEAKER})


def grace(home: Home, rule: Rule) -> int:
    """A blind may close a little early, and a lamp come on at dusk. But none may go out on a reader."""
    thing = home.by_id[rule.thing]
    at_dusk = thing.kind is Kind.LIGHT and rule.direction is Direction.ON and not isinstance(rule.trigger, At)
    abrupt = thing.kind in _NOTICED_AT_ONCE and home.room_type(thing) is not RoomType.OUTDOOR and not at_dusk
    return SCHEDULED_GRACE if rule.is_scheduled and not abrupt else GRACE


def sets_off(by: Any, direction: Direction) -> Any:
    """For a `By` or an array of them. Our changes can only switch things off, so every chain ends."""
    return (by != _NOBODY) & ((by != _HABITUDE) | (direction is Direction.OFF))
