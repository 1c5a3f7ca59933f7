"""Who is still in a round. A member that fails one task is not waited for again."""

import random
from collections.abc import Callable
from types import SimpleNamespace
from typing import cast

from flwr.app import Message, RecordDict
from flwr.serverapp import Grid

from habitude_base.errors import HabitudeError
from habitude_server.rounds.plan import FEWEST_MEMBERS, MOST_MEMBERS, Plan


class Roster:
    def __init__(self, grid: Grid, plan: Plan) -> None:
        self._grid = grid
        self._patience = plan.patience
        self._quorum = max(plan.members // 2 + 1, FEWEST_MEMBERS)
        self._dropped: set[int] = set()

    def call(self) -> Grid:
        """Who is here, as a strategy asks it. It counts the nodes, and then waits for as many again.

        With the live grid, that would be for ever if one had vanished in between.
        """
        present = [node for node in self._grid.get_node_ids() if node not in self._dropped]
        drawn = random.sample(present, min(len(present), MOST_MEMBERS))
        return cast(Grid, SimpleNamespace(get_node_ids=lambda: drawn))

    def ask(self, tasks: list[Message], is_sound: Callable[[RecordDict], object]) -> list[Message]:
        """The sound replies, in an order that does not depend on who was quickest."""
        sound = {
            reply.metadata.src_node_id: reply
            for reply in self._grid.send_and_receive(tasks, timeout=self._patience)
            if reply.has_content() and is_sound(reply.content)
        }
        self._dropped |= {task.metadata.dst_node_id for task in tasks} - sound.keys()
        if len(sound) < self._quorum:
            raise HabitudeError(
                f"Only {len(sound)} of {len(tasks)} members gave a usable answer in {self._patience:g} "
                f"seconds, and it needs {self._quorum} to go on."
            )
        return [sound[node] for node in sorted(sound)]
