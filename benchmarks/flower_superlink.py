"""Whether our two Flower apps train the same model on a stock SuperLink as on our own grid.

On a very busy machine this fails: Flower gives up on a ClientApp that takes over 30 seconds to start.
"""

import asyncio
import tempfile
from pathlib import Path

from benchmarks.options import parser
from benchmarks.superlink import APP, round_on_superlink
from habitude.lab.rounds import attending, honest
from habitude.lab.simulator import Household
from habitude_client.federation.rounds.contributor import Contributor
from habitude_client.state.folder import State
from habitude_client.state.merging import merge
from habitude_protos.rounds import digest
from habitude_server.data import open_store
from habitude_server.rounds.holding import hold_round
from habitude_server.rounds.plan import Plan
from habitude_server.rounds.versions import current_version
from habitude_server.running import serving

_PLAN = Plan(members=3, passes=1, patience=240)


async def _compare(scratch: Path) -> None:
    folders, members = [scratch / f"node-{n}" for n in range(_PLAN.members)], []
    for people, folder in enumerate(folders):
        recording = Household.of(5000).relative(people).live(400)
        with State.create(folder, recording.home) as state:
            merge(state.journal, [recording.events])
            members.append(honest(Contributor.of(state)))
    async with (
        open_store(scratch / "ours", create=True) as ours,
        open_store(scratch / "theirs", create=True) as theirs,
    ):
        async with serving(ours, "127.0.0.1:0") as address, attending(ours, [address], members):
            print("On our grid:", (await hold_round(ours, _PLAN)).outcome, flush=True)
        round_on_superlink(APP, scratch / "theirs", _PLAN, folders, scratch)
        for name, store in (("our grid", ours), ("the SuperLink", theirs)):
            version = await current_version(store)
            print(f"On {name}: version {version.number}, SHA-256 {digest(version.model).hex()[:16]}")


def main() -> None:
    parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as root:
        asyncio.run(_compare(Path(root)))


if __name__ == "__main__":
    main()
