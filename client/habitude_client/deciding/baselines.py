"""Simple rules that a learner must beat to be worth having."""

from abc import abstractmethod
from collections import Counter

import numpy as np

from habitude_client.deciding.arrays import Floats, ranks
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.method import Method
from habitude_client.deciding.onlooker import Glance
from habitude_client.deciding.riot.chances import Calibration, Odds

_HOURS_A_PART = 6
_UNSEEN = 0.1
"""The count of what has never been done, so that nothing is impossible."""


class PartOfDay(Method[Counter[int]]):
    """What is done most often in this part of the day: night, morning, afternoon or evening."""

    def __init__(self, plan: Floorplan) -> None:
        super().__init__(plan)
        self._counts: list[Counter[int]] = [Counter() for _ in range(24 // _HOURS_A_PART)]

    def consider(self, glance: Glance, person: str | None) -> tuple[Floats, Counter[int]]:
        counts = self._counts[int(glance.hour) // _HOURS_A_PART]
        weights = np.array([counts.get(number, 0) for number in glance.number.tolist()]) + _UNSEEN
        return weights / weights.sum(), counts

    def learn(self, glance: Glance, notes: Counter[int], answer: int) -> None:
        notes[int(glance.number[answer])] += 1


class _FixedOrder(Method[Odds]):
    """A rule that learns nothing but how far to trust its own order."""

    def __init__(self, plan: Floorplan) -> None:
        super().__init__(plan)
        self._calibration = Calibration()

    @abstractmethod
    def priority(self, glance: Glance) -> Floats:
        """The higher, the sooner a candidate is suggested."""

    def consider(self, glance: Glance, person: str | None) -> tuple[Floats, Odds]:
        odds = self._calibration.odds(self.priority(glance))
        return odds.chances, odds

    def learn(self, glance: Glance, notes: Odds, answer: int) -> None:
        self._calibration.learn(notes, answer)


class Latest(_FixedOrder):
    """Things in the order of their latest change."""

    def priority(self, glance: Glance) -> Floats:
        return ranks(self.tracker.scene.changed_at[glance.thing]) / len(glance.thing)


class Undo(Latest):
    """Switch off what was switched on last. Failing that, switch on what was used last."""

    def priority(self, glance: Glance) -> Floats:
        scene = self.tracker.scene
        switched_on = scene.on[glance.thing] * (scene.uses[glance.thing] > 0)
        first: Floats = super().priority(glance) + switched_on
        return first
