"""The object that `habitude run` drives, and that the page, habits and routines plug into."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from typing import Protocol

from habitude_base.errors import HabitudeError
from habitude_client.acting.commands import Command
from habitude_client.acting.judging import Declined, Verdict, judge
from habitude_client.acting.proposal import Proposal
from habitude_client.acting.questions import Question
from habitude_client.acting.requests import Doubt, request_best
from habitude_client.deciding.ranking import Suggestion
from habitude_client.home.events import Event, to_datetime
from habitude_client.service import clock
from habitude_client.service.changes import Changes
from habitude_client.service.children import Jobs
from habitude_client.service.learning import Learning
from habitude_client.service.link import Link
from habitude_client.state import living
from habitude_client.state.folder import State

_log = logging.getLogger("habitude")

TICK_SECONDS = 1
_LEARNING_REST = 0.02


class Proposer(Protocol):
    """It is called in the service's loop, so it must be quick, and only while the hub is live."""

    def see(self, event: Event) -> Iterable[Proposal]:
        """An event that has just happened, and is in the journal. Those of a gap are not shown."""

    def tick(self, now: int) -> Iterable[Proposal]:
        """Called every second."""


class Resident:
    """Use it, and its state, only from the loop that it runs in."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.changes = Changes()
        self.jobs = Jobs(state, self.changes.announce)
        self.learning = Learning(state)
        self.link = Link(state, self._see, self.changes.announce)
        self.proposers: list[Proposer] = []
        self.listeners: list[Callable[[Verdict], None]] = []
        """Each is told what became of every proposal."""
        self._outbox: asyncio.Queue[Command] = asyncio.Queue()
        self._faults: set[tuple[type, type]] = set()

    async def suggest(
        self,
        kind: str | None = None,
        value: str | None = None,
        room: str | None = None,
        person: str | None = None,
        most: int | None = None,
    ) -> list[Suggestion]:
        await self.learning.level()
        return living.suggest(self.state, to_datetime(clock.now()), kind, value, room, person, most)

    async def do(
        self,
        kind: str | None = None,
        value: str | None = None,
        room: str | None = None,
        person: str | None = None,
    ) -> Command | Doubt:
        """Carry out the best candidate for a vague request, unless it is guarded or unsure."""
        await self.learning.insist()
        suggestions = await self.suggest(kind, value, room, person, most=1)
        best = request_best(self.state, suggestions, clock.now(), person)
        return best if isinstance(best, Doubt) else await self.send(best)

    async def send(self, command: Command) -> Command:
        """Send what `acting` has made: of a request by name, an answer or an undo."""
        try:
            await self.link.send(command)
        finally:
            self.changes.announce()
        return command

    async def live(self) -> None:
        """Until it is cancelled."""
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self.link.keep())
                group.create_task(self._tick())
                group.create_task(self.learning.keep_level(self.changes.follow(_LEARNING_REST)))
                while True:
                    await self._send_unasked(await self._outbox.get())
        finally:
            await self.jobs.stop()

    async def _send_unasked(self, command: Command) -> None:
        try:
            await self.send(command)
        except HabitudeError as error:
            _log.warning("Could not set %s: %s", command.proposal.thing, error)

    async def _tick(self) -> None:
        seen = None
        while True:
            # It moves when another process has written to the journal.
            if seen != (seen := self.state.journal.database.rows("PRAGMA data_version")):
                self.changes.announce()
                self.jobs.forget_erased()
            if self.link.may_act():
                self._consult(lambda proposer: proposer.tick(clock.now()))
            await asyncio.sleep(TICK_SECONDS)

    def _see(self, event: Event) -> None:
        self._consult(lambda proposer: proposer.see(event))

    def _consult(self, proposals: Callable[[Proposer], Iterable[Proposal]]) -> None:
        for proposer in self.proposers:
            try:
                for proposal in proposals(proposer):
                    self._follow_up(judge(self.state, proposal, clock.now()))
            except Exception as error:
                # One broken habit must not end the journal of a home, nor fill the log each second.
                if (fault := (type(proposer), type(error))) not in self._faults:
                    self._faults.add(fault)
                    _log.exception("%s failed.", type(proposer).__name__)

    def _follow_up(self, verdict: Verdict) -> None:
        proposal = verdict.proposal
        match verdict:
            case Command():
                self._outbox.put_nowait(verdict)
            case Question():
                _log.info("Asking whether to set %s to %s.", proposal.thing, proposal.value)
                self.changes.announce()
            case Declined():
                _log.debug("Not setting %s to %s: %s", proposal.thing, proposal.value, verdict.why)
        for listener in self.listeners:
            listener(verdict)
