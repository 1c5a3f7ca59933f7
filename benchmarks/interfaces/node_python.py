"""A node's life in Python."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.interfaces.costs import FLOOR, Costs, once, usually
from benchmarks.interfaces.homes import Subject
from benchmarks.timing import compare
from habitude import Node, distil
from habitude_client.training.perceptron import Perceptron

INSERT = "one durable insert with sqlite3"


def run(subject: Subject, folder: Path, twin: Path, costs: Costs) -> None:
    """The twin's teacher stays on the server, for the other interfaces to learn from."""
    lamp, invite, values = subject.names["lamp"], subject.names["invite"], cycle(("on", "off"))
    with (
        closing(sqlite3.connect(folder.with_suffix(".floor"), autocommit=True)) as floor,
        Node.open(folder) as node,
        Node.open(twin) as teacher,
    ):
        floor.executescript("PRAGMA journal_mode = WAL; CREATE TABLE events (thing, value)")

        def ask_after_an_action() -> None:
            node.observe(lamp, next(values))
            node.suggest()

        repeatable: dict[str, Callable[[], object]] = {
            FLOOR: lambda: floor.execute("INSERT INTO events VALUES (?, 'on')", [lamp]),
            "open, suggest and close": partial(_visit, twin),
            "suggest": node.suggest,
            "anticipate": node.anticipate,
            "observe": lambda: node.observe(lamp, next(values)),
            "observe, then suggest": ask_after_an_action,
            "reject": lambda: node.reject(lamp, "on"),
        }
        in_order: dict[str, Callable[[], object]] = {
            "create": lambda: Node.create(folder.with_suffix(".new"), node.home).close(),
            "import_history, of what is known already": partial(
                node.import_history, folder.with_name("history.csv")
            ),
            "join": lambda: node.join(invite),
            "share": teacher.share,
            "teachers": node.teachers,
            "learn": node.learn,
            "withdraw": node.withdraw,
            "leave": node.leave,
        }
        teacher.join(invite)
        # The first call loads code.
        teacher.teachers()
        for measure, features in ((usually, repeatable), (once, in_order)):
            for name, work in features.items():
                costs.add(name, subject.size, measure(work))


def distilling(cases: int) -> None:
    """Beside as many steps on the true answers."""
    inputs = np.random.default_rng(0).random((cases, 32), np.float32)
    student, labels = Perceptron([32, 54, 54, 8], 0), range(8)
    ours = usually(lambda: distil(student, inputs, [lambda x: dict(zip(labels, x.T, strict=False))], labels))
    plain = usually(
        lambda: student.fit(inputs, inputs[:, :8].argmax(1), epochs=10, batch_size=64, rate=1e-3, seed=0)
    )
    compare(f"distil, {cases:,} cases", ours.seconds, "training on labels", plain.seconds)


def _visit(folder: Path) -> None:
    with Node.open(folder) as node:
        node.suggest()
