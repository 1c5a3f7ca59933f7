"""What a person typed, in pieces that each know their file and line."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from habitude_base.errors import HabitudeError
from habitude_base.files import MIB
from habitude_client.home.typed import as_typed, read_typed

LARGEST_FILE = MIB
DEEPEST = 40


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    text: str

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(str(path), read_typed(path, LARGEST_FILE))

    @classmethod
    def typed(cls, name: str, text: str) -> Self:
        return cls(name, as_typed(text, name))


@dataclass(frozen=True, slots=True)
class Place:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"

    def mistake(self, message: str) -> HabitudeError:
        return HabitudeError(f"{self}: {message}.")


@dataclass(frozen=True, slots=True)
class Text:
    place: Place
    text: str


@dataclass(frozen=True, slots=True)
class Items:
    place: Place
    items: tuple[Piece, ...]


@dataclass(frozen=True, slots=True)
class Table:
    place: Place
    rows: tuple[tuple[Text, Piece], ...]


type Piece = Text | Items | Table


def as_text(piece: Piece, wanted: str) -> Text:
    if not isinstance(piece, Text) or not piece.text:
        raise piece.place.mistake(f"expected {wanted}")
    return piece
