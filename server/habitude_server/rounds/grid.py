"""Flower's Grid over our own post, so that only messages travel and each node runs the app that it has."""

import asyncio
from collections.abc import Coroutine, Iterable
from time import monotonic, sleep
from typing import Any

from flwr.app import Error, Message, RecordDict
from flwr.common.constant import ErrorCode
from flwr.serverapp import Grid
from flwr.supercore.run import Run

from habitude_protos.flower import answer_from_wire, enter_round, task_to_wire
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_protos.weights import BadModel
from habitude_server.rounds.dispatch import Dispatch
from habitude_server.rounds.glances import pauses

_PAUSE_A_MEMBER = 0.0002
"""Seconds more between looks for answers, since each asks about every member who has not answered."""


class PostGrid(Grid):
    """Flower blocks, so use this from a thread beside the event loop that made it.

    Messages that are pushed together must have the same content, as a strategy's do. They replace the last.
    """

    def __init__(self, dispatch: Dispatch, number: int) -> None:
        self._dispatch = dispatch
        self._loop = asyncio.get_running_loop()
        self._members: dict[int, str] = {}
        self._pending: dict[str, Message] = {}
        self.set_run(Run.create_empty(number))

    def set_run(self, run: Run) -> None:
        self._run = run
        enter_round(run.run_id)

    @property
    def run(self) -> Run:
        return self._run

    def create_message(
        self,
        content: RecordDict,
        message_type: str,
        dst_node_id: int,
        group_id: str,
        ttl: float | None = None,
    ) -> Message:
        return Message(content, dst_node_id, message_type, ttl=ttl, group_id=group_id)

    def get_node_ids(self) -> Iterable[int]:
        """A member's id is 64 bits in hexadecimal, and a Flower node's is 64 bits."""
        ready = {int(member, 16): member for member in self._wait(self._dispatch.ready())}
        self._members |= ready
        return list(ready)

    def push_messages(self, messages: Iterable[Message]) -> Iterable[str]:
        self._pending = {self._members[message.metadata.dst_node_id]: message for message in messages}
        if first := next(iter(self._pending.values()), None):
            self._wait(self._dispatch.post(task_to_wire(first.content), list(self._pending)))
        return list(self._pending)

    def pull_messages(self, message_ids: Iterable[str]) -> Iterable[Message]:
        answers = self._wait(self._dispatch.collect([each for each in message_ids if each in self._pending]))
        return [_reply(self._pending.pop(member), answer) for member, answer in answers.items()]

    def send_and_receive(
        self, messages: Iterable[Message], *, timeout: float | None = None
    ) -> Iterable[Message]:
        ids = list(self.push_messages(messages))
        deadline = monotonic() + (float("inf") if timeout is None else timeout)
        replies: list[Message] = []
        pause = pauses()
        while self._pending and monotonic() < deadline:
            sleep(next(pause) + _PAUSE_A_MEMBER * len(self._pending))
            replies += self.pull_messages(ids)
        return replies

    def _wait[T](self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()


def _reply(task: Message, answer: wire.Answer) -> Message:
    try:
        return Message(answer_from_wire(answer), reply_to=task)
    except BadModel as error:
        return Message(Error(ErrorCode.CLIENT_APP_RAISED_EXCEPTION, error.fault), reply_to=task)
