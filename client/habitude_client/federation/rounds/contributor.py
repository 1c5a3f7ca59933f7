"""What a home does with a round's models. It knows only the public past, so nothing else can reach them."""

from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np

from habitude_base.errors import HabitudeError
from habitude_client.deciding.portable import NAMES
from habitude_client.deciding.question import Example
from habitude_client.federation.past import past_to_train_on
from habitude_client.federation.rounds.judging import held_out, judge
from habitude_client.rehearsal.restarts import Past, spans
from habitude_client.state.folder import State
from habitude_protos.rounds import Verdict, digest
from habitude_protos.weights import Weights
lazy from habitude_client.training.fitting import fit

_RESTARTS = [20] * 30 + [50] * 20
"""A common model is for new nodes, so it trains on what they would meet."""
_WEIGHT_OF_FIRST_USES = 3
"""They are much of what a new node meets. This gave recorded homes a point in their first ten actions."""
_STEPS = 10
_RATE = 2e-3
"""At 7e-3, recorded homes that took no part gained nothing in their first ten actions."""


class Contributor:
    """The same past and the same model always give the same bytes."""

    def __init__(self, past: Past) -> None:
        earlier, _ = past.split()
        examples = past.restarts(spans(earlier, _RESTARTS, np.random.default_rng(0)))
        if not examples or (audition := held_out(past)) is None:
            raise HabitudeError(
                "This home's actions hardly ever repeat a value, so a round has nothing to train on."
            )
        self._examples = examples + _WEIGHT_OF_FIRST_USES * list(_first_uses(examples))
        self._held_out = audition

    @classmethod
    def of(cls, state: State) -> Self:
        return cls(past_to_train_on(state, "a round"))

    def train(self, model: Weights) -> Weights:
        # Seeded by the model, so that each pass draws other examples.
        seed = int.from_bytes(digest(model)[:4])
        return fit(model, self._examples, steps=_STEPS, rate=_RATE, decay=0, seed=seed)

    def judge(self, model: Weights, incumbent: Weights) -> Verdict:
        return judge(model, incumbent, self._held_out)


def _first_uses(examples: Iterable[Example]) -> Iterator[Example]:
    """Each as a choice among the unused candidates alone, so that it teaches which, and not how often."""
    column = NAMES.index("never_used")
    for question, answer in examples:
        unused = np.flatnonzero(question.features[:, column])
        if answer in unused and len(unused) > 1:
            yield Example(question.rows(unused), int(unused.searchsorted(answer)))
