"""Routines: how fast the paper's full room compiles and filters, and how often simulated talks go right."""

import argparse
import json
import math
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import scipy.sparse

from benchmarks.timing import compare, race
from habitude_base.errors import HabitudeError
from habitude_client.home.model import Home, Thing
from habitude_client.routines.compiler import Model
from habitude_client.routines.controller import Controller
from habitude_client.routines.filtering import Filter, TableFilter, UnfoldedFilter
from habitude_client.routines.particles import ParticleFilter
from habitude_client.routines.shelf import Files
from habitude_client.routines.simulation import Conditions, deciders, simulate
from habitude_client.routines.source import Source
from habitude_client.routines.tasks import Form
from habitude_protos.vocabulary import Kind

EXAMPLES = Path(__file__).parents[1] / "examples" / "routines"
SMALL = Home.load(EXAMPLES / "home.toml")
_MORE = (
    ("media_player.p", Kind.TV, True),
    ("cover.c", Kind.BLIND, True),
    ("binary_sensor.s", Kind.MOTION, False),
)
HOME = replace(
    SMALL,
    things=(
        *SMALL.things,
        *(Thing(f"{id}{n}", kind, None, controllable) for id, kind, controllable in _MORE for n in range(32)),
        Thing("switch.mains", Kind.SWITCH, None, True),
    ),
)
DEPENDENCIES = {
    "independent": "",
    "each screen before its projector": "(closed ?c)",
    "also one mains switch for all": "(closed ?c) (on switch.mains)",
}


def room(pairs: int, needs: str, form: Form) -> Files:
    """The example's presentation, with more projectors and screens."""
    text = (EXAMPLES / "presentation.yaml").read_text().replace("form: tables", f"form: {form}")
    for projector, canvas in (("on", "closed"), ("off", "open")):
        effects = ", ".join(f"media_player.p{n}: {projector}, cover.c{n}: {canvas}" for n in range(pairs))
        text = text.replace(f"projector1: {projector}, canvas1: {canvas}", effects)
    projectors, canvases = (
        " ".join(f"{id}{n}" for n in range(pairs)) for id in ("media_player.p", "cover.c")
    )
    pddl = f"""
        (:types projector canvas) (:constants {projectors} - projector {canvases} - canvas)
        (:predicates (shines-on ?p ?c))
        (:init {" ".join(f"(shines-on media_player.p{n} cover.c{n})" for n in range(pairs))})
        (:action start :parameters (?p - projector ?c - canvas)
         :precondition (and (shines-on ?p ?c) (off ?p) {needs}) :effect (on ?p))"""
    return Files(Source("room.yaml", text), Source("room.pddl", pddl))


def chores(count: int) -> Files:
    tasks = [{"task": f"t{n}", "sensors": {f"binary_sensor.s{n}": "on"}} for n in range(count)]
    tasks[0]["effects"] = {"cover.c0": "closed"}
    return Files(Source("chores.yaml", json.dumps({"any_order": tasks})))


def compiling() -> None:
    cases = {
        f"8 + 8 devices, {name}, {form}": room(8, needs, form)
        for name, needs in DEPENDENCIES.items()
        for form in Form
    }
    cases["10 tasks in any order"] = chores(10)
    cases["30 tasks in any order"] = chores(30)
    cases["32 + 32 devices on one mains switch"] = room(32, "(closed ?c) (on switch.mains)", Form.TABLES)
    for name, files in cases.items():
        start = time.process_time()
        try:
            outcome = f"{Controller(files.compile(HOME)).model.states:,} states"
        except HabitudeError:
            outcome = "refused"
        print(f"Compiling {name}: {outcome} in {time.process_time() - start:.3f} s of CPU", flush=True)


def bare_matrix(model: Model) -> scipy.sparse.csr_array:
    """The sparsest that could do: in a step either the task changes or one device does, never more."""
    size, worlds = len(model.chain.slices), math.prod(model.shape)
    sources, targets, chances = zip(*(edge[:3] for edge in model.chain.edges), strict=True)
    tasks = scipy.sparse.csr_array((chances, (targets, sources)), (size, size)) + scipy.sparse.eye_array(size)
    matrix = scipy.sparse.csr_array(scipy.sparse.kron(tasks, scipy.sparse.eye_array(worlds), format="csr"))
    states = np.arange(size * worlds, dtype=np.int32)
    for bit in range(len(model.shape)):
        matrix = matrix + scipy.sparse.csr_array((np.full(len(states), 0.01), (states, states ^ (1 << bit))))
    return matrix


def stepping(name: str, model: Model, filter: Filter, steps: int) -> None:
    random, matrix = Random(0), bare_matrix(model)
    belief = np.full(model.states, 1 / model.states)

    def noisy(count: int) -> tuple[int, ...]:
        return tuple(int((n == 0) ^ (random.random() < 0.1)) for n in range(count))

    sizes = len(model.sensors.variables), len(model.devices.variables)
    readings = cycle([tuple(map(noisy, sizes)) for _ in range(20_000)])

    def filtered() -> None:
        for _ in range(steps):
            filter.step(*next(readings))

    def multiplied() -> None:
        for _ in range(steps):
            matrix @ belief

    best = race({"ours": filtered, "bare": multiplied}, rounds=25)
    what = f"A step, {name}, {model.states:,} states"
    ours, bare = (1e6 * best[each] / steps for each in ("ours", "bare"))
    compare(what, ours, f"a CSR product with {matrix.nnz:,} entries", bare, "µs")


def filtering() -> None:
    tables, unfolded = (room(8, "(closed ?c)", form).compile(HOME) for form in Form)
    stepping("full room, tables", tables, TableFilter(tables), 200)
    stepping("full room, unfolded, exact", unfolded, UnfoldedFilter(unfolded), 1)
    stepping("full room, unfolded, particles", unfolded, ParticleFilter(unfolded), 1)
    for count in (4, 7, 10):
        model = chores(count).compile(HOME)
        stepping(f"{count} tasks in any order", model, TableFilter(model), 20)
    for pairs in (1, 4):
        model = room(pairs, "", Form.UNFOLDED).compile(HOME)
        stepping(f"{pairs} + {pairs} devices, unfolded", model, UnfoldedFilter(model), 20)


def deciding(runs: int) -> None:
    def example(name: str, **changes: Any) -> Model:
        model = Files.read(EXAMPLES / f"{name}.yaml", HOME).compile(HOME)
        return replace(model, routine=replace(model.routine, **changes))

    talk, noisy = example("presentation"), Conditions(runs)
    fewer = replace(noisy, runs=runs // 5)
    cases = {
        "presentation": (talk, noisy),
        "presentation, unfolded": (example("presentation", form=Form.UNFOLDED), noisy),
        "presentation, no wrong readings": (talk, replace(fewer, noise=0)),
        "presentation, 20% wrong": (talk, replace(fewer, noise=0.2)),
        "presentation, errors last 3 readings": (talk, replace(noisy, burst=3)),
        "the same, with burst: 1": (example("presentation", burst=1), replace(fewer, burst=3)),
        "presentation, 3% wrong, for 3 readings": (talk, replace(fewer, noise=0.03, burst=3)),
        "presentation, everyone leaves halfway": (talk, replace(fewer, leaving=1)),
        "presentation, 10% of commands lost": (talk, replace(fewer, failing=0.1)),
        "full room, unfolded, particles": (room(8, "(closed ?c)", Form.UNFOLDED).compile(HOME), fewer),
        "film night": (example("film-night"), fewer),
        "going to bed": (example("going-to-bed"), fewer),
        "film night, errors last 3 readings": (example("film-night"), replace(fewer, burst=3)),
        "going to bed, errors last 3 readings": (example("going-to-bed"), replace(fewer, burst=3)),
    }
    print(f"\n| simulated; all right / a wrong action / delay | runs | {' | '.join(deciders(talk))} |")
    for name, (model, conditions) in cases.items():
        scores = simulate(model, conditions).scores
        cells = (f"{each.right:.1%} / {each.wrong:.1%} / {each.delay or 0:g} s" for each in scores)
        print(f"| {name} | {conditions.runs} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500, help="simulated presentations; 0 for none")
    runs = parser.parse_args().runs
    compiling()
    filtering()
    if runs:
        deciding(max(runs, 5))
