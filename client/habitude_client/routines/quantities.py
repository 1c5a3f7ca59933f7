"""Numbers, durations, shares and hours, as people type and read them."""

import math
import re

from habitude_base.errors import HabitudeError, quoted
from habitude_client.home.durations import read_duration
from habitude_client.home.events import SECOND
from habitude_client.home.hours import Hours, hours_in
from habitude_client.home.typed import AMOUNT, YES_OR_NO, to_number
from habitude_client.routines.source import Piece, as_text

NUMBER = rf"-?{AMOUNT}"


def read_number(piece: Piece, least: float, most: float, unit: str = "") -> float:
    typed = as_text(piece, "a number")
    found = re.fullmatch(rf"({NUMBER})\s*(?:{unit})?", typed.text, re.IGNORECASE)
    if not found or not least <= to_number(found[1]) <= most:
        raise typed.place.mistake(f"expected a number from {least:g} to {most:g}, not {quoted(typed.text)}")
    return to_number(found[1])


def read_share(piece: Piece, least: float, most: float) -> float:
    typed = as_text(piece, "a share, such as 10%")
    if found := re.fullmatch(rf"({NUMBER})\s*(%?)", typed.text):
        share = to_number(found[1]) / (100 if found[2] else 1)
        if least <= share <= most:
            return share
    raise typed.place.mistake(f"expected {100 * least:g}% to {100 * most:g}%, not {quoted(typed.text)}")


def read_seconds(piece: Piece, most: float = 366 * 86_400) -> float:
    typed = as_text(piece, "a duration, such as 5 min")
    try:
        seconds = read_duration(typed.text) / SECOND
    except HabitudeError as error:
        raise typed.place.mistake(str(error).removesuffix(".")) from error
    if not 1 <= seconds <= most:
        raise typed.place.mistake(f"expected from 1 s to {spoken(most)}, not {quoted(typed.text)}")
    return seconds


def read_hours(piece: Piece) -> Hours:
    typed = as_text(piece, "two times, such as 21:30 and 02:00")
    if hours := hours_in(typed.text):
        return hours
    raise typed.place.mistake(f"expected two times, such as 21:30 and 02:00, not {quoted(typed.text)}")


def read_yes(piece: Piece) -> bool:
    typed = as_text(piece, "yes or no")
    if typed.text.lower() not in YES_OR_NO:
        raise typed.place.mistake(f"expected yes or no, not {quoted(typed.text)}")
    return YES_OR_NO[typed.text.lower()]


def spoken(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size or seconds == size < 86_400:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"


def roughly(count: int) -> str:
    return f"{count:,}" if count < 10**12 else f"about 10^{round(math.log10(count))}"
