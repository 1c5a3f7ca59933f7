"""Text as people type it and editors save it."""

import re
import unicodedata
from pathlib import Path

from habitude_base.errors import HabitudeError
from habitude_base.files import read_limited

YES_OR_NO = frozendict(yes=True, true=True, no=False, false=False)
# Three digits after a comma could be thousands or a fraction, so they are neither.
AMOUNT = r"(?:\d{1,9}(?:\.\d{1,9}|,\d{1,2}(?!\d))?|\.\d{1,9})"


def read_typed(path: Path, limit: int) -> str:
    try:
        return as_typed(read_limited(path, limit).decode("utf-8-sig"), str(path))
    except UnicodeDecodeError as error:
        raise HabitudeError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def as_typed(text: str, name: str) -> str:
    """Refuses what comes along when an example is copied from a page."""
    if fence := re.search(r"^```", text, re.MULTILINE):
        raise HabitudeError(
            f"{name}, line {line_at(text, fence.start())}: a code fence was pasted with the text. "
            "Delete the lines that begin with ```."
        )
    return text


def to_number(text: str) -> float:
    return float(text.replace(",", "."))


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def folded(name: str) -> str:
    """The same in any letter case, and however an editor stores accents."""
    return unicodedata.normalize("NFC", name.casefold())


def as_word(typed: str) -> str:
    """One of our own words, such as `living_room`, from "Living room" or "living-room"."""
    return re.sub(r"[\s-]+", "_", folded(typed.strip()))
