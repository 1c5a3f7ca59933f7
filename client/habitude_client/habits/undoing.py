"""The hub's own automations that people keep undoing."""

from collections import deque
from dataclasses import dataclass, field

from habitude_client.habits.timeline import By
from habitude_client.home.events import MINUTE, Event

_SOON = MINUTE
_REMEMBERED = 20
_FEWEST_UNDONE = 3


@dataclass(frozen=True, slots=True)
class Undone:
    automation: str | None
    """Its name, if the hub gave one."""
    thing: str
    value: str
    runs: int
    undone: int


@dataclass(slots=True)
class _Runs:
    last: int = 0
    undone: deque[bool] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))


class Undoing:
    def __init__(self) -> None:
        self._runs: dict[tuple[str | None, str, str], _Runs] = {}
        self._standing: dict[str, _Runs] = {}
        """For a thing that an automation changed last, that automation's runs."""

    def note(self, event: Event, value: str | None, by: By) -> None:
        if runs := self._standing.pop(event.thing, None):
            runs.undone[-1] = by is By.PERSON and event.at - runs.last <= _SOON
        if by is By.AUTOMATION and value:
            runs = self._runs.setdefault((event.person, event.thing, value), _Runs())
            runs.undone.append(False)
            runs.last, self._standing[event.thing] = event.at, runs

    def trim(self, before: int) -> None:
        """An automation that no longer runs has been mended or deleted."""
        self._runs = {deed: runs for deed, runs in self._runs.items() if runs.last >= before}

    def unwelcome(self) -> list[Undone]:
        """Those undone in at least a third of their latest runs."""
        return [
            Undone(*automation, len(runs.undone), sum(runs.undone))
            for automation, runs in self._runs.items()
            if sum(runs.undone) >= max(_FEWEST_UNDONE, len(runs.undone) / 3)
        ]
