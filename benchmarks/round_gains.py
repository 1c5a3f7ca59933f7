"""What rounds give a new home, beside teachers, and what privacy and dishonest members cost.

Every round and lesson goes through a real server. A new home is scored over 50 actions from each of several
fresh starts, and has no part in the round or among the teachers. Recorded homes take that place in turn.
"""

import asyncio
import itertools
import sys
import tempfile
import threading
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.options import parser, recorded
from habitude.lab.cold_starts import cold_starts
from habitude.lab.rounds import Member, attending, honest
from habitude.lab.simulator import Recording, events_of
from habitude.lab.simulator.chance import Dice
from habitude.lab.simulator.flat import Flat
from habitude.lab.simulator.ways import Way
from habitude.terminal import progress_bars, table
from habitude_client.deciding.floorplan import Floorplan
from habitude_client.federation.applicants import NoTeacher
from habitude_client.federation.joining import join
from habitude_client.federation.learning import learn
from habitude_client.federation.rounds.adopting import fetch_common_model
from habitude_client.federation.rounds.contributor import Contributor
from habitude_client.federation.sharing import share
from habitude_client.rehearsal.restarts import Past
from habitude_client.state.folder import State
from habitude_client.state.membership import Membership, read_membership, write_membership
from habitude_client.state.merging import merge
from habitude_protos.rounds import Stage
from habitude_protos.v1 import rounds_pb2 as wire
from habitude_protos.weights import Weights, decode, encode
from habitude_server.data import open_store
from habitude_server.invites import make_invite
from habitude_server.rounds.holding import hold_round
from habitude_server.rounds.plan import Plan, Strategy
from habitude_server.rounds.versions import roll_back
from habitude_server.running import serving
from habitude_server.stores import Store

_FIRST_SEED = 10_000
"""Far above those of the starter's homes."""


@dataclass(frozen=True)
class Trial:
    strategy: Strategy | None = Strategy.ROBUST
    teachers: bool = False
    passes: int = Plan.passes
    lie: float | None = None
    """What a fifth of the members multiply their updates by."""
    crowd: int = 0
    """The members are repeated up to this number, for the noise of so many with the histories of these."""


TRIALS: Mapping[str, Trial] = frozendict(
    {
        "starter": Trial(None),
        "teachers": Trial(None, teachers=True),
        "rounds": Trial(),
        "both": Trial(teachers=True),
        "30-passes": Trial(passes=30),
        "average": Trial(Strategy.AVERAGE),
        "private": Trial(Strategy.PRIVATE),
        "private-200": Trial(Strategy.PRIVATE, crowd=200),
        "scaled": Trial(lie=100),
        "reversed": Trial(lie=-10),
        "non-finite": Trial(lie=np.nan),
        "average-reversed": Trial(Strategy.AVERAGE, lie=-10),
    }
)


def night_workers(seed: int, own_ways: bool, actions: int = 600) -> Recording:
    """Unlike the starter's people, they rise in the evening, get out everything that they need before they
    shut any of it, and take a steady time over each thing. Each has its own flat and its own quirks."""
    flat = Flat(seed)
    way, dice = Way(seed if own_ways else _FIRST_SEED, flat, seed), Dice("nights", seed)
    way.overlap = 1
    way.manners = {
        id: replace(each, seconds=90, spread=0.1, used_again=0) for id, each in way.manners.items()
    }
    way.residents = [replace(each, wakes_at=each.wakes_at + 11) for each in way.residents]
    return Recording(flat.home, events_of(flat, way, dice, actions))


def dishonest(member: Member, factor: float) -> Member:
    """It also says the opposite of what it finds."""

    def answer(turn: wire.Turn, task: wire.Task) -> wire.Answer:
        given = member(turn, task)
        assert given
        if task.incumbent:
            given.verdict.better = not given.verdict.better
            return given
        before, after = decode(task.model), decode(given.model)
        return wire.Answer(model=encode({n: before[n] + factor * (after[n] - before[n]) for n in before}))

    return answer


def remembering(member: Member) -> Member:
    """Its copies give its answer without training again."""
    lock, answer = (
        threading.Lock(),
        cache(lambda task: member(wire.Turn(round=1), wire.Task.FromString(task))),
    )

    def recalled(turn: wire.Turn, task: wire.Task) -> wire.Answer | None:
        with lock:
            return answer(task.SerializeToString())

    return recalled


class Federation:
    def __init__(self, store: Store, address: str, scratch: Path) -> None:
        self._store, self._address = store, address
        self._folders = (scratch / str(n) for n in itertools.count())

    async def admit(
        self, recording: Recording, is_member: bool, teaches: bool
    ) -> tuple[Membership, Member | None]:
        def live(invite: str) -> tuple[Membership, Member | None]:
            with State.create(next(self._folders), recording.home) as state:
                merge(state.journal, [recording.events])
                join(state, invite)
                membership = read_membership(state.folder)
                assert membership
                if is_member and teaches:
                    share(state)
                return membership, honest(Contributor.of(state)) if is_member else None

        return await asyncio.to_thread(live, str(await make_invite(self._store, 1, timedelta(days=1))))

    async def hold(self, members: Sequence[Member], trial: Trial) -> int:
        """From the starter. Gives the version that stands afterwards."""
        await roll_back(self._store, 0)
        if trial.strategy is None:
            return 0
        if trial.crowd:
            members = [remembering(each) for each in members] * (trial.crowd // len(members))
        if trial.lie is not None:
            # From the first on, so that it is never less than a fifth.
            members = [each if n % 5 else dishonest(each, trial.lie) for n, each in enumerate(members)]
        async with attending(self._store, [self._address], members):
            held = await hold_round(
                self._store, Plan(len(members), trial.strategy, trial.passes, patience=3600)
            )
        assert held.stage is not Stage.FAILED, held.outcome
        return held.number if held.stage is Stage.PUBLISHED else 0

    def priors(self, recording: Recording, membership: Membership, trial: Trial) -> Sequence[Weights]:
        """Of an empty node. It takes the membership of its home, whose own teacher is then not offered."""
        with State.create(next(self._folders), recording.home) as state:
            write_membership(state.folder, membership)
            fetch_common_model(state)
            if trial.teachers:
                with suppress(NoTeacher):
                    learn(state)
            return state.prior.models


async def measure(
    homes: Sequence[Recording], groups: Sequence[Sequence[int]], names: Sequence[str], starts: int
) -> None:
    """For each group of new homes, all the others are the members."""
    scores, published = defaultdict(list), Counter[str]()
    taught = any(TRIALS[name].teachers for name in names)
    versions: dict[tuple[int, Trial], int] = {}
    with tempfile.TemporaryDirectory() as root, progress_bars() as progress:
        async with open_store(Path(root), create=True) as store, serving(store, "127.0.0.1:0") as address:
            federation, admitted = Federation(store, address, Path(root)), []
            for n, home in enumerate(homes):
                progress("Reliving and sharing", n / len(homes))
                is_member = any(n not in group for group in groups)
                admitted.append(await federation.admit(home, is_member, teaches=taught))
            for done, (group, name) in enumerate(itertools.product(groups, names)):
                progress(name, done / len(groups) / len(names))
                members = [member for n, (_, member) in enumerate(admitted) if member and n not in group]
                # Teachers make no difference to a round, so it is held once for both.
                if (key := (group[0], replace(TRIALS[name], teachers=False))) not in versions:
                    versions[key] = await federation.hold(members, TRIALS[name])
                await roll_back(store, versions[key])
                published[name] += bool(versions[key])
                for n in group:
                    priors = await asyncio.to_thread(
                        federation.priors, homes[n], admitted[n][0], TRIALS[name]
                    )
                    past = Past(Floorplan(homes[n].home), homes[n].events)
                    cold = cold_starts(past, priors, max(1, min(starts, len(past) // 50)))
                    scores[name].append(
                        (cold.first_ten.first_choice, cold.overall.first_choice, cold.overall.corrections)
                    )
                latest = np.mean(scores[name][-len(group) :], axis=0).round(3)
                print(f"{name}, from home {group[0]}: {latest}", file=sys.stderr, flush=True)
    table(
        ("trial", "first_ten", "first_choice", "corrections", "published"),
        (
            (
                name,
                *(f"{mean:.3f}" for mean in np.mean(scores[name], axis=0)),
                f"{published[name]} of {len(groups)}" if TRIALS[name].strategy else "",
            )
            for name in names
        ),
    )


def main() -> None:
    arguments = parser(__doc__, homes=True)
    arguments.add_argument("--members", type=int, default=10, help="simulated ones")
    arguments.add_argument("--newcomers", type=int, default=10, help="simulated new homes")
    arguments.add_argument("--own-ways", action="store_true", help="they share no routine and no favourites")
    arguments.add_argument("--starts", type=int, default=6)
    arguments.add_argument("--trials", nargs="+", choices=TRIALS, default=["starter", "rounds"])
    arguments.add_argument("--all", dest="trials", action="store_const", const=list(TRIALS))
    options = arguments.parse_args()
    groups: list[Sequence[int]]
    if homes := recorded(options.homes):
        groups = [[n] for n in range(len(homes))]
    else:
        seeds = [*range(options.members), *range(1000, 1000 + options.newcomers)]
        homes = [night_workers(_FIRST_SEED + seed, options.own_ways) for seed in seeds]
        groups = [range(options.members, len(homes))]
    asyncio.run(measure(homes, groups, options.trials, options.starts))


if __name__ == "__main__":
    main()
