"""The part of a home's history that anything which leaves it may be trained on."""

from habitude_base.errors import HabitudeError, counted
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.federation.describing import public_part
from habitude_client.home.model import Home
from habitude_client.rehearsal.restarts import Past
from habitude_client.state.folder import State

FEWEST_ACTIONS = 100


def public_past(state: State, part: Home | None = None) -> Past:
    """Private things' events are dropped before anything is counted, so nothing after depends on them."""
    with state.journal.database.reading():
        return Past.latest(Floorplan(public_part(part or state.home)), state.journal.events())


def past_to_train_on(state: State, purpose: str) -> Past:
    if len(past := public_past(state)) < FEWEST_ACTIONS:
        raise HabitudeError(
            f"{state.home.name} has {counted(len(past), 'action')} to train on, and {purpose} needs "
            f"{FEWEST_ACTIONS}. Import more history, or wait a few days."
        )
    return past
