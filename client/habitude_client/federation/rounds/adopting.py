"""Take the federation's common model as the base of this node's prior, unless the node has a better one."""

from dataclasses import dataclass

from habitude_client.federation.connection import DEADLINE, connect_for_rounds
from habitude_client.federation.joining import membership_of
from habitude_client.state.folder import State
from habitude_client.state.prior import Origin
from habitude_protos.rounds import decode_common, digest
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_protos.weights import Weights, starter
lazy from habitude_client.federation.past import FEWEST_ACTIONS, public_past
lazy from habitude_client.federation.rounds.judging import held_out, judge


@dataclass(frozen=True)
class CommonModel:
    version: int
    adopted: bool
    """False if the node's own did better on its latest actions, and was kept."""


def fetch_common_model(state: State) -> CommonModel | None:
    """Bring `state.prior.base` up to date. None if no round has published a model. This sends nothing."""
    with connect_for_rounds(membership_of(state)) as server:
        reply = server.GetCommonModel(wire.GetCommonModelRequest(), timeout=DEADLINE)
    held = state.prior.common
    # A model that the operator has rolled back goes, however well it does here.
    own = held if held and digest(held) in reply.lineage else None
    offered = decode_common(reply.model) if reply.version else None
    unchanged = bool(offered and own and digest(offered) == digest(own))
    adopted = unchanged or (offered is not None and _is_better(state, offered, own or starter()))
    chosen = offered if adopted and not unchanged else own
    if chosen is not held or state.prior.origin is Origin.DAMAGED:
        state.change_common(chosen)
    state.journal.set(common_version=reply.version)
    return CommonModel(reply.version, adopted) if offered else None


def keep_up(state: State) -> int:
    """Fetch the common model if its version has changed, and give the open round's number, or 0."""
    with connect_for_rounds(membership_of(state)) as server:
        reply = server.GetRound(wire.GetRoundRequest(), timeout=DEADLINE)
    if reply.version != state.journal.setting("common_version"):
        fetch_common_model(state)
    return reply.turn.round


def _is_better(state: State, offered: Weights, own: Weights) -> bool:
    """With too little history to tell, the members' word is taken."""
    past = public_past(state)
    audition = held_out(past) if len(past) >= FEWEST_ACTIONS else None
    return audition is None or judge(offered, own, audition).better
