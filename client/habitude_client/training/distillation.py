"""Masked-logit distillation between models that need have nothing in common but some labels.

Flores-Martin and others, "Sharing Knowledge to Promote Proactive Multi-environments in the WoT" (2023),
section 3, extended to several teachers.
"""

import math
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence, Sized
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike

from habitude_base.errors import HabitudeError, quoted
from habitude_base.progress import Progress, unwatched
from habitude_client.deciding.arrays import Flags, Floats
from habitude_client.training.descent import descend

type LabelledLogits = Mapping[Any, ArrayLike]
"""For each label that a teacher knows, a logit for each case. NaN where it has nothing to say."""

_NO_ANSWER = -1


def distil(
    student: torch.nn.Module,
    inputs: Any,
    teachers: Sequence[Callable[[Any], LabelledLogits]],
    labels: Sequence[Hashable],
    *,
    cases: Any = None,
    answers: Sequence[Hashable | None] | None = None,
    wanted: Collection[Hashable] | Flags | None = None,
    weights: Sequence[float] | None = None,
    trust: Sequence[float] | None = None,
    alpha: float = 0.1,
    temperature: float = 3,
    epochs: int = 10,
    batch_size: int = 64,
    rate: float = 1e-3,
    seed: int = 0,
    progress: Progress = unwatched,
) -> list[float]:
    """Train `student` in place to answer as its teachers do, and give the loss at each step.

    The student maps a batch of `inputs` (an array, a tensor or a list) to one logit for each of `labels`.
    Each teacher is called once with `cases`, which describe the same situations in whatever form the
    teachers need, and are `inputs` unless given. A teacher's labels that the student lacks are discarded.
    For a label that no teacher knows, or that is not `wanted`, the student keeps its own opinion.

    `wanted` is some labels, or an array of flags by case and label. `weights` say how much each teacher
    counts beside the others, and `trust`, from 0 to 1, how far it may move the student. A case with an
    answer has the loss α·CE + (1 − α)·T²·KL; one without has T²·KL.
    """
    if not isinstance(teachers, Sized) or not teachers or not len(inputs):
        raise HabitudeError("Distilling needs a teacher and a case. Give even one teacher in a list.")
    if not (0 <= alpha <= 1 and all(0 < each < math.inf for each in (temperature, epochs, batch_size, rate))):
        raise HabitudeError(
            "`alpha` goes from 0 to 1, and `temperature`, `epochs`, `batch_size` and `rate` must be above 0."
        )
    if len(places := {label: place for place, label in enumerate(labels)}) < len(labels):
        raise HabitudeError("`labels` names a label twice.")
    rows = _as_rows(inputs, student)
    own = _own_logits(student, rows, len(labels))
    targets = _targets(
        _softmax(own / temperature),
        [
            _spoken(_asked(teacher, inputs if cases is None else cases), places, own) / temperature
            for teacher in teachers
        ],
        _per_teacher(weights, len(teachers), "weights", math.inf),
        _per_teacher(trust, len(teachers), "trust", 1),
        _flags(wanted, places, len(own)),
    )
    soft, hard = torch.from_numpy(targets).float(), _places_of(answers, places, len(own))

    def losses() -> Iterator[torch.Tensor]:
        rng = np.random.default_rng(seed)
        for _ in range(epochs):
            for batch in torch.split(torch.from_numpy(rng.permutation(len(own))), batch_size):
                yield _loss(student(_take(rows, batch)), soft[batch], hard[batch], alpha, temperature)

    steps, was_training = epochs * math.ceil(len(own) / batch_size), student.training
    student.train()
    try:
        return descend(
            student.parameters(), losses, steps=steps, rate=rate, stage="Distilling", progress=progress
        )
    finally:
        student.train(was_training)


def _targets(own: Floats, spoken: list[Floats], weights: Floats, trust: Floats, wanted: Flags) -> Floats:
    """Each teacher shares out the probability that the student gave to the labels that it speaks for."""
    moves, voices = np.zeros_like(own), np.zeros_like(own)
    for logits, weight, trusted in zip(spoken, weights, trust, strict=True):
        speaks = ~np.isnan(logits)
        opinion = _softmax(np.where(speaks, logits, -np.inf)) * (own * speaks).sum(1, keepdims=True)
        moves += weight * trusted * speaks * (opinion - own)
        voices += weight * speaks
    if not (voices * wanted).any():
        raise HabitudeError("No teacher knows any of the labels that are wanted.")
    taught = wanted & (voices > 0)
    targets = own + np.divide(moves, voices, out=np.zeros_like(own), where=taught)
    normalised: Floats = targets / targets.sum(1, keepdims=True)
    return normalised


def _loss(
    logits: torch.Tensor, soft: torch.Tensor, hard: torch.Tensor, alpha: float, heat: float
) -> torch.Tensor:
    softened = (logits / heat).log_softmax(1).masked_fill(soft == 0, 0)
    divergence = heat**2 * (torch.xlogy(soft, soft) - soft * softened).sum(1)
    entropy = torch.nn.functional.cross_entropy(logits, hard, ignore_index=_NO_ANSWER, reduction="none")
    return torch.where(hard == _NO_ANSWER, divergence, alpha * entropy + (1 - alpha) * divergence).mean()


def _as_rows(inputs: Any, module: torch.nn.Module) -> Any:
    """An array or a tensor as a tensor, with a module's own precision. A list stays as it is."""
    if not isinstance(inputs, np.ndarray | torch.Tensor):
        return inputs
    rows = torch.as_tensor(inputs)
    return rows.to(next(module.parameters(), torch.empty(0)).dtype) if rows.is_floating_point() else rows


def _own_logits(student: torch.nn.Module, rows: Any, label_count: int) -> Floats:
    was_training = student.training
    student.eval()
    with torch.no_grad():
        logits = torch.cat(
            [student(_take(rows, batch)) for batch in torch.split(torch.arange(len(rows)), 256)]
        )
    student.train(was_training)
    if logits.shape != (len(rows), label_count):
        raise HabitudeError(
            f"The student gives logits of shape {tuple(logits.shape)} for {label_count} labels."
        )
    if (broken := ~(logits < math.inf).all(1)).any():
        raise HabitudeError(
            f"The student's logits for case {int(broken.int().argmax())} are NaN or infinite. Check `inputs`."
        )
    return logits.double().numpy()


def _asked(teacher: Callable[[Any], LabelledLogits], cases: Any) -> LabelledLogits:
    if isinstance(teacher, torch.nn.Module) and isinstance(cases, np.ndarray):
        cases = _as_rows(cases, teacher)
    if not hasattr(said := teacher(cases), "items"):
        raise HabitudeError(
            "A teacher must give its logits by label, as in `lambda x: dict(zip(its_labels, model(x).T))`."
        )
    return said


def _spoken(said: LabelledLogits, places: Mapping[Hashable, int], own: Floats) -> Floats:
    """A teacher's logits in the student's columns, with NaN where it is silent."""
    logits = np.full(own.shape, np.nan)
    for label, column in said.items():
        if label in places:
            values = np.asarray(column.detach() if isinstance(column, torch.Tensor) else column, float)
            if values.shape != (len(own),) or np.isposinf(values).any():
                raise HabitudeError(
                    f"A teacher must give {quoted(label)} one logit below infinity for each case."
                )
            logits[:, places[label]] = values
    logits[np.isneginf(own) | ~np.isfinite(logits).any(1, keepdims=True)] = np.nan
    return logits


def _softmax(logits: Floats) -> Floats:
    """By row. A row without a finite logit gives zeros."""
    return torch.from_numpy(logits).softmax(1).nan_to_num().numpy()


def _take(rows: Any, batch: torch.Tensor) -> Any:
    return rows[batch] if isinstance(rows, torch.Tensor) else [rows[row] for row in batch.tolist()]


def _per_teacher(given: Sequence[float] | None, count: int, name: str, most: float) -> Floats:
    if given is not None and (len(given) != count or not all(0 <= each <= most for each in given)):
        raise HabitudeError(f"`{name}` needs a number from 0 to {most} for each teacher.")
    return np.ones(count) if given is None else np.array(given, float)


def _flags(wanted: Collection[Hashable] | Flags | None, places: Mapping[Hashable, int], count: int) -> Flags:
    if isinstance(wanted, np.ndarray) and wanted.dtype == bool:
        if wanted.shape not in ((count, len(places)), (count, 1), (1, len(places)), (len(places),)):
            raise HabitudeError("As flags, `wanted` needs a row for each case and a column for each label.")
        return wanted
    return np.array([wanted is None or label in wanted for label in places])


def _places_of(
    answers: Sequence[Hashable | None] | None, places: Mapping[Hashable, int], count: int
) -> torch.Tensor:
    if answers is None:
        return torch.full((count,), _NO_ANSWER)
    listed = answers.tolist() if isinstance(answers, torch.Tensor) else answers
    if len(listed) != count or not all(answer is None or answer in places for answer in listed):
        raise HabitudeError("`answers` needs one of the student's labels, or None, for each case.")
    return torch.tensor([_NO_ANSWER if answer is None else places[answer] for answer in listed])
