"""What residents have said no to."""

import bisect
from collections.abc import Iterator

from habitude_client.home.events import MINUTE, Refusal

_HOLDS = 5 * MINUTE
"""For how long a refused candidate stays at the end of the list."""


class Refusals:
    """A refusal is learned from only once time has passed it, so it may be heard any time before that."""

    def __init__(self) -> None:
        self.serial = 0
        """Of the last one heard."""
        self._coming: list[Refusal] = []
        self._passed: list[Refusal] = []

    def hear(self, serial: int, refusal: Refusal) -> None:
        self.serial = serial
        bisect.insort(self._coming, refusal, key=lambda each: each.at)

    def due(self, at: int) -> Iterator[Refusal]:
        """Those that an event at this time passes, each once."""
        while self._coming and self._coming[0].at <= at:
            refusal = self._coming.pop(0)
            self._passed = [each for each in self._passed if each.at + _HOLDS > refusal.at] + [refusal]
            yield refusal

    def standing(self, at: int) -> list[Refusal]:
        # The journal dates a refusal a millisecond after an event of the same instant.
        return [each for each in self._passed + self._coming if each.at - 1 <= at < each.at + _HOLDS]

    def settle(self) -> None:
        """An action has answered the request."""
        self._passed = []
