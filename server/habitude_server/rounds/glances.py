"""How long to wait between looks at the store, for something that may take a moment or many minutes."""

import time
from collections.abc import Iterator

_SOONEST, _LATEST = 0.002, 0.25
_DELAY = 0.05
"""Of the time waited so far: all that looking less often can add to it."""


def pauses() -> Iterator[float]:
    began = time.monotonic()
    while True:
        yield min(_SOONEST + _DELAY * (time.monotonic() - began), _LATEST)
