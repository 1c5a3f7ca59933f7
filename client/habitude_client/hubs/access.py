"""How a node reaches its hub, in a file that only its owner can read."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum, auto
from pathlib import Path

from habitude_base.files import MIB
from habitude_base.stored import StoredFile


class HubKind(StrEnum):
    HOME_ASSISTANT = auto()
    MQTT = auto()
    THINGS = auto()


@dataclass(frozen=True)
class Access:
    kind: HubKind
    url: str = ""
    """For Thing Descriptions, the one origin that the user and the secret may be sent to."""
    user: str | None = None
    secret: str | None = field(default=None, repr=False)
    """A token or a password."""
    authority: str | None = field(default=None, repr=False)
    """A certificate in PEM to trust, in place of the system's."""
    rooms: list[str] = field(default_factory=list)
    """Only these, if any are given."""
    descriptions: list[tuple[str, str]] = field(default_factory=list, repr=False)
    """Thing Descriptions: where each came from, and its text."""


_FILE = StoredFile(
    "hub.json",
    "access",
    lambda stored: Access(**stored | {"kind": HubKind(stored["kind"])}),
    "Connect the hub again with `init --update`.",
    limit=64 * MIB,
)


def read_access(folder: Path) -> Access | None:
    return _FILE.read(folder)


def access_stamp(folder: Path) -> tuple[int, int] | None:
    """It changes whenever the file is written, and costs no parsing."""
    try:
        found = (folder / _FILE.name).stat()
    except FileNotFoundError:
        return None
    return found.st_ino, found.st_mtime_ns


def write_access(folder: Path, access: Access) -> None:
    _FILE.write(folder, asdict(access))
