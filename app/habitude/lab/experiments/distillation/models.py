"""Teachers and students. Each has columns and labels only for what it has met (figure 1)."""

from collections.abc import Sequence

import numpy as np

from habitude import distil
from habitude.lab.experiments.designs import DistillationDesign
from habitude.lab.experiments.distillation.users import Use, User
from habitude.lab.simulator.chance import Dice
from habitude_client.deciding.arrays import Flags, Floats, Ints
from habitude_client.training.perceptron import Perceptron

_TEACHER_EPOCHS = 20
_TEACHER_BATCH = 64
_TEACHER_RATE = 0.005


class Model:
    def __init__(
        self, uses: Sequence[Use], hidden: Sequence[int], seed: int, labels: Sequence[str] = ()
    ) -> None:
        self._columns = list(dict.fromkeys(fact for use in uses for fact in _facts(use)))
        self.labels = labels or sorted({use.setting for use in uses})
        self.network = Perceptron([len(self._columns), *hidden, len(self.labels)], seed)

    def __call__(self, uses: Sequence[Use]) -> dict[str, Floats]:
        """Its logits by label, which is all that `distil` needs of a teacher."""
        return dict(zip(self.labels, self.network.logits(self.inputs(uses)).T, strict=True))

    def inputs(self, uses: Sequence[Use]) -> Floats:
        return np.array(
            [[column in facts for column in self._columns] for facts in map(_facts, uses)], np.float32
        )

    def answers(self, uses: Sequence[Use]) -> Ints:
        return np.array([self.labels.index(use.setting) for use in uses])

    def right(self, uses: Sequence[Use]) -> Flags:
        chosen = self.network.logits(self.inputs(uses)).argmax(axis=1).tolist()
        return np.array([self.labels[label] == use.setting for label, use in zip(chosen, uses, strict=True)])


def teacher(user: User, dice: Dice) -> Model:
    """Of all its user's environments. Sizes run "from just a couple of layers to cumbersome models"."""
    uses, seed = user.learned, dice.getrandbits(32)
    model = Model(uses, [dice.choice((64, 128))] * dice.randint(2, 4), seed)
    model.network.fit(
        model.inputs(uses),
        model.answers(uses),
        epochs=_TEACHER_EPOCHS,
        batch_size=_TEACHER_BATCH,
        rate=_TEACHER_RATE,
        seed=seed,
    )
    return model


def student(
    uses: Sequence[Use],
    design: DistillationDesign,
    seed: int,
    taught_by: Model | None,
    imagined: Sequence[Use] = (),
) -> Model:
    """With a teacher or without, it starts from the same weights and sees the same batches.

    Of `imagined` uses it has only its teacher's opinion, so with those it takes all the teacher's labels.
    """
    cases = [*uses, *imagined]
    model = Model(
        cases, [design.width] * design.layers, seed, taught_by.labels if taught_by and imagined else ()
    )
    network, inputs = model.network, model.inputs(cases)
    epochs, batch_size, rate = design.epochs, design.batch_size, design.rate
    if taught_by is None:
        network.fit(inputs, model.answers(uses), epochs=epochs, batch_size=batch_size, rate=rate, seed=seed)
    else:
        distil(
            network,
            inputs,
            [taught_by],
            model.labels,
            cases=cases,
            answers=[*(use.setting for use in uses), *[None] * len(imagined)],
            alpha=design.alpha,
            temperature=design.temperature,
            epochs=epochs,
            batch_size=batch_size,
            rate=rate,
            seed=seed,
        )
    return model


def _facts(use: Use) -> tuple[str, ...]:
    return f"in {use.thing.room}", f"device {use.thing.label}", f"at {use.hour}"
