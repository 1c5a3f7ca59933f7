"""A home's own teacher, and the file that carries one to another node."""

from pathlib import Path

from google.protobuf.message import DecodeError

from habitude_base.errors import HabitudeError
from habitude_base.files import read_limited, write_private
from habitude_base.progress import Progress, unwatched
from habitude_client.federation.describing import describe
from habitude_client.federation.past import past_to_train_on
from habitude_client.habits.lending import lendable
from habitude_client.state.folder import State
from habitude_client.state.locks import only_one
from habitude_protos.protocol import LARGEST_MESSAGE
from habitude_protos.teacher import Teacher
from habitude_protos.v1 import federation_pb2 as wire
lazy from habitude_client.training.graduating import graduate

_FILE_HEADER = b"habitude teacher 1\n"


def make_teacher(state: State, progress: Progress = unwatched) -> Teacher:
    past = past_to_train_on(state, "a teacher")
    with only_one(state.folder, "training"):
        model, skill = graduate(state.prior.best, past, progress)
    home = describe(state, past.plan.things, progress)
    progress("Finding habits", 0)
    return Teacher(home, skill, model, lendable(state))


def write_teacher(path: Path, teacher: Teacher) -> None:
    write_private(path, _FILE_HEADER + teacher.to_wire().SerializeToString())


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
