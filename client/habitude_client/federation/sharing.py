"""Show what this home's teacher holds, give it to a server or a file, and take it back."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from habitude_base.errors import HabitudeError
from habitude_base.progress import Progress, unwatched
from habitude_client.federation.connection import DEADLINE, check_reachable, connect_as
from habitude_client.federation.failures import Refused
from habitude_client.federation.joining import membership_of
from habitude_client.federation.teacher import make_teacher, write_teacher
from habitude_client.habits.lending import in_words
from habitude_client.state.erasing import unless_erased
from habitude_client.state.folder import State
from habitude_client.state.membership import Membership
from habitude_protos.descriptor import bucket_in_words
from habitude_protos.teacher import Skill, Teacher
from habitude_protos.v1 import federation_pb2 as wire
from habitude_protos.vocabulary import Kind, RoomType


@dataclass(frozen=True)
class Held:
    room_type: RoomType
    kind: Kind
    controllable: bool
    count: str


@dataclass(frozen=True)
class Preview:
    """All that a teacher holds, and what was kept out of it."""

    things: tuple[Held, ...]
    use: dict[Kind, float]
    skill: Skill
    model_bytes: int
    habits: tuple[str, ...]
    left_out: tuple[str, ...]


def preview(state: State, teacher: Teacher) -> Preview:
    home = state.home
    return Preview(
        tuple(Held(*holding, bucket_in_words(bucket)) for holding, bucket in teacher.home.buckets.items()),
        {kind: tenths / 10 for kind, tenths in teacher.home.uses.items()},
        teacher.skill,
        len(teacher.to_wire().model),
        in_words(teacher.habits),
        tuple(thing.id for thing in home.things if home.is_private(thing)),
    )


def share(
    state: State,
    to: Path | None = None,
    agrees: Callable[[Preview], bool] = lambda _: True,
    progress: Progress = unwatched,
) -> Preview:
    """Make a teacher and, if the resident agrees to its preview, write it to a file or else send it."""
    membership = None if to else membership_of(state)
    if membership:
        # A server that is down should be reported before the work.
        check_reachable(membership)
    with unless_erased(state) as check:
        teacher = make_teacher(state, progress)
        shown = preview(state, teacher)
        if not agrees(shown):
            raise HabitudeError("Nothing was shared.")
        check()
        if membership:
            _send(state, membership, teacher, check)
        elif to:
            write_teacher(to, teacher)
    return shown


def _send(state: State, membership: Membership, teacher: Teacher, check: Callable[[], None]) -> None:
    before = state.journal.setting("shared")
    # Noted first, so that forgetting withdraws it even after a kill or a reply that was lost.
    state.journal.set(shared={"span": state.journal.span()})
    try:
        with connect_as(membership) as server:
            server.Share(wire.ShareRequest(teacher=teacher.to_wire()), timeout=DEADLINE)
    except Refused:
        state.journal.set(shared=before)
        raise
    state.journal.set(withdrawal_due=None)
    try:
        check()
    except HabitudeError:
        state.journal.set(withdrawal_due=True)
        withdraw(state)
        raise


def withdraw(state: State) -> bool:
    """Delete this home's teacher from the server, and say whether there was one."""
    with connect_as(membership_of(state)) as server:
        reply = server.Withdraw(wire.WithdrawRequest(), timeout=DEADLINE)
    state.journal.set(shared=None, withdrawal_due=None)
    return reply.withdrawn
