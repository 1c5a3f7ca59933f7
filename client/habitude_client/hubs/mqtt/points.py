"""Where a thing's value and levels stand in its device's messages."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from habitude_client.home.aspects import Aspect
from habitude_client.home.model import Thing
from habitude_client.hubs.hub import cannot_set
from habitude_client.hubs.scales import Scale, finite
from habitude_protos.vocabulary import Kind

_INDIRECT = ("brightness", "position", "scene_recall")
"""How the keys begin that change a `state` without naming it, such as `brightness_percent`."""


@dataclass(frozen=True, slots=True)
class Point:
    thing: Thing
    topic: str
    """The friendly name of its device."""
    field: str
    words: Mapping[str, object] = frozendict()
    """The device's word for each of our values. A number has none."""
    levels: Mapping[str, Scale] = frozendict()
    """By field."""
    can_be_asked: bool = False
    alias: str = ""
    """What a command may call it instead: its device's IEEE address, or its group's number."""
    endpoints: Mapping[str, str] = frozendict()
    """The names of its device's endpoints, by all that a command's topic may call them."""

    def as_reported(self, command: Mapping[str, Any], endpoint: str) -> dict[str, Any]:
        """A command to one endpoint, with the keys that the device's messages have for it."""
        name = self.endpoints.get(endpoint, "" if endpoint.isdecimal() else endpoint)
        return {f"{key}_{name}" if name else key: each for key, each in command.items()}

    def is_operated_by(self, command: Mapping[str, Any]) -> bool:
        if self.field in command or command.keys() & self.levels.keys():
            return True
        name, *endpoint = self.field.partition("_")
        return name == "state" and any(
            key.startswith(_INDIRECT) and key.endswith("".join(endpoint)) for key in command
        )

    def value(self, payload: Mapping[str, Any]) -> str | None:
        said = payload.get(self.field)
        if self.thing.kind is Kind.BUTTON:
            return "on" if said else None
        if self.words:
            return next((ours for ours, theirs in self.words.items() if theirs == said), None)
        return None if (number := finite(said)) is None else f"{number:g}"

    def levels_in(self, payload: Mapping[str, Any]) -> dict[Aspect, str]:
        found = ((scale.aspect, scale.ours(payload.get(field))) for field, scale in self.levels.items())
        return {aspect: level for aspect, level in found if level}

    def command(self, value: str, levels: Mapping[Aspect, str]) -> dict[str, object]:
        word = self.words.get(value) if self.words else finite(value)
        if word is None or not self.thing.controllable:
            raise cannot_set(self.thing.label, value, self.words if self.thing.controllable else ())
        wanted = {field: scale for field, scale in self.levels.items() if scale.aspect in levels}
        return {self.field: word} | {
            field: each.theirs(levels[each.aspect]) for field, each in wanted.items()
        }
