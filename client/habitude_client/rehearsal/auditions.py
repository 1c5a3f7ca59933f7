"""Try models on a home's own past, as a new node would meet it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from habitude_client.deciding.arrays import Flags, Floats, Ints
from habitude_client.deciding.network import scores
from habitude_client.deciding.question import Example, Question, joined
from habitude_client.rehearsal.restarts import Past, spans
from habitude_protos.weights import Weights

FEWEST_ACTIONS = 30
"""With fewer, the best of many models is only the luckiest."""

_RESTART = 20
_MOST_RESTARTS = 32
_WORST_CHANCE = 1e-6
_ROUNDS = 60


@dataclass(frozen=True)
class Audition:
    """Many examples in one table, so that a model is tried on all of them in one pass."""

    rows: Question
    starts: Ints
    answers: Ints
    """For each example, the row at which it starts, and the row that was chosen."""
    actions: int
    """How many different ones the examples may be. Restarts overlap."""

    @classmethod
    def of(cls, examples: Sequence[Example], among: int | None = None) -> Self:
        starts = np.cumsum([0, *(len(question) for question, _ in examples[:-1])])
        answers = starts + [answer for _, answer in examples]
        rows = joined([question for question, _ in examples])
        return cls(rows, starts, answers, min(len(examples), among or len(examples)))

    @classmethod
    def on(cls, past: Past, actions: range) -> Self | None:
        """None where there are too few actions to judge by."""
        if len(actions) < FEWEST_ACTIONS:
            return None
        lengths = [_RESTART] * min(len(actions) // 5, _MOST_RESTARTS)
        examples = past.restarts(spans(actions, lengths, np.random.default_rng(0)))
        return cls.of(examples, len(actions)) if examples else None

    def chances(self, model: Weights) -> Floats:
        """By row. Those of one example sum to 1."""
        logits = scores(model, self.rows).astype(float)
        odds = np.exp(logits - self._spread(np.maximum.reduceat(logits, self.starts)))
        shares: Floats = odds / self._totals(odds)
        return shares

    def amended(self, chances: Floats, model: Weights, knows: Flags) -> Floats:
        """`chances`, once a model has shared out anew those of the rows that it knows."""
        said = (self.chances(model) + np.finfo(float).tiny) * knows
        return np.divide(
            said * self._totals(chances * knows), self._totals(said), chances.copy(), where=knows
        )

    def foretold(self, chances: Floats) -> Floats:
        """By example: the chance that was given to what happened."""
        return chances[self.answers] + _WORST_CHANCE

    def likelihood(self, model: Weights) -> float:
        """The mean logarithm. On a few hundred actions, the share of first choices is mostly noise."""
        return float(np.log(self.foretold(self.chances(model))).mean())

    def first_choice(self, model: Weights) -> float:
        return self.first_choice_of(self.chances(model))

    def first_choice_of(self, chances: Floats) -> float:
        """A tie is shared out."""
        best = chances == self._spread(np.maximum.reduceat(chances, self.starts))
        return float((best / self._totals(best.astype(float)))[self.answers].mean())

    def _totals(self, by_row: Floats) -> Floats:
        return self._spread(np.add.reduceat(by_row, self.starts))

    def _spread(self, by_example: Floats) -> Floats:
        return by_example.repeat(np.diff(self.starts, append=len(self.rows)))


def best_mixture(foretold: Floats) -> Floats:
    """The share of each row's model in the mixture that foretells best, by expectation-maximisation."""
    shares = np.full(len(foretold), 1 / len(foretold))
    for _ in range(_ROUNDS):
        shares = shares * (foretold / (shares @ foretold)).mean(1)
    return shares
