"""The part of a home that others may hear of, and its descriptor."""

from collections import Counter
from collections.abc import Iterable

from habitude_base.progress import Progress, unwatched
from habitude_client.home.model import Home, Thing
from habitude_client.state.folder import State
from habitude_protos.descriptor import Descriptor, Holding
from habitude_protos.vocabulary import Kind

_ENOUGH_ACTIONS = 50
"""Shares of use that rest on fewer would be noise."""


def public_part(home: Home) -> Home:
    """Without presence, cameras, locks, alarms and outer doors."""
    return home.only(lambda thing: not home.is_private(thing))


def describe(state: State, things: Iterable[Thing], progress: Progress = unwatched) -> Descriptor:
    """`things` are some of the public part's."""
    return descriptor_of(state.home, things, state.learner(progress).record.uses)


def descriptor_of(home: Home, things: Iterable[Thing], uses: Counter[str]) -> Descriptor:
    holdings, actions = [], Counter[Kind]()
    for thing in things:
        holdings.append(Holding(home.room_type(thing), thing.kind, thing.controllable))
        actions[thing.kind] += uses[thing.id]
    return Descriptor.of(holdings, actions if actions.total() >= _ENOUGH_ACTIONS else {})
