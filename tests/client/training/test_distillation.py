from itertools import pairwise

import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression

from habitude import HabitudeError, distil

LABELS = ["off", "dim", "bright"]
POINTS = np.random.default_rng(0).uniform(-1, 1, (900, 2))
SEEN, UNSEEN = POINTS[:600], POINTS[600:]


def truth(points):
    return np.digitize(points[:, 0] + 0.5 * points[:, 1], [-0.4, 0.4])


def network(*widths):
    torch.manual_seed(0)
    layers = [part for pair in pairwise(widths) for part in (torch.nn.Linear(*pair), torch.nn.ReLU())]
    return torch.nn.Sequential(*layers[:-1])


def chances(student, points=UNSEEN):
    return student(torch.tensor(points, dtype=torch.float32)).softmax(1).detach().numpy()


def fixed(**logits):
    return lambda cases: {label: np.full(len(cases), logit) for label, logit in logits.items()}


def test_a_student_learns_from_a_larger_network():
    teacher, inputs = network(2, 256, 256, 256, 3), torch.tensor(SEEN, dtype=torch.float32)
    optimizer = torch.optim.Adam(teacher.parameters(), 3e-3)
    for _ in range(60):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(teacher(inputs), torch.tensor(truth(SEEN))).backward()
        optimizer.step()
    student = network(2, 54, 54, 3)
    losses = distil(
        student, inputs, [lambda x: dict(zip(LABELS, teacher(x).T, strict=True))], LABELS, rate=1e-2
    )
    assert losses[-1] < losses[0] / 10
    assert (chances(student).argmax(1) == truth(UNSEEN)).mean() > 0.93


def test_a_teacher_may_have_another_library_other_inputs_and_other_labels():
    def as_the_teacher_sees(points):
        return np.column_stack([100 * points[:, ::-1], np.ones(len(points))])

    names = np.array([*LABELS, "disco"])[np.where(SEEN[:, 1] > 0.95, 3, truth(SEEN))]
    model = LogisticRegression(alpha=100, max_iter=1000).fit(as_the_teacher_sees(SEEN), names)

    def teacher(cases):
        return dict(zip(model.classes_, model.decision_function(cases).T, strict=True))

    student = network(2, 54, 54, 3)
    distil(student, SEEN, [teacher], LABELS, cases=as_the_teacher_sees(SEEN), rate=1e-2)
    assert (chances(student).argmax(1) == truth(UNSEEN)).mean() > 0.9


@pytest.mark.parametrize(
    "masking",
    [{"teachers": [fixed(off=2, dim=0)]}, {"teachers": [fixed(off=2, dim=0, bright=np.nan)]}],
    ids=["a label that it lacks", "a label on which it is silent"],
)
def test_the_student_keeps_its_opinion_where_no_teacher_speaks(masking):
    student = network(2, 16, 3)
    before = chances(student)
    distil(student, SEEN, labels=LABELS, temperature=1, rate=1e-2, **masking)
    after = chances(student)
    assert after[:, 2] == pytest.approx(before[:, 2], abs=0.03)
    assert np.log(after[:, 0] / after[:, 1]).mean() == pytest.approx(2, abs=0.2)


def test_only_wanted_labels_are_learned():
    student = network(2, 16, 3)
    before = chances(student)
    distil(student, SEEN, [fixed(off=3, dim=-3, bright=1)], LABELS, wanted={"off"}, temperature=1, rate=1e-2)
    after = chances(student)
    assert after[:, 0].mean() > before[:, 0].mean() + 0.15
    assert after[:, 1] / after[:, 2] == pytest.approx(before[:, 1] / before[:, 2], rel=0.15)


def test_an_array_and_a_tensor_of_any_precision_teach_the_same():
    forms = SEEN, torch.tensor(SEEN), torch.tensor(SEEN, dtype=torch.float32)
    first, *rest = (distil(network(2, 3), form, [fixed(off=1, dim=0)], LABELS, epochs=1) for form in forms)
    assert rest == [first, first]


def test_teachers_count_by_their_weights():
    student, teachers = network(2, 16, 3), [fixed(off=20, dim=0, bright=0), fixed(off=0, dim=20, bright=0)]
    distil(student, SEEN, teachers, LABELS, weights=[3, 1], temperature=1, rate=3e-2)
    assert chances(student).mean(0) == pytest.approx([0.75, 0.25, 0], abs=0.03)


def test_answers_correct_a_teacher_that_knows_nothing():
    student, answers = network(2, 54, 3), [LABELS[n] for n in truth(SEEN)]
    distil(student, SEEN, [fixed(off=0, dim=0, bright=0)], LABELS, answers=answers, alpha=0.9, rate=1e-2)
    assert (chances(student).argmax(1) == truth(UNSEEN)).mean() > 0.9


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"teachers": []}, "needs a teacher"),
        ({"teachers": [fixed(disco=1)]}, "No teacher knows"),
        ({"teachers": [fixed(off=np.inf)]}, "below infinity"),
        ({"labels": ["off", "dim"]}, "for 2 labels"),
        ({"weights": [1, 2]}, "for each teacher"),
        ({"answers": ["off"]}, "for each case"),
        ({"teachers": fixed(off=1)}, "in a list"),
        ({"teachers": [lambda cases: np.zeros((len(cases), 3))]}, "by label"),
        ({"teachers": [network(2, 3)]}, "by label"),
        ({"labels": ["off", "off", "dim"]}, "twice"),
        ({"inputs": np.where(np.arange(600)[:, None] == 7, np.nan, SEEN)}, "case 7"),
        ({"wanted": np.ones((2, 3), bool)}, "a row for each case"),
        *(({name: 0}, "above 0") for name in ("temperature", "epochs", "batch_size", "rate")),
    ],
)
def test_bad_arguments_leave_the_student_unchanged(change, message):
    student = network(2, 4, 3)
    before = chances(student)
    with pytest.raises(HabitudeError, match=message):
        distil(student, **{"inputs": SEEN, "teachers": [fixed(off=1, dim=0)], "labels": LABELS} | change)
    assert (chances(student) == before).all()
