"""Make this home's teacher, show what it holds, and give it to a server or a file."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.message import DecodeError

from habitude_base.errors import HabitudeError
from habitude_base.files import read_limited, write_private
from habitude_base.progress import Progress, unwatched
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.federation.connection import DEADLINE, check_reachable, connect_as
from habitude_client.federation.describing import describe, public_part
from habitude_client.federation.failures import Refused
from habitude_client.federation.joining import membership_of
from habitude_client.habits.lending import in_words, lendable
from habitude_client.home.model import Home
from habitude_client.rehearsal.restarts import Past
from habitude_client.state.erasing import unless_erased
from habitude_client.state.folder import State
from habitude_client.state.locks import only_one
from habitude_client.state.membership import Membership
from habitude_protos.descriptor import bucket_in_words
from habitude_protos.protocol import LARGEST_MESSAGE
from habitude_protos.teacher import Skill, Teacher
from habitude_protos.v1 import federation_pb2 as wire
from habitude_protos.vocabulary import Kind, RoomType
lazy from habitude_client.training.graduating import graduate

FEWEST_ACTIONS = 100

_FILE_HEADER = b"habitude teacher 1\n"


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


def public_past(state: State, part: Home | None = None) -> Past:
    """Private things' events are dropped before anything is counted, so nothing after depends on them."""
    with state.journal.database.reading():
        return Past.latest(Floorplan(public_part(part or state.home)), state.journal.events())


def make_teacher(state: State, progress: Progress = unwatched) -> Teacher:
    past = public_past(state)
    if len(past) < FEWEST_ACTIONS:
        raise HabitudeError(
            f"{state.home.name} has {len(past)} actions that can be taught, and a teacher needs "
            f"{FEWEST_ACTIONS}. Import more history, or wait a few days."
        )
    with only_one(state.folder, "training"):
        model, skill = graduate(state.prior.best, past, progress)
    return Teacher(describe(state, past.plan.things), skill, model, lendable(state))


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
            write_private(to, _FILE_HEADER + teacher.to_wire().SerializeToString())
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


def read_teacher(path: Path) -> Teacher:
    content = read_limited(path, LARGEST_MESSAGE)
    if not content.startswith(_FILE_HEADER):
        raise HabitudeError(
            f"{path} is not a teacher that this habitude can read. `share --to FILE` makes one."
        )
    try:
        return Teacher.from_wire(wire.Teacher.FromString(content.removeprefix(_FILE_HEADER)))
    except DecodeError:
        raise HabitudeError(f"{path} is damaged. Copy it again.") from None
    except HabitudeError as error:
        raise HabitudeError(f"{path}: {error}") from error
