"""Leave a thing or a room out for good: it is not journalled, learned from, suggested, switched or shared."""

from habitude_client.state.editing import typed_thing
from habitude_client.state.folder import State
from habitude_client.state.ignored import Ignored


def ignore(state: State, thing: str | None = None, room: str | None = None) -> Ignored:
    """Its history stays on the disk, unused, until it is forgotten."""
    ignored, home = state.ignored, state.whole_home
    things = set() if thing is None else {typed_thing(home, thing).id}
    rooms = set() if room is None else {home.room(room)}
    return _change(state, Ignored(ignored.things | things, ignored.rooms | rooms))


def heed(state: State, thing: str | None = None, room: str | None = None) -> Ignored:
    """Stop ignoring. What is named may have left the home since."""
    ignored, home = state.ignored, state.whole_home
    things = {thing if thing is None or thing in ignored.things else typed_thing(home, thing).id}
    rooms = {room if room is None or room in ignored.rooms else home.room(room)}
    return _change(state, Ignored(ignored.things - things, ignored.rooms - rooms))


def _change(state: State, ignored: Ignored) -> Ignored:
    if ignored != state.ignored:
        state.change_ignored(ignored)
    return ignored
