"""Every call, command and view of a server on SQLite, with simulated teachers and with ten times as many.

Only those that share here have a model. `recommending` has the rate of searches under load, `operating` what
models cost a store, and `round_overhead` the calls of a round.
"""

import asyncio
import shlex
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import httpx
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from benchmarks import population
from benchmarks.crowd import await_sweep, crowd, member
from benchmarks.interfaces import commands
from benchmarks.interfaces.costs import FLOOR, NOTHING, SMALL, Cost, Costs, usually
from benchmarks.options import parser
from benchmarks.timing import cpu_of
from habitude_protos.protocol import VERSIONS
from habitude_protos.v1 import federation_pb2, rounds_pb2
from habitude_protos.v1.rounds_pb2_grpc import RoundsServiceStub
from habitude_server.dashboard.app import VIEWS
from habitude_server.data import open_store
from tests.servers import Caller, ServerProcess, reaching, teacher

_CALLS = 50
COMMANDS = (
    "server status",
    "server health --listen {address}",
    "server token",
    "server invite",
    "server invites",
    "server members",
    "server teachers",
    "server gaps",
    "server rounds",
    "server rollback 0",
    "server ban {member}",
    "server unban {member}",
    "server revoke {member}",
    "server policy --least-skill 50",
    "server audit",
    "server backup {backup}",
    "server restore {backup}",
    "server rekey --yes",
    "server reinvite",
)


async def calling(server: ServerProcess, size: str, costs: Costs) -> None:
    """Each call is made by so many members, one after another."""
    async with open_store(server.data) as store, reaching(store, server.address) as replica:
        [home], invite, stranger = population.students(1), await replica.invite(_CALLS), replica.caller()
        callers = [Caller(stranger.channel, *member(number)) for number in range(_CALLS)]
        shared, other, rounds = teacher(home), callers[0].id, RoundsServiceStub(stranger.channel)
        calls: dict[str, Callable[[Caller], Any]] = {
            FLOOR: lambda _: HealthStub(stranger.channel).Check(HealthCheckRequest()),
            "Join": lambda _: stranger.Join(secret=invite.secret, versions=VERSIONS),
            "Share": lambda caller: caller.Share(teacher=shared),
            "FindTeachers": lambda caller: caller.offered(home),
            "GetModel": lambda caller: caller.GetModel(teacher=other),
            "ReportOutcome": lambda caller: caller.ReportOutcome(teacher=member(_CALLS)[0], helped=True),
            "GetCommonModel": lambda caller: rounds.GetCommonModel(
                rounds_pb2.GetCommonModelRequest(), metadata=caller.metadata
            ),
            "GetRound": lambda caller: rounds.GetRound(
                rounds_pb2.GetRoundRequest(), metadata=caller.metadata
            ),
            "Withdraw": lambda caller: caller.Withdraw(),
            "Leave": lambda caller: caller.Leave(),
        }
        await stranger.channel.channel_ready()
        for name, call in calls.items():
            began = cpu_of(server.process.pid)
            for caller in callers:
                await call(caller)
            costs.add(name, size, Cost((cpu_of(server.process.pid) - began) / _CALLS))


def viewing(server: ServerProcess, size: str, costs: Costs) -> None:
    assert server.process.stdout
    address = server.process.stdout.readline().split()[4].rstrip(".")
    command = [sys.executable, "-m", "habitude", "server", "token", "--data", server.data]
    login = {"authorization": f"Bearer {subprocess.check_output(command, text=True).strip()}"}
    clock = partial(cpu_of, server.process.pid)
    with httpx.Client(base_url=address, headers=login, timeout=600) as client:
        costs.add(FLOOR, size, usually(lambda: client.get("/nothing"), clock))
        for path in (*(view.LINK.path for view in VIEWS), "/metrics"):
            client.get(path).raise_for_status()
            costs.add(path, size, usually(partial(client.get, path), clock))


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--teachers", type=int, default=1000, help="at first")
    fewest = arguments.parse_args().teachers
    grpc = Costs(f"gRPC with {fewest:,} teachers", "a health check through the same TLS")
    http = Costs("The dashboard", NOTHING)
    shell = Costs("The command line", commands.IMPORTS[0])
    for size, teachers in {SMALL: fewest, "10× the members": 10 * fewest}.items():
        with crowd(teachers) as folder, ServerProcess(folder, "--dashboard", "127.0.0.1:0") as server:
            await_sweep(server)
            asyncio.run(calling(server, size, grpc))
            viewing(server, size, http)
            names = {"address": server.address, "member": member(_CALLS)[0], "backup": f"{folder}.backup"}
            commands.run(COMMANDS, f"--data {shlex.quote(str(folder))}", names, size, shell)
    files = federation_pb2.DESCRIPTOR, rounds_pb2.DESCRIPTOR
    grpc.show(
        call for file in files for each in file.services_by_name.values() for call in each.methods_by_name
    )
    http.show()
    shell.show(name for name in commands.all_commands() if name.startswith("server"))


if __name__ == "__main__":
    main()
