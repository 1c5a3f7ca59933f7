"""gRPC's health check, asked as a node would ask it."""

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from habitude_base.errors import HabitudeError
from habitude_protos.invite import host_and_port
from habitude_protos.protocol import SERVER_NAME
from habitude_server.authority import Authority
from habitude_server.replicas import local_address
from habitude_server.stores import Store

_SECONDS = 10
_OPTIONS = ("grpc.ssl_target_name_override", SERVER_NAME), ("grpc.enable_http_proxy", 0)


async def probe(store: Store, address: str | None = None) -> None:
    address = address or await local_address(store)
    host_and_port(address)
    credentials = grpc.ssl_channel_credentials((await Authority.of(store)).pem)
    async with grpc.aio.secure_channel(address, credentials, _OPTIONS) as channel:
        try:
            reply = await health_pb2_grpc.HealthStub(channel).Check(
                health_pb2.HealthCheckRequest(), timeout=_SECONDS
            )
        except grpc.RpcError as error:
            raise HabitudeError(f"No server of this federation answers at {address}.") from error
    if reply.status != health_pb2.HealthCheckResponse.SERVING:
        raise HabitudeError(f"The server at {address} cannot serve. Its log says why.")
