"""Numbers as spreadsheets write them."""

import re
from collections.abc import Callable, Iterable

from habitude_base.errors import HabitudeError, quoted

_GAPS = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}’"
_DECIMAL_COMMA = rf"\d+,\d+|\d{{1,3}}(?:[.{_GAPS}]\d{{3}})+,\d+"
_GROUPED = rf"\d{{1,3}}(?:(?:[,{_GAPS}]\d{{3}})+\.\d+|(?:[{_GAPS}]\d{{3}})+)"
SPELLED = rf"[-−]?(?:{_DECIMAL_COMMA}|{_GROUPED})|−\d+(?:\.\d+)?"
"""Each number that `float` cannot read as it stands."""

_SPELLED = re.compile(SPELLED)
_WITH_COMMA = re.compile(rf"[-−]?(?:{_DECIMAL_COMMA})")
_WITH_POINT = re.compile(rf"[-−]?[\d,{_GAPS}]+\.\d+")
_EITHER = re.compile(r"[-−]?[1-9]\d{0,2},\d{3}")


class NumberReader:
    """Reads one file's values. It calls `every_value` once, if 1,234 needs another to settle it."""

    def __init__(self, every_value: Callable[[], Iterable[str]]) -> None:
        self._every_value = every_value
        self._decimal_comma: bool | None = None

    def plain(self, text: str) -> str:
        """A number as `float` reads it, and anything else as it came."""
        if not _SPELLED.fullmatch(text):
            return text
        has_comma = self._settled(text) if _EITHER.fullmatch(text) else _WITH_COMMA.fullmatch(text)
        digits = re.sub(f"[{'.' if has_comma else ','}{_GAPS}]", "", text)
        return digits.replace(",", ".").replace("−", "-")

    def _settled(self, text: str) -> bool:
        if self._decimal_comma is None:
            shown = {_shows_decimal_comma(each.strip()) for each in self._every_value()} - {None}
            if len(shown) != 1:
                raise HabitudeError(
                    f"the comma in {quoted(text)} could mark thousands or a fraction. "
                    "Save the file with decimal points, and without separators of thousands."
                )
            self._decimal_comma = True in shown
        return self._decimal_comma


def _shows_decimal_comma(text: str) -> bool | None:
    if _WITH_POINT.fullmatch(text):
        return False
    return True if _WITH_COMMA.fullmatch(text) and not _EITHER.fullmatch(text) else None
