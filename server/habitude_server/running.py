"""Start a server, and stop it cleanly."""

import asyncio
import gc
import signal
import socket
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import grpc
from grpc_health.v1 import health, health_pb2_grpc

from habitude_base.errors import HabitudeError, StorageError, unknown
from habitude_protos.invite import addresses_in, host_and_port
from habitude_protos.protocol import LARGEST_MESSAGE, PING_SECONDS, release
from habitude_protos.v1.federation_pb2_grpc import add_FederationServiceServicer_to_server
from habitude_protos.v1.rounds_pb2_grpc import add_RoundsServiceServicer_to_server
from habitude_server import gate, logs, snapshots
from habitude_server.authority import SERVER_LIFE, Authority
from habitude_server.catalogue import Catalogue
from habitude_server.certificates import Certificate
from habitude_server.data import open_store
from habitude_server.replicas import Heartbeat
from habitude_server.rounds import service as rounds_service
from habitude_server.rounds.schedule import hold_if_due
from habitude_server.service import FederationService
from habitude_server.stores import Store
from habitude_server.upkeep import check_store, every, in_background, sweep
from habitude_server.watch import Watch
lazy from habitude_server.dashboard.app import serving_dashboard

STREAMS = 32
"""Calls at once on one connection, so that nobody can queue thousands ahead of the others."""

_LIMITS = frozendict({**gate.CALLS_A_MINUTE, **rounds_service.CALLS_A_MINUTE})
_GRACE_SECONDS = 5
_EVERY_INTERFACE = "0.0.0.0", "::"
_OPTIONS = (
    ("grpc.max_receive_message_length", LARGEST_MESSAGE),
    ("grpc.max_concurrent_streams", STREAMS),
    # It counts calls that have just ended too, and so refuses a client that keeps to the limit.
    ("grpc.http.overload_protection", 0),
    # Otherwise a second server on the same port would silently take half the calls.
    ("grpc.so_reuseport", 0),
    # Connections that say nothing, or whose other end has vanished, are let go.
    ("grpc.server_handshake_timeout_ms", 30_000),
    ("grpc.max_connection_idle_ms", 300_000),
    ("grpc.keepalive_time_ms", 120_000),
    ("grpc.http2.min_ping_interval_without_data_ms", 1000 * PING_SECONDS // 2),
)


@dataclass(frozen=True)
class Settings:
    folder: Path
    listen: str
    public: str | None = None
    store: str | None = None
    dashboard: str | None = None
    """Where to serve it. With None it is off, and with "" on loopback."""
    host_names: frozenset[str] = frozenset()
    limits: Mapping[str, int] = frozendict()


async def run(settings: Settings, ready: Callable[[str, str | None], None]) -> None:
    """Serve until interrupted or terminated. `ready` is given the server's address and the dashboard's."""
    stop, watch, folder = asyncio.Event(), Watch(), settings.folder
    async with AsyncExitStack() as stack:
        store = await stack.enter_async_context(open_store(folder, settings.store, create=True))
        address = await stack.enter_async_context(
            serving(store, settings.listen, settings.public, settings.limits, folder / snapshots.FILE, watch)
        )
        page = None
        if settings.dashboard is not None:
            page = await stack.enter_async_context(
                serving_dashboard(store, watch, settings.dashboard, settings.host_names)
            )
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        # A full collection would hold up every call while it walked the index.
        gc.freeze()
        logs.event("serving", address=address, dashboard=page, version=release())
        ready(address, page)
        await stop.wait()
    logs.event("stopped")


@asynccontextmanager
async def serving(
    store: Store,
    listen: str,
    public: str | None = None,
    limits: Mapping[str, int] = frozendict(),
    snapshot: Path | None = None,
    watch: Watch | None = None,
    certificate_life: timedelta = SERVER_LIFE,
) -> AsyncIterator[str]:
    """Serve while the block runs, and give this replica's public address. Port 0 picks a free one."""
    for call in limits.keys() - _LIMITS.keys():
        raise HabitudeError(f"A limit names an {unknown('call', call, _LIMITS)}.")
    limits, watch = {**_LIMITS, **limits}, watch or Watch()
    host, port = host_and_port(listen)
    addresses, named = addresses_in(public) if public else [], listen.rpartition(":")[0]
    for address in addresses:
        if (place := host_and_port(address))[0] in _EVERY_INTERFACE or not place[1]:
            raise HabitudeError(
                f"No node can call {address}. --public takes a name or address of this server."
            )
    _free_port(host, port)
    certificate = Certificate(await Authority.of(store), certificate_life)
    catalogue = Catalogue(store, snapshot)
    await catalogue.open()
    watch.teachers.set_function(lambda: len(catalogue.recommender))
    watch.certificate.set_function(lambda: certificate.expires)

    server, reporter = grpc.aio.server(options=_OPTIONS), health.aio.HealthServicer()
    rounds = rounds_service.RoundsService(store, limits, watch)
    add_FederationServiceServicer_to_server(FederationService(store, catalogue, limits, watch), server)
    add_RoundsServiceServicer_to_server(rounds, server)
    health_pb2_grpc.add_HealthServicer_to_server(reporter, server)

    port = _free_port(host, port)
    addresses = addresses or [f"{socket.gethostname() if host in _EVERY_INTERFACE else named}:{port}"]
    heartbeat = Heartbeat(store, port, addresses)
    # Before the port opens, so that an invite can be made as soon as it has.
    await heartbeat.start(len(catalogue.recommender))

    async def report() -> None:
        if not watch.failing:
            await watch.contacts.save(store)
            await watch.tally.save(store)
            await heartbeat.beat(watch.calls, len(catalogue.recommender))

    async def renew() -> None:
        if not watch.failing:
            await certificate.renew_if_due(store)

    server.add_secure_port(f"{named}:{port}", certificate.credentials())
    await server.start()
    try:
        async with in_background(
            every(0.5, lambda: check_store(store, watch, reporter)),
            every(1, catalogue.maintain),
            every(5, report),
            every(min(5, certificate_life.total_seconds() / 10), renew),
            every(30, lambda: sweep(store)),
            every(2, lambda: hold_if_due(store)),
        ):
            yield ",".join(addresses)
    finally:
        await reporter.enter_graceful_shutdown()
        rounds.post.release()
        await server.stop(_GRACE_SECONDS)
        with suppress(StorageError):
            await report()
            await heartbeat.stop()
            await catalogue.save()


def _free_port(host: str, port: int) -> int:
    """gRPC does not say why it cannot listen, so ask the system first."""
    try:
        family, kind, _, _, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with socket.socket(family, kind) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(place)
            return int(probe.getsockname()[1])
    except OSError as error:
        raise HabitudeError(f"Cannot listen on {host} port {port}: {error.strerror}.") from error
