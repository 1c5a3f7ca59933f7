"""Work that `habitude run` gives to a child process, so that torch and gRPC never enter its own.

A job is any module-level function of an open state, a `Parent` and arguments that JSON can hold. Its module
must import its work lazily. Parent and child talk in lines of JSON.
"""

import json
import os
import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Concatenate, TextIO

from habitude_base.errors import HabitudeError
from habitude_base.plain import plain
from habitude_client.state.folder import State
lazy from habitude_client.federation import joining, learning, outcomes, sharing

type Work[**P] = Callable[Concatenate[State, Parent, P], object]

_NICENESS = 15


class Parent:
    """The resident process, as a job sees it."""

    def __init__(self, says: TextIO, hears: TextIO) -> None:
        self._says, self._hears = says, hears
        self._last = "", 0.0

    def progress(self, stage: str, done: float) -> None:
        if (rounded := (stage, round(done, 2))) != self._last:
            self._last = rounded
            self.tell(progress=rounded)

    def agrees(self, preview: object) -> bool:
        """Show the resident something, and wait for their yes or no."""
        self.tell(preview=preview)
        return self._says.readline().strip() == "true"

    def tell(self, **message: object) -> None:
        print(json.dumps(plain(message)), file=self._hears, flush=True)


def join(state: State, parent: Parent, invite: str) -> object:
    return joining.join(state, invite)


def leave(state: State, parent: Parent, force: bool = False) -> None:
    joining.leave(state, force=force)


def teachers(state: State, parent: Parent, room: str | None = None, thing: str | None = None) -> object:
    return learning.find_teachers(state, room, thing, parent.progress)


def learn(state: State, parent: Parent, room: str | None = None, thing: str | None = None) -> object:
    return learning.learn(state, room, thing, progress=parent.progress)


def share(state: State, parent: Parent) -> object:
    return sharing.share(state, agrees=parent.agrees, progress=parent.progress)


def report_outcomes(state: State, parent: Parent) -> object:
    return outcomes.report_outcomes(state)


def withdraw(state: State, parent: Parent) -> bool:
    return sharing.withdraw(state)


def obey(orders: TextIO, replies: TextIO) -> None:
    parent = Parent(orders, replies)
    # Through the pipe, since an invite on a command line could be read by other users.
    order = json.loads(orders.readline())
    try:
        with State.open(Path(order["folder"])) as state:
            result = pkgutil.resolve_name(order["work"])(state, parent, *order["given"], **order["named"])
        parent.tell(result=result)
    except HabitudeError as error:
        parent.tell(error=str(error))
    except MemoryError:
        parent.tell(error="There is not enough memory. The node is unchanged.")


def main() -> None:
    os.nice(_NICENESS)
    # Whatever a library prints must not be taken for a message.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    obey(sys.stdin, replies)


if __name__ == "__main__":
    main()
