"""Calls to a federation's server over TLS, with every failure as one line."""

import random
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Any, cast

import grpc

from habitude_client.federation.failures import explained
from habitude_client.state.membership import Membership
from habitude_protos.invite import addresses_in
from habitude_protos.protocol import (
    AGENT,
    LARGEST_MESSAGE,
    PING_SECONDS,
    SERVER_NAME,
    STORAGE_FAILING,
    release,
)
from habitude_protos.v1.federation_pb2_grpc import FederationServiceStub
from habitude_protos.v1.rounds_pb2 import GetRoundRequest
from habitude_protos.v1.rounds_pb2_grpc import RoundsServiceStub

DEADLINE = 120
"""Seconds for one call: a model may have to cross a slow link."""

CONNECT_SECONDS = 10
_OPTIONS = (
    ("grpc.ssl_target_name_override", SERVER_NAME),
    ("grpc.max_receive_message_length", LARGEST_MESSAGE),
    ("grpc.min_reconnect_backoff_ms", 1000 * CONNECT_SECONDS),
    # A shared connection would remember a failure, and refuse to try again for a while.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_http_proxy", 0),
    # A server that hangs in the midst of a call is given up long before the deadline.
    ("grpc.keepalive_time_ms", 1000 * PING_SECONDS),
    ("grpc.keepalive_timeout_ms", 1000 * PING_SECONDS),
    ("grpc.http2.ping_timeout_ms", 1000 * PING_SECONDS),
    ("grpc.http2.max_pings_without_data", 0),
)
_PASSING = frozenset(
    {grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED}
)


class _Replicas:
    """Stands in for a channel. A call goes to the replica that answered last, and on to the next if it fails.

    Every call of the protocol can be made twice without harm.
    """

    def __init__(self, addresses: list[str], credentials: grpc.ChannelCredentials) -> None:
        self._addresses, self._credentials = deque(addresses), credentials
        self._channel: grpc.Channel | None = None

    def unary_unary(self, method: str, **coding: Any) -> Callable[..., Any]:
        def call(request: object, **options: Any) -> Any:
            failures = []
            for _ in range(len(self._addresses)):
                try:
                    return self._open().unary_unary(method, **coding)(request, **options)
                except grpc.RpcError as error:
                    if error.code() not in _PASSING:
                        raise
                    failures.append(error)
                    self.close()
                    self._addresses.rotate(-1)
            # A server that could say what is wrong with it tells the most.
            raise max(failures, key=lambda error: error.details() == STORAGE_FAILING)

        return call

    def close(self) -> None:
        if self._channel:
            self._channel.close()
        self._channel = None

    def _open(self) -> grpc.Channel:
        if self._channel is None:
            options = (*_OPTIONS, ("grpc.primary_user_agent", AGENT + release()))
            self._channel = grpc.secure_channel(f"dns:///{self._addresses[0]}", self._credentials, options)
        return self._channel


@contextmanager
def _channel(address: str, authority: str, token: str | None) -> Iterator[grpc.Channel]:
    """A token is sent only once the server has proved that the authority signed its key."""
    credentials, addresses = grpc.ssl_channel_credentials(authority.encode()), addresses_in(address)
    if token:
        credentials = grpc.composite_channel_credentials(
            credentials, grpc.access_token_call_credentials(token)
        )
        # Members spread themselves over the replicas.
        random.shuffle(addresses)
    try:
        with closing(_Replicas(addresses, credentials)) as replicas:
            yield cast(grpc.Channel, replicas)
    except grpc.RpcError as error:
        raise explained(address, error.code(), error.details() or "") from error


@contextmanager
def connect(address: str, authority: str, token: str | None = None) -> Iterator[FederationServiceStub]:
    with _channel(address, authority, token) as channel:
        yield FederationServiceStub(channel)


def connect_as(membership: Membership) -> AbstractContextManager[FederationServiceStub]:
    return connect(membership.address, membership.authority, membership.token)


@contextmanager
def connect_for_rounds(membership: Membership) -> Iterator[RoundsServiceStub]:
    with _channel(membership.address, membership.authority, membership.token) as channel:
        yield RoundsServiceStub(channel)


def check_reachable(membership: Membership) -> None:
    """That the server is there, is the pinned one, and knows this member. It says nothing of the home."""
    with connect_for_rounds(membership) as server:
        server.GetRound(GetRoundRequest(), timeout=DEADLINE)
