"""The paper's five experiments. Its figures are from sections V-A to V-D."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import inf

import numpy as np

from habitude.lab.contenders import HABITUDE, OURS
from habitude.lab.experiments.designs import RiotDesign
from habitude.lab.experiments.results import Curve, Finding, Results, Study, Unit
from habitude.lab.experiments.riot import players
from habitude.lab.experiments.riot.activities import SWAPPED, activity_trial
from habitude.lab.experiments.riot.sensed import Sensed, lit_homes, sensed
from habitude.lab.experiments.riot.trials import Trial
from habitude.lab.simulator import Recording
from habitude.riot import Decider, Numeric
from habitude_base.errors import HabitudeError, counted, quoted
from habitude_base.progress import Progress, unwatched
from habitude_client.deciding.arrays import Flags, Ints
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.deciding.scoring import replay

PAPER = "rIoT: Enabling Seamless Context-Aware Automation in the Internet of Things"
RIOT, FOREST, NETWORK = "rIoT", "forest", "network"
RIGHT, CORRECTIONS = "first decision right", "corrections a request"

_EARLY = 200
"""Figure 5 counts the first 200 requests, and figure 6 as many after the swap."""
_WINDOW = 30
_CURVE_POINTS = 20
_TIMED_REQUESTS = 500

type Refusals = Mapping[str, Sequence[Ints]]
"""By player and run: how often each request was refused."""


def run(design: RiotDesign, recordings: Sequence[Recording] = (), progress: Progress = unwatched) -> Results:
    """On simulated homes, unless there are recordings."""
    progress("Making requests", 0)
    lived = recordings or lit_homes(design.seed, design.runs, design.requests)
    homes = [sensed(recording, design.actions if recordings else design.requests) for recording in lived]
    for home in homes:
        if not home.with_labels.wishes:
            raise HabitudeError(f"The history of {quoted(home.recording.home.name)} has no actions.")
    if recordings:
        exact = [
            replace(home.with_labels, says_kind=True, says_action=True).first(design.activity_requests)
            for home in homes
        ]
    else:
        exact = [activity_trial(design.seed, run, design.activity_requests) for run in range(design.runs)]
    homes = [replace(home, with_labels=home.with_labels.first(design.requests)) for home in homes]
    lab = _Lab(design, not recordings, progress)
    studies = [
        lab.vague(homes),
        lab.positions(homes),
        lab.specific(exact),
        lab.swap(exact),
        lab.latency(homes),
    ]
    return Results(PAPER, not recordings, design, studies)


@dataclass(frozen=True)
class _Lab:
    design: RiotDesign
    simulated: bool
    progress: Progress

    def vague(self, homes: Sequence[Sensed]) -> Study:
        """Experiments 1 and 2."""
        title, settings = "Vague requests", self.design.riot
        trials, told = [home.with_labels for home in homes], "rIoT told the action"
        others: dict[str, Callable[[Trial], Ints]] = {
            told: lambda trial: players.riot(replace(trial, says_action=True), settings),
            "rIoT knowing what is on": lambda trial: players.riot(trial, settings, knows_what_is_on=True),
        }
        refusals = self._play(title, trials, self._players() | others)
        refusals |= self._play(title, homes, {HABITUDE: _habitude})
        paper = {RIOT: 0.8235, told: 0.921}
        findings = [
            *_right(refusals, paper),
            Finding.of(RIGHT, "the nearest device", Unit.SHARE, [players.nearest(home) for home in homes]),
            Finding.of("right within two", RIOT, Unit.SHARE, [run < 2 for run in refusals[RIOT]], 0.985),
            _gain(refusals, told, RIOT, paper),
            *(_gain(refusals, RIOT, peer, paper) for peer in (FOREST, NETWORK)),
            *_corrections(refusals),
        ]
        return Study(title, self._about(trials), findings, _learning_curve(refusals))

    def positions(self, homes: Sequence[Sensed]) -> Study:
        """Experiment 3."""
        title, settings = "Positions as coordinates or labels", self.design.riot
        ways: dict[str, Callable[[Sensed], Ints]] = {
            "coordinates": lambda home: players.riot(home.with_coordinates.first(_EARLY), settings),
            "labels": lambda home: players.riot(home.with_labels.first(_EARLY), settings),
        }
        refusals = self._play(title, homes, ways)
        more = [len(a) * (b - a) for a, b in zip(*refusals.values(), strict=True)]
        findings = [
            *_corrections(refusals),
            Finding.of("more corrections in all", "labels", Unit.COUNT_GAINED, more, 39),
        ]
        return Study(title, self._about([home.with_labels.first(_EARLY) for home in homes]), findings)

    def specific(self, trials: Sequence[Trial]) -> Study:
        """The first half of experiment 4."""
        title = "Requests with a class and an action"
        refusals = self._play(title, trials, self._players())
        paper = {RIOT: 0.9892, FOREST: 0.8412, NETWORK: 0.8406}
        findings = [
            *_right(refusals, paper),
            *(_gain(refusals, RIOT, peer, paper) for peer in (FOREST, NETWORK)),
            *_corrections(refusals),
        ]
        return Study(title, self._about(trials), findings, _learning_curve(refusals))

    def swap(self, trials: Sequence[Trial]) -> Study:
        """The second half of experiment 4. The paper gives a curve and no figure."""
        title, after = "Two devices are swapped", self.design.swap_after
        swapped: list[Trial] = []
        concerned: list[Flags] = []
        for trial in (each.first(after + _EARLY) for each in trials):
            if pair := SWAPPED if self.simulated else trial.busiest_pair():
                moved = np.array([wish.device in pair for wish in trial.wishes[after:]])
                if moved.any():
                    swapped.append(trial.swapped(pair, after))
                    concerned.append(moved)
        if not swapped:
            return Study(title, f"No home uses two devices of one kind after {after:,} requests.", [])
        forgetless = replace(self.design.riot, surprise=inf)
        without = {"rIoT without recovery": lambda trial: players.riot(trial, forgetless)}
        refusals = self._play(title, swapped, self._players() | without)
        before = {name: [run[:after][-_EARLY // 2 :] for run in runs] for name, runs in refusals.items()}
        since = {
            name: [run[after:][moved] for run, moved in zip(runs, concerned, strict=True)]
            for name, runs in refusals.items()
        }
        findings = [*_right(before, {}, "right just before"), *_right(since, {}, "right for the two, since")]
        curve = _curve(f"Right in each {_WINDOW} requests, with the swap at {after:,}", refusals, _WINDOW)
        return Study(title, self._about(swapped), findings, curve)

    def latency(self, homes: Sequence[Sensed]) -> Study:
        """Experiment 5."""
        title, trials = "Time with more contexts", [home.with_labels.first(_TIMED_REQUESTS) for home in homes]
        findings = []
        for added in (0, 10, 20, 30):
            self.progress(title, added / 40)
            responses, feedbacks = zip(*(self._timed(trial, added) for trial in trials), strict=True)
            subject = f"{len(trials[0].contexts) + added} contexts"
            findings += [
                Finding.of("response", subject, Unit.MILLISECONDS, responses, 400 if added == 30 else None),
                Finding.of("feedback", subject, Unit.MILLISECONDS, feedbacks),
            ]
        about = f"{self._about(trials)} The paper's figure is an upper bound, on a phone."
        return Study(title, about, sorted(findings, key=lambda each: each.measure, reverse=True))

    def _timed(self, trial: Trial, added: int) -> tuple[list[float], list[float]]:
        rng, names = np.random.default_rng(self.design.seed), [f"noise {n}" for n in range(added)]
        contexts = [*trial.contexts, *(Numeric(name, 0, 1) for name in names)]
        decider = Decider(contexts, trial.devices, settings=self.design.riot)
        responses, feedbacks = [], []
        for wish in trial.wishes:
            snapshot = trial.snapshot(wish) | dict(zip(names, rng.random(added).tolist(), strict=True))
            asked = time.process_time()
            decision = decider.request(snapshot, person=wish.person)
            answered = time.process_time()
            decision.correct(wish.device, wish.action)
            responses.append(1000 * (answered - asked))
            feedbacks.append(1000 * (time.process_time() - answered))
        return responses, feedbacks

    def _players(self) -> dict[str, Callable[[Trial], Ints]]:
        design = self.design
        return {
            RIOT: lambda trial: players.riot(trial, design.riot),
            FOREST: lambda trial: players.forest(trial, design.refit_every, design.seed),
            NETWORK: lambda trial: players.network(trial, design.refit_every, design.seed),
        }

    def _play[T](
        self, title: str, runs: Sequence[T], playing: Mapping[str, Callable[[T], Ints]]
    ) -> dict[str, list[Ints]]:
        refusals: dict[str, list[Ints]] = {name: [] for name in playing}
        for done, run in enumerate(runs):
            for name, play in playing.items():
                self.progress(f"{title}: {name}", done / len(runs))
                refusals[name].append(play(run))
        return refusals

    def _about(self, trials: Sequence[Trial]) -> str:
        homes = counted(len(trials), "simulated home" if self.simulated else "recorded home")
        fewest, most = (extreme(len(trial.wishes) for trial in trials) for extreme in (min, max))
        return f"{homes}, {f'{fewest:,} to ' if fewest < most else ''}{counted(most, 'request')} each."


def _habitude(home: Sensed) -> Ints:
    answers = replay(OURS[HABITUDE](Floorplan(home.recording.home)), home.recording.events)
    return np.array([answer.corrections for answer in islice(answers, len(home.with_labels.wishes))])


def _right(refusals: Refusals, paper: Mapping[str, float], measure: str = RIGHT) -> list[Finding]:
    return [
        Finding.of(measure, name, Unit.SHARE, [run == 0 for run in runs], paper.get(name))
        for name, runs in refusals.items()
    ]


def _gain(refusals: Refusals, ahead: str, behind: str, paper: Mapping[str, float]) -> Finding:
    reported = paper[ahead] - paper[behind] if {ahead, behind} <= paper.keys() else None
    first, second = ([run == 0 for run in refusals[name]] for name in (ahead, behind))
    return Finding.gain(f"{ahead} over {behind}", first, second, reported)


def _corrections(refusals: Refusals) -> list[Finding]:
    return [Finding.of(CORRECTIONS, name, Unit.COUNT, runs) for name, runs in refusals.items()]


def _learning_curve(refusals: Refusals) -> Curve:
    step = max(min(map(len, refusals[RIOT])) // _CURVE_POINTS, 1)
    return _curve(f"Right in each {counted(step, 'request')}", refusals, step)


def _curve(title: str, refusals: Refusals, step: int) -> Curve:
    return Curve.of(
        title, {name: [run == 0 for run in refusals[name]] for name in (RIOT, FOREST, NETWORK)}, step
    )
