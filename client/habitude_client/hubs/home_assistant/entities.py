"""How each entity stands, kept up from the differences that `subscribe_entities` sends."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from habitude_client.home.aspects import Aspect
from habitude_client.home.values import tidy
from habitude_client.hubs.home_assistant.connection import Json
from habitude_client.hubs.scales import Scale

LEVELS = {
    "light": {
        "brightness": Scale(Aspect.BRIGHTNESS, 255),
        "color_temp_kelvin": Scale(Aspect.COLOUR_TEMPERATURE),
    },
    "climate": {"temperature": Scale(Aspect.SET_POINT)},
    "water_heater": {"temperature": Scale(Aspect.SET_POINT)},
    "media_player": {"volume_level": Scale(Aspect.VOLUME, 1), "source": Scale(Aspect.CHANNEL)},
}
"""By domain and attribute."""
MOMENTARY = frozenset({"scene", "event", "input_button"})
"""Domains whose state is the time at which they were last used."""
CHOICES = {"climate": "hvac_modes", "water_heater": "operation_list", "input_select": "options"}
"""The attribute that lists an entity's values, by domain."""

_KEPT = frozenset(
    {"friendly_name", "device_class", "entity_id", "group_entities", "supported_features", *CHOICES.values()}
)
_JUST_NOW = 2_000


class Context(NamedTuple):
    id: str | None = None
    parent_id: str | None = None
    user_id: str | None = None


@dataclass(slots=True)
class Entity:
    id: str
    state: str = ""
    at: int = 0
    context: Context = field(default_factory=Context)
    attributes: Json = field(default_factory=dict)

    def update(self, told: Json, removed: Mapping[str, Any]) -> None:
        self.state = str(told.get("s", self.state))
        if seconds := told.get("lu") or told.get("lc"):
            self.at = milliseconds(seconds)
        if context := told.get("c"):
            self.context = self.context._replace(**{"id": context} if isinstance(context, str) else context)
        scales = LEVELS.get(domain_of(self.id), {})
        self.attributes |= {
            name: each for name, each in told.get("a", {}).items() if name in _KEPT or name in scales
        }
        for name in removed.get("a", ()):
            self.attributes.pop(name, None)

    def levels(self) -> dict[Aspect, str]:
        scales = LEVELS.get(domain_of(self.id), {})
        found = ((scale.aspect, scale.ours(self.attributes.get(name))) for name, scale in scales.items())
        return {aspect: level for aspect, level in found if level}


def apply(entities: dict[str, Entity], message: Json) -> Iterator[tuple[Entity, str | None]]:
    """Each entity that a message changes, with its state before, which is None if it is new."""
    for id, told in message.get("a", {}).items():
        entities[id] = Entity(id)
        entities[id].update(told, {})
        yield entities[id], None
    for id, difference in message.get("c", {}).items():
        if entity := entities.get(id):
            before = entity.state
            entity.update(difference.get("+", {}), difference.get("-", {}))
            yield entity, before
    for id in message.get("r", ()):
        if entity := entities.pop(id, None):
            entity.state = "unavailable"
            yield entity, None


def value_of(id: str, state: str, at: int) -> str:
    """A state as the journal keeps it."""
    if domain_of(id) == "input_select":
        # An exported automation must spell the option "Home" as the resident did.
        return state.strip()
    if domain_of(id) not in MOMENTARY or state == "unavailable":
        return "playing" if state == "buffering" else tidy(state)
    try:
        # After a restart the state is restored, with a time that is long past.
        return (
            "on" if abs(milliseconds(datetime.fromisoformat(state).timestamp()) - at) < _JUST_NOW else "off"
        )
    except ValueError:
        return "off"


def domain_of(id: str) -> str:
    return id.partition(".")[0]


def milliseconds(seconds: float) -> int:
    # The recorder and the websocket differ below a microsecond, and must agree on the millisecond.
    return round(seconds * 1e6) // 1000
