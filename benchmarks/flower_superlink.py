"""A stock SuperLink and its SuperNodes on loopback, and the check that our two apps run on them.

    python -m benchmarks.flower_superlink

On a very busy machine this fails: Flower gives up on a ClientApp that takes over 30 seconds to start.
"""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from habitude.lab.rounds import attending, honest
from habitude.lab.simulator import Household
from habitude_client.federation.rounds.contributor import Contributor
from habitude_client.state.folder import State
from habitude_client.state.merging import merge
from habitude_protos.flower import keep_flower_offline
from habitude_protos.rounds import digest
from habitude_server.data import open_store
from habitude_server.rounds.holding import hold_round
from habitude_server.rounds.plan import Plan
from habitude_server.rounds.versions import current_version
from habitude_server.running import serving

APP = Path(__file__).parents[1] / "flower"

_PLAN = Plan(members=3, passes=1, patience=240)


def round_on_superlink(app: Path, data: Path, plan: Plan, states: Sequence[Path], scratch: Path) -> None:
    """One SuperNode for each state folder. The round's record and model are left in `data`."""
    keep_flower_offline()
    port = _free_port()
    (home := scratch / "flower").mkdir()
    (home / "config.toml").write_text(
        f'[superlink]\ndefault = "here"\n[superlink.here]\naddress = "127.0.0.1:{port}"\ninsecure = true\n'
    )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"FLWR_HOME": str(home), "PATH": path, "FLWR_LOG_LEVEL": "WARNING"}
    local = ["--insecure", "--host", "127.0.0.1", "--port"]
    with ExitStack() as running:
        link = ["flower-superlink", *local, str(port), "--disable-runtime-dependency-installation"]
        _await_port(port, running.enter_context(_process(link, environment)))
        for number, state in enumerate(states):
            own = _free_port()
            node = ["flower-supernode", *local, str(own), "--superlink", f"127.0.0.1:{port}"]
            node += ["--node-config", f"state={json.dumps(str(state))}"]
            apart = environment | {"FLWR_HOME": str(scratch / f"supernode-{number}")}
            _await_port(own, running.enter_context(_process(node, apart)))
        settings = {
            "data": str(data),
            "members": plan.members,
            "passes": plan.passes,
            "patience": plan.patience,
        }
        config = " ".join(f"{name}={json.dumps(value)}" for name, value in settings.items())
        command = ["flwr", "run", str(app), "here", "--stream", "--run-config", config]
        subprocess.run(command, env=environment, check=True, stdout=sys.stderr)


@contextmanager
def _process(command: list[str], environment: dict[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    """In a session of its own, since each of Flower's programs starts others."""
    with subprocess.Popen(command, env=environment, stdout=sys.stderr, start_new_session=True) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _await_port(port: int, process: subprocess.Popen[bytes]) -> None:
    while process.poll() is None:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.2)
    sys.exit(f"{process.args!r} did not start.")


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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as root:
        asyncio.run(_compare(Path(root)))
