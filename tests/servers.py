"""Real servers on loopback: Redis, and habitude's own in a process or in the test's event loop."""

import asyncio
import socket
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from datetime import timedelta

import grpc
import numpy as np
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from habitude_protos.descriptor import Descriptor, Holding
from habitude_protos.habit_templates import Cue, CueTopic, Role, Template
from habitude_protos.protocol import SERVER_NAME, VERSIONS
from habitude_protos.teacher import Skill, Teacher
from habitude_protos.v1 import federation_pb2 as wire
from habitude_protos.v1.federation_pb2_grpc import FederationServiceStub
from habitude_protos.vocabulary import Kind, RoomType
from habitude_protos.weights import shapes, starter
from habitude_server.authority import Authority
from habitude_server.data import open_store
from habitude_server.invites import make_invite
from habitude_server.running import serving
from tests.hubs.programs import PATIENCE, require


def descriptor(**rooms):
    """As in descriptor(kitchen="light light fridge")."""
    return Descriptor.of(
        Holding(RoomType(room), Kind(kind), kind != "motion")
        for room, kinds in rooms.items()
        for kind in kinds.split()
    )


HOME = descriptor(kitchen="light light fridge motion", bedroom="light blind")


LAMP, MOTION = Role(RoomType.KITCHEN, Kind.LIGHT), Role(RoomType.KITCHEN, Kind.MOTION)
HABITS = (Template(LAMP, True, Cue(CueTopic.THING, True, MOTION, here=True), (), 32, 9),)


def teacher(home=HOME, skill=0.7, model=None, habits=()):
    return Teacher(home, Skill(skill, 0.5, 1024), model or starter(), habits).to_wire()


def tiny_model(mark=0):
    return {name: np.full(shape, mark / 1000, np.float32) for name, shape in shapes(1).items()}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def closed_port():
    """An address where nothing listens, and nothing else can start to."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


async def eventually(condition):
    """The first true result of an async function."""
    async with asyncio.timeout(PATIENCE):
        while not (result := await condition()):
            await asyncio.sleep(0.02)
    return result


async def refusal(call):
    with pytest.raises(grpc.aio.AioRpcError) as raised:
        await call
    return raised.value


class Process:
    """A server that can be killed and started again."""

    process: subprocess.Popen = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            # One that never came up must not outlive the tests.
            if self.process:
                self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.communicate()


class RedisServer(Process):
    """It listens on a socket in its folder, so no port can be taken from it while it is down."""

    def __init__(self, folder, *options, program="redis-server"):
        self.socket = folder / "r"
        self.url = f"unix://{self.socket}"
        self.log = folder / "redis.log"
        program = require(program, "apt-get install redis-server")
        self.command = [program, "--dir", folder, "--port", "0", "--unixsocket", self.socket, "--save", ""]
        self.command += ["--appendonly", "yes", "--appendfsync", "always", "--logfile", self.log, *options]

    def start(self):
        self.log.write_text("")
        # As Python leaves the signals, a file that may not grow fails like a full disk.
        self.process = subprocess.Popen(list(map(str, self.command)), restore_signals=False)
        deadline = time.monotonic() + PATIENCE
        while "ready to accept" not in self.log.read_text().lower():
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline
            time.sleep(0.005)


class ServerProcess(Process):
    """`habitude server run`. It comes back on the same port."""

    def __init__(self, data, *options):
        self.data, self.options, self.address = data, options, "127.0.0.1:0"
        self.log = data.with_suffix(".log")

    def start(self):
        command = ["-m", "habitude", "server", "run", "--data", self.data, "--listen", self.address]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, *map(str, [*command, *self.options])],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        self.greeting = self.process.stdout.readline()
        assert self.greeting, self.log.read_text()
        if "--public" not in self.options:
            self.address = self.greeting.split()[2].rstrip(".")


@dataclass
class Caller:
    """A member, or with no token a stranger. Its attributes are the service's calls."""

    channel: grpc.aio.Channel
    id: str = ""
    token: str = ""

    @property
    def metadata(self):
        return [("authorization", f"Bearer {self.token}")] if self.token else []

    def __getattr__(self, call):
        method, request = getattr(FederationServiceStub(self.channel), call), getattr(wire, f"{call}Request")
        return lambda **fields: method(request(**fields), metadata=self.metadata, timeout=PATIENCE)

    async def offered(self, home=HOME, count=10, **fields):
        reply = await self.FindTeachers(home=home.to_wire(), count=count, **fields)
        return [match.teacher for match in reply.matches]


@dataclass
class Replica:
    """A running server, as a test reaches it."""

    store: object
    address: str
    authority: str
    channels: list = field(default_factory=list)

    def caller(self, id="", token=""):
        """With a connection of its own."""
        options = [("grpc.ssl_target_name_override", SERVER_NAME), ("grpc.use_local_subchannel_pool", 1)]
        credentials = grpc.ssl_channel_credentials(self.authority.encode())
        self.channels.append(grpc.aio.secure_channel(self.address, credentials, options))
        return Caller(self.channels[-1], id, token)

    def as_(self, member):
        return self.caller(member.id, member.token)

    async def is_ailing(self):
        """By gRPC's health check, which needs no token."""
        async with self.caller().channel as channel:
            reply = await HealthStub(channel).Check(HealthCheckRequest())
        return reply.status == reply.NOT_SERVING

    async def invite(self, uses=1, life=timedelta(days=1)):
        return await make_invite(self.store, uses, life)

    async def member(self):
        caller = self.caller()
        joined = await caller.Join(secret=(await self.invite()).secret, versions=VERSIONS)
        return Caller(caller.channel, joined.member, joined.token)

    async def teaching(self, home=HOME, skill=0.7, model=None):
        member = await self.member()
        await member.Share(teacher=teacher(home, skill, model))
        return member


@asynccontextmanager
async def reaching(store, address):
    reached = Replica(store, address, (await Authority.of(store)).pem.decode())
    try:
        yield reached
    finally:
        for channel in reached.channels:
            await channel.close()


@asynccontextmanager
async def replica(store, **options):
    """A server in this event loop. The options are those of `serving`."""
    async with serving(store, "127.0.0.1:0", **options) as address, reaching(store, address) as reached:
        yield reached


@asynccontextmanager
async def federation(folder):
    async with open_store(folder, create=True) as store, serving(store, "127.0.0.1:0") as address:
        yield folder, address
