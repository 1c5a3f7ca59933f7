"""Guesses at what a thing or a room is, for what neither the resident nor the hub spells out."""

from habitude_client.home.inference.kinds import (
    infer_controllable,
    infer_kind,
    is_guess,
    kind_called,
    name_from,
)
from habitude_client.home.inference.rooms import infer_room, infer_room_type, room_type_called

__all__ = [
    "infer_controllable",
    "infer_kind",
    "infer_room",
    "infer_room_type",
    "is_guess",
    "kind_called",
    "name_from",
    "room_type_called",
]
