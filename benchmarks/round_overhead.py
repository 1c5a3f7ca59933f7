"""What a round costs beyond its members' training, on our grid and on a stock SuperLink, and at scale.

The ServerApp and the ClientApp are the real ones. The members only nudge the model, so all time is overhead.
"""

import asyncio
import tempfile
import time
from pathlib import Path

from benchmarks.options import parser
from benchmarks.superlink import APP, round_on_superlink
from benchmarks.timing import compare
from habitude.lab.rounds import attending, honest
from habitude_client.federation.rounds.contributor import Contributor
from habitude_protos.rounds import Stage, Verdict
from habitude_protos.v1.rounds_pb2 import STAGE_PUBLISHED, RoundRecord
from habitude_protos.weights import Weights
from habitude_server.data import open_store
from habitude_server.rounds import keys
from habitude_server.rounds.holding import hold_round
from habitude_server.rounds.plan import Plan
from habitude_server.running import serving

# A SuperNode loads the app anew for each message, so this one imports as little as it can.
_IDLE_APP = """
from flwr.app import Message, RecordDict
from flwr.clientapp import ClientApp
from habitude_protos.flower import MODEL, to_model, to_record, verdict_content
from habitude_protos.rounds import Verdict

app = ClientApp()

@app.train()
def train(task, context):
    nudged = {name: array + 1e-4 for name, array in to_model(task.content).items()}
    return Message(RecordDict({MODEL: to_record(nudged)}), reply_to=task)

@app.evaluate()
def evaluate(task, context):
    return Message(verdict_content(Verdict(True, 1, 0)), reply_to=task)
"""


class Idle(Contributor):
    def __init__(self) -> None:
        pass

    def train(self, model: Weights) -> Weights:
        return {name: array + 1e-4 for name, array in model.items()}

    def judge(self, model: Weights, incumbent: Weights) -> Verdict:
        return Verdict(True, 1, 0)


async def on_our_grid(data: Path, plan: Plan) -> float:
    async with (
        open_store(data, create=True) as store,
        serving(store, "127.0.0.1:0") as address,
        attending(store, [address], [honest(Idle())] * plan.members),
    ):
        start = time.perf_counter()
        held = await hold_round(store, plan)
        assert (held.stage, held.judges) == (Stage.PUBLISHED, plan.members), held.outcome
        return time.perf_counter() - start


async def on_a_superlink(scratch: Path, plan: Plan) -> float:
    """From the round's opening to its end, so without the start of the programs and of the ServerApp."""
    (app := scratch / "idle").mkdir()
    (app / "idle.py").write_text(_IDLE_APP)
    project = (APP / "pyproject.toml").read_text()
    (app / "pyproject.toml").write_text(
        project.replace("habitude_client.federation.rounds.supernode", "idle")
    )
    async with open_store(scratch / "theirs", create=True) as store:
        round_on_superlink(app, scratch / "theirs", plan, [scratch] * plan.members, scratch)
        record = RoundRecord.FromString(await store.get(keys.record(1)) or b"")
    assert (record.stage, record.judges) == (STAGE_PUBLISHED, plan.members), record
    # The opening is rounded down to a second.
    return record.alive - record.opened - 1


async def measure(scratch: Path, passes: int, most: int) -> None:
    plan = Plan(members=3, passes=passes, patience=240)
    theirs, ours = await on_a_superlink(scratch, plan), await on_our_grid(scratch / "ours", plan)
    compare(f"A round of 3 members and {passes} passes", ours, "a stock SuperLink", theirs)
    for members in (most // 10, most):
        seconds = await on_our_grid(scratch / str(members), Plan(members, passes=passes, patience=600))
        each = 1000 * seconds / members / (passes + 1)
        print(f"{members} members completed it in {seconds:.2f} s: {each:.1f} ms a task, both ends together")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--passes", type=int, default=3)
    arguments.add_argument("--members", type=int, default=200)
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as root:
        asyncio.run(measure(Path(root), options.passes, options.members))


if __name__ == "__main__":
    main()
