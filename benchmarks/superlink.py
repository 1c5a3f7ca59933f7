"""A stock SuperLink and its SuperNodes on loopback."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from habitude_protos.flower import keep_flower_offline
from habitude_server.rounds.plan import Plan
from tests.hubs.programs import is_open, until
from tests.servers import free_port

APP = Path(__file__).parents[1] / "flower"


def round_on_superlink(app: Path, data: Path, plan: Plan, states: Sequence[Path], scratch: Path) -> None:
    """One SuperNode for each state folder. The round's record and model are left in `data`."""
    keep_flower_offline()
    port = free_port()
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
            own = free_port()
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


def _await_port(port: int, process: subprocess.Popen[bytes]) -> None:
    until(lambda: process.poll() is not None or is_open(port))
    assert process.poll() is None, f"{process.args!r} did not start."
