"""Recommendations from `habitude server run`, through TLS and authentication, beside a bare gRPC echo.

The echo has no TLS, no token and no parsing. Both get the same requests from the same client, in turns.
"""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

import grpc
import psutil

from benchmarks import population
from benchmarks.crowd import await_sweep, crowd, crowd_parser, member
from benchmarks.timing import cpu_of
from habitude.terminal import table
from habitude_protos.protocol import SERVER_NAME
from habitude_protos.v1 import federation_pb2 as wire
from habitude_protos.vocabulary import ROOM_TYPE_NUMBER
from habitude_server.authority import Authority
from habitude_server.data import open_store
from tests.servers import RedisServer, ServerProcess

_METHOD = "/habitude_protos.v1.FederationService/FindTeachers"
_CONNECTIONS, _CALLERS = 4, 128
_TURNS, _CALLS = 5, 2048
_OFFERED = 8
_OPTIONS = ("grpc.ssl_target_name_override", SERVER_NAME), ("grpc.use_local_subchannel_pool", 1)

type _Metadata = tuple[tuple[str, str], ...]


def main() -> None:
    arguments = crowd_parser(__doc__, 1000)
    arguments.add_argument("--on-redis", action="store_true", help="use Redis as the store")
    arguments.add_argument("--echo", action="store_true", help="be the echo")
    options = arguments.parse_args()
    if options.echo:
        asyncio.run(echo())
        return
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(RedisServer(scratch)).url if options.on_redis else None
        folder = stack.enter_context(crowd(options.teachers, options.keep, url))
        bare = subprocess.Popen([sys.executable, "-m", __spec__.name, "--echo"], stdout=subprocess.PIPE)
        stack.callback(bare.kill)
        server = ServerProcess(folder, "--limit", "FindTeachers=1000000000")
        server.log = scratch / "server.log"
        stack.enter_context(server)
        process = psutil.Process(server.process.pid)
        print(f"{options.teachers:,} simulated teachers on {'Redis' if url else 'SQLite'}")
        print(f"started in {(started := cpu_of(process.pid)):.1f} s of CPU", flush=True)
        await_sweep(server)
        print(f"swept in {cpu_of(process.pid) - started:.1f} s of CPU", flush=True)
        asyncio.run(measure(server, bare, min(options.teachers, 1000)))
        print(f"the server holds {process.memory_info().rss / (1 << 20):,.0f} MiB")


async def echo() -> None:
    async def answer(request: bytes, _: object) -> bytes:
        return request

    _, service, method = _METHOD.split("/")
    handlers: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
        method: grpc.unary_unary_rpc_method_handler(answer)
    }
    server = grpc.aio.server(handlers=[grpc.method_handlers_generic_handler(service, handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(port, flush=True)
    await server.wait_for_termination()


async def measure(server: ServerProcess, bare: subprocess.Popen[bytes], members: int) -> None:
    async with open_store(server.data) as store:
        credentials = grpc.ssl_channel_credentials((await Authority.of(store)).pem)
    secure = [grpc.aio.secure_channel(server.address, credentials, _OPTIONS) for _ in range(_CONNECTIONS)]
    assert bare.stdout
    address = f"127.0.0.1:{int(bare.stdout.readline())}"
    plain = [grpc.aio.insecure_channel(address, _OPTIONS) for _ in range(_CONNECTIONS)]
    homes, rooms = [], []
    for number, home in enumerate(population.students(_CALLS)):
        room = sorted(home.room_types)[number % len(home.room_types)]
        homes.append(wire.FindTeachersRequest(home=home.to_wire(), count=_OFFERED))
        part = home.within(room).to_wire()
        rooms.append(wire.FindTeachersRequest(home=part, room_type=ROOM_TYPE_NUMBER[room], count=_OFFERED))
    tokens = [(("authorization", f"Bearer {member(n % members)[1]}"),) for n in range(_CALLS)]
    contenders: dict[
        str, tuple[list[grpc.aio.Channel], list[wire.FindTeachersRequest], Sequence[_Metadata], int]
    ] = {
        "echo": (plain, homes, [()] * _CALLS, bare.pid),
        "whole homes": (secure, homes, tokens, server.process.pid),
        "rooms": (secure, rooms, tokens, server.process.pid),
    }
    wall, cpu, offered = (defaultdict[str, float](float) for _ in range(3))
    for turn in range(_TURNS + 1):
        for name, (channels, requests, metadata, pid) in contenders.items():
            work = [
                (request.SerializeToString(), each) for request, each in zip(requests, metadata, strict=True)
            ]
            began, worked = time.perf_counter(), cpu_of(pid)
            replies = await _call_all(channels, work)
            if turn:
                wall[name] += time.perf_counter() - began
                cpu[name] += cpu_of(pid) - worked
            elif name != "echo":
                offered[name] = sum(
                    len(wire.FindTeachersResponse.FromString(each).matches) for each in replies
                )
    table(
        (
            "",
            "calls a second",
            "of the echo's",
            "server CPU a call",
            "of the echo's rate",
            "teachers a reply",
        ),
        (
            (
                name,
                f"{_TURNS * _CALLS / wall[name]:,.0f}",
                f"{wall['echo'] / wall[name]:.0%}",
                f"{1e6 * cpu[name] / _TURNS / _CALLS:.0f} µs",
                f"{cpu['echo'] / cpu[name]:.0%}",
                f"{offered[name] / _CALLS:.1f}",
            )
            for name in contenders
        ),
    )


async def _call_all(channels: list[grpc.aio.Channel], work: list[tuple[bytes, _Metadata]]) -> list[bytes]:
    replies, waiting = [], iter(work)

    async def caller(channel: grpc.aio.Channel) -> None:
        call: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(_METHOD)
        for request, metadata in waiting:
            replies.append(await call(request, metadata=metadata))

    await asyncio.gather(*(caller(channels[n % len(channels)]) for n in range(_CALLERS)))
    return replies


if __name__ == "__main__":
    main()
