"""Tell the federation whether this node's teachers helped: one yes or no for each."""

from collections.abc import Sequence

import grpc

from habitude_client.federation.casting import Role
from habitude_client.federation.connection import DEADLINE, connect_as
from habitude_client.federation.joining import membership_of
from habitude_client.federation.past import public_past
from habitude_client.rehearsal.auditions import Audition
from habitude_client.state.folder import State
from habitude_protos.v1 import federation_pb2 as wire

_LEAST_INFLUENCE = 0.15
"""A teacher that moved the prior less than this is not to be thanked or blamed for it."""


def awaited_outcomes(state: State, roles: Sequence[Role]) -> dict[str, object] | None:
    """The setting `taught_by`: whom to judge, on the actions after which time."""
    teachers = sorted({role.offer.teacher for role in roles if role.share * role.trust >= _LEAST_INFLUENCE})
    span = state.journal.span()
    return {"teachers": teachers, "after": span[1] if span else 0} if teachers else None


def outcomes(state: State) -> dict[str, bool]:
    """Whether each teacher helped. Empty until there are enough actions that no audition has seen."""
    awaited, prior = state.journal.setting("taught_by"), state.prior
    if not awaited or not prior.taught:
        return {}
    past = public_past(state)
    audition = Audition.on(past, past.after(awaited["after"]))
    if audition is None:
        return {}
    return dict.fromkeys(
        awaited["teachers"], audition.likelihood(prior.taught) > audition.likelihood(prior.base)
    )


def report_outcomes(state: State) -> dict[str, bool]:
    """Send them once. The call is the consent."""
    if found := outcomes(state):
        with connect_as(membership_of(state)) as server:
            for teacher, helped in found.items():
                try:
                    server.ReportOutcome(
                        wire.ReportOutcomeRequest(teacher=teacher, helped=helped), timeout=DEADLINE
                    )
                except grpc.RpcError as error:
                    if error.code() is not grpc.StatusCode.NOT_FOUND:
                        raise
        state.journal.set(taught_by=None)
    return found
