"""rIoT as a home's only decider, to be scored beside the others."""

from habitude_client.deciding.arrays import Floats
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.method import Method
from habitude_client.deciding.onlooker import Glance
from habitude_client.deciding.riot.voice import Say, Voice


class RiotAlone(Method[Say]):
    def __init__(self, plan: Floorplan) -> None:
        super().__init__(plan)
        self._voice = Voice()

    def consider(self, glance: Glance, person: str | None) -> tuple[Floats, Say]:
        say = self._voice.consider(self.tracker.scene, glance, person)
        return say.chances, say

    def learn(self, glance: Glance, notes: Say, answer: int) -> None:
        self._voice.learn(notes, answer)
