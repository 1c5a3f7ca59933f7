"""The members' end of the post: a replica hands out the task in hand, and takes in the answers."""

import asyncio
import time
from contextlib import suppress

from habitude_base.errors import HabitudeError
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_server.keys import BAN
from habitude_server.rounds import keys
from habitude_server.rounds.glances import pauses
from habitude_server.stores import Store

LONGEST_WAIT = 20
"""Seconds for which a call is held. Routers drop a connection that is silent for a minute."""


class Post:
    """However many members wait on a replica, it asks the store only once whether the turn has changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._watches: dict[bytes, asyncio.Task[None]] = {}
        self._posted = wire.PostRecord()
        self._reading = asyncio.Lock()

    async def turn(self) -> wire.Turn:
        return wire.Turn.FromString(await self._store.get(keys.TURN) or b"")

    async def await_turn(self, member: str, seen: wire.Turn) -> wire.Turn:
        """Note that the member is ready, and give the turn when it changes or the wait is over."""
        turn = await self.turn()
        # One who is about to hear that its round has ended will not stay for the next.
        if turn.round and seen.round in (0, turn.round):
            await self._note_ready(member, turn)
        if turn != seen:
            return turn
        key = turn.SerializeToString()
        if key not in self._watches:
            self._watches[key] = asyncio.create_task(self._watch(turn))
            self._watches[key].add_done_callback(lambda _: self._watches.pop(key))
        await asyncio.wait([self._watches[key]])
        return await self.turn()

    async def task_for(self, member: str, turn: wire.Turn) -> wire.Task | None:
        async with self._reading:
            if turn.task and self._posted.turn != turn:
                self._posted = wire.PostRecord.FromString(await self._store.get(keys.TASK) or b"")
        return self._posted.task if self._posted.turn == turn and member in self._posted.members else None

    async def hand_in(self, member: str, turn: wire.Turn, answer: wire.Answer) -> None:
        """Only a member's first answer counts, and only while its task is in hand."""
        if task := await self.task_for(member, turn):
            # What is too large to be the model counts as declining, so that the round does not wait for it.
            kept = answer if len(answer.model) <= len(task.model) else wire.Answer()
            request = wire.AnswerTaskRequest(turn=turn, answer=kept)
            request.DiscardUnknownFields()
            await self._store.commit(
                {keys.ANSWER + member: request.SerializeToString()},
                {keys.TURN: turn.SerializeToString(), keys.ANSWER + member: None},
            )

    def release(self) -> None:
        """Let those who wait go, so that the server can stop."""
        for watch in self._watches.values():
            watch.cancel()

    async def _note_ready(self, member: str, turn: wire.Turn) -> None:
        key = keys.READY + member
        noted, banned = await self._store.get_many([key, BAN + member])
        # A home whose teacher is not trusted does not train the common model either.
        if not banned and float(noted or 0) < time.time() - LONGEST_WAIT / 2:
            await self._store.commit({key: b"%d" % time.time()}, {keys.TURN: turn.SerializeToString()})

    async def _watch(self, seen: wire.Turn) -> None:
        # Those who wait read the turn again themselves, and so hear of a failing store.
        pause = pauses()
        with suppress(TimeoutError, HabitudeError):
            async with asyncio.timeout(LONGEST_WAIT):
                while await self.turn() == seen:
                    await asyncio.sleep(next(pause))
