"""YAML as pieces. Every scalar stays text, so `on`, `no` and `22:30` mean what they say."""

import re
from collections.abc import Collection, Iterator
from itertools import takewhile

import yaml

from habitude_base.errors import quoted, unknown
from habitude_client.home.typed import as_word, line_at
from habitude_client.routines.source import DEEPEST, Items, Piece, Place, Source, Table, Text, as_text

_UNPRINTABLE = re.compile("[^\t\n\r -~\x85\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def read_outline(source: Source) -> Piece:
    # Text pasted from a web page is indented with spaces that do not break.
    text = source.text.replace("\xa0", " ")
    if found := _UNPRINTABLE.search(text):
        place = Place(source.name, line_at(text, found.start()))
        raise place.mistake(f"there is a control character, {quoted(found[0])}. Save the file as UTF-8 text")
    try:
        documents = list(_Reader(source.name, yaml.parse(text, yaml.CSafeLoader)).documents())
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        typed = "".join(text.split("\n")[line : line + 1])
        raise Place(source.name, line + 1).mistake(_cause(typed, error)) from error
    match [each for each in documents if not is_blank(each)]:
        case []:
            raise Place(source.name, 1).mistake("the file is empty")
        case [_, second, *_]:
            raise second.place.mistake("a file holds one routine, and a second begins here")
        case only:
            return only[0]


def _cause(line: str, error: yaml.MarkedYAMLError) -> str:
    """libyaml says what it expected, and not what the writer did."""
    if re.match(r" *\t", line):
        return "indent with spaces, not tabs"
    if re.search(r":\s+>\s*-?\d", line):
        return "write `above` in place of >, which means something else in YAML"
    advice = ""
    if "mapping values are not allowed" in str(error.problem):
        advice = ". Line it up with the keys beside it, or put quotes around a text with a colon in it"
    elif error.context and "block" in error.context and "parsing" in error.context:
        advice = ". Line it up with the keys or dashes beside it"
    elif error.context and error.context_mark and "parsing a flow" in error.context:
        advice = f". A comma is missing, or the bracket in line {error.context_mark.line + 1} is not closed"
    return f"this is not valid YAML: {error.problem}{advice}"


def is_blank(piece: Piece) -> bool:
    return isinstance(piece, Text) and not piece.text


def rows(piece: Piece | None, example: str) -> tuple[tuple[Text, Piece], ...]:
    """The lines of a table. A dash before each is forgiven."""
    if piece is None or is_blank(piece):
        return ()
    parts = piece.items if isinstance(piece, Items) else (piece,)
    found: dict[str, tuple[Text, Piece]] = {}
    for part in parts:
        # Within braces, YAML takes `light.desk:on` for a key without a value.
        if not isinstance(part, Table) or any(
            is_blank(value) and ":" in key.text for key, value in part.rows
        ):
            raise part.place.mistake(f"expected lines like `{example}`, with a space after the colon")
        for key, value in part.rows:
            if key.text.casefold() in found:
                raise key.place.mistake(f"{quoted(key.text)} is given twice")
            found[key.text.casefold()] = key, value
    return tuple(found.values())


def fields(piece: Piece, known: Collection[str], example: str) -> dict[str, Piece]:
    """A table whose keys are ours, in any letter case, and with spaces or dashes for underscores."""
    found = {}
    for key, value in rows(piece, example):
        if (name := as_word(key.text)) not in known:
            raise key.place.mistake(unknown("key", key.text, known))
        if name in found:
            raise key.place.mistake(f"{quoted(key.text)} is given twice")
        found[name] = value
    return found


class _Reader:
    """It works from events, because libyaml's composer recurses without a limit."""

    def __init__(self, file: str, events: Iterator[yaml.Event]) -> None:
        self._file, self._events = file, events
        self._anchored: dict[str, Piece] = {}

    def documents(self) -> Iterator[Piece]:
        return (self._piece(event, 0) for event in self._events if isinstance(event, yaml.NodeEvent))

    def _piece(self, event: yaml.Event, depth: int) -> Piece:
        assert isinstance(event, yaml.NodeEvent) and event.start_mark  # noqa: PT018
        place = Place(self._file, event.start_mark.line + 1)
        if depth > DEEPEST:
            raise place.mistake(f"this is nested more than {DEEPEST} deep")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchored:
                raise place.mistake(unknown("anchor", str(event.anchor), self._anchored))
            return self._anchored[event.anchor]
        piece: Piece
        if isinstance(event, yaml.ScalarEvent):
            piece = Text(place, event.value.strip())
        else:
            inside = takewhile(lambda each: not isinstance(each, yaml.CollectionEndEvent), self._events)
            parts = tuple(self._piece(each, depth + 1) for each in inside)
            if isinstance(event, yaml.SequenceStartEvent):
                piece = Items(place, parts)
            else:
                keys = (as_text(key, "a name before the colon") for key in parts[::2])
                piece = Table(place, tuple(zip(keys, parts[1::2], strict=True)))
        if event.anchor:
            self._anchored[event.anchor] = piece
        return piece
