"""The holder's end of the post: it puts one task at a time in the store, and collects the answers."""

import time

from habitude_base.errors import HabitudeError
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_server.keys import BAN, MEMBER
from habitude_server.rounds import keys
from habitude_server.rounds.lease import INTERRUPTED, Lease
from habitude_server.rounds.post import LONGEST_WAIT
from habitude_server.stores import Values, records_of

_STILL_THERE = 3 * LONGEST_WAIT
"""Seconds for which a member's word that it is ready holds good."""


class Dispatch:
    def __init__(self, lease: Lease) -> None:
        self._lease = lease
        self._asked: list[str] = []

    async def open(self) -> None:
        await self._write({keys.TURN: wire.Turn(round=self._lease.record.number).SerializeToString()})

    async def ready(self) -> set[str]:
        """Those who have called lately, and those who were too busy with the last task to."""
        since = time.time() - _STILL_THERE
        stamps = self._lease.store.scan(keys.READY)
        ready = [key.removeprefix(keys.READY) async for key, at in stamps if float(at) > since]
        return {*ready, *self._asked}

    async def post(self, task: wire.Task, members: list[str]) -> None:
        """The answers to the last task are deleted as this one appears."""
        record = self._lease.record
        record.stage = wire.STAGE_JUDGING if task.incumbent else wire.STAGE_TRAINING
        record.task, record.members, record.answered = record.task + 1, len(members), 0
        turn = wire.Turn(round=record.number, task=record.task)
        await self._write(
            {
                keys.TURN: turn.SerializeToString(),
                keys.TASK: wire.PostRecord(turn=turn, task=task, members=members).SerializeToString(),
                **{keys.ANSWER + member: None for member in self._asked},
            }
        )
        self._asked = members

    async def collect(self, members: list[str]) -> dict[str, wire.Answer]:
        """The answers of those among them who have given one. One who is banned or has gone declines."""
        if self._lease.closed:
            raise HabitudeError(INTERRUPTED)
        found = await records_of(self._lease.store, members, keys.ANSWER, MEMBER, BAN)
        answers = {}
        for member, (stored, membership, ban) in found.items():
            if ban or not membership:
                answers[member] = wire.Answer()
            elif stored:
                answers[member] = wire.AnswerTaskRequest.FromString(stored).answer
        self._lease.record.answered += len(answers)
        return answers

    async def _write(self, writes: Values) -> None:
        if self._lease.closed or not await self._lease.write(writes):
            raise HabitudeError(INTERRUPTED)
