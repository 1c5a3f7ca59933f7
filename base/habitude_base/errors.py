"""The one error type that users see, and words for its messages."""

from collections.abc import Iterable
lazy import difflib

_LONGEST_QUOTE = 80
_MOST_LISTED = 20


class HabitudeError(Exception):
    """Something that the user can mend. Its one line says what happened, where, and what to do next."""


class StorageError(HabitudeError):
    """A disk is full, a file is damaged, or the like. What was asked for is not at fault."""


def quoted(text: object) -> str:
    """Someone's text as it may stand in a one-line message: escaped, and cut if it is long."""
    shown = str(text)
    return repr(shown if len(shown) <= _LONGEST_QUOTE else shown[:_LONGEST_QUOTE] + "…")


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is not known, and what may have been meant."""
    by_folded = {option.casefold(): str(option) for option in known}
    typed, complaint = name.casefold()[:_LONGEST_QUOTE], f"unknown {what} {quoted(name)}"
    nearest = difflib.get_close_matches(typed, by_folded, n=1)
    if nearest := nearest or sorted((each for each in by_folded if typed and typed in each), key=len):
        return f"{complaint}; the nearest known is {quoted(by_folded[nearest[0]])}"
    if 0 < len(by_folded) <= _MOST_LISTED:
        return f"{complaint}; the known ones are {', '.join(map(quoted, by_folded.values()))}"
    return complaint


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
