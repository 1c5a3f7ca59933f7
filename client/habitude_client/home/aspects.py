"""What a thing has a level of. Each is journalled like a thing of its own: `light.desk#brightness`."""

from enum import StrEnum, auto


class Aspect(StrEnum):
    BRIGHTNESS = auto()
    """Per cent, from 1 to 100."""
    COLOUR_TEMPERATURE = auto()
    """Kelvin."""
    SET_POINT = auto()
    """Degrees, in the hub's own unit."""
    VOLUME = auto()
    """Per cent."""
    CHANNEL = auto()
    """A source or channel, by the hub's name for it."""


def level_id(thing: str, aspect: Aspect) -> str:
    return f"{thing}#{aspect}"


def split_level(id: str) -> tuple[str, Aspect | None]:
    """The thing that an event is about, and which of its levels, if any."""
    thing, _, last = id.rpartition("#")
    return (thing, Aspect(last.lower())) if thing and last.lower() in Aspect else (id, None)
