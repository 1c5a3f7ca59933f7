"""What a student wants to learn: its whole home, a room or one thing."""

from dataclasses import dataclass

from habitude_base.errors import HabitudeError, quoted
from habitude_base.progress import Progress, unwatched
from habitude_client.federation.describing import describe, public_part
from habitude_client.home.model import Home
from habitude_client.state.folder import State
from habitude_recommender.ranking import Wanted


@dataclass(frozen=True)
class Scope:
    name: str
    things: frozenset[str]
    wanted: Wanted
    around: Home
    """The part of the home that the descriptor describes."""

    @property
    def is_whole(self) -> bool:
        return self.wanted.room_type is None


def scope_of(
    state: State, room: str | None = None, thing: str | None = None, progress: Progress = unwatched
) -> Scope:
    """One thing is described by its room, since how a lamp is used depends on what stands around it."""
    home = public_part(state.home)
    one = None if thing is None else state.home.thing(thing)
    room = None if room is None else home.room(room)
    if one and room not in (None, one.room):
        raise HabitudeError(f"{quoted(one.id)} is not in {quoted(room)}.")
    place = one.room if one else room
    around = home.only(lambda each: each.room == place or not (one or room))
    things = frozenset(each.id for each in around.things if each.controllable and one in (None, each))
    name = one.label if one else room or "this home"
    if not things:
        raise HabitudeError(
            f"Nothing can be taught about {name}: teachers know only controllable things, "
            "and no locks, alarms, cameras or outer doors."
        )
    room_type = home.room_type(around.things[0]) if one or room else None
    wanted = Wanted(describe(state, around.things, progress), room_type, one.kind if one else None)
    return Scope(name, things, wanted, around)
