import os
import sys
from dataclasses import dataclass

# Before numpy and gRPC load, as the command line does.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("GRPC_VERBOSITY", "NONE")

import hypothesis
import pytest

from habitude import Home, Node
from habitude.cli import main
from habitude_client.state.folder import State
from tests.homes import FLAT

pytest_plugins = [
    "tests.browsing",
    "tests.client.service.threads",
    "tests.hubs.fixtures",
    "tests.server.dashboards",
]

hypothesis.settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=50
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.delenv("HABITUDE_STATE", raising=False)


@pytest.fixture(scope="session")
def flat_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("flat") / "home.toml"
    path.write_text(FLAT)
    return path


@pytest.fixture(scope="session")
def flat(flat_file):
    return Home.load(flat_file)


@pytest.fixture
def state(tmp_path, flat):
    with State.create(tmp_path / "node", flat) as opened:
        yield opened


@pytest.fixture
def node(state):
    return Node(state)


@dataclass(frozen=True)
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture
def habitude(monkeypatch, capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["habitude", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        code = ended.value.code
        return Ran(1, out, f"{err}{code}\n") if isinstance(code, str) else Ran(code or 0, out, err)

    return run
