"""Joining and leaving. Neither tells the server anything about the home."""

import secrets
import ssl
from dataclasses import dataclass, replace

import grpc

from habitude_base.errors import HabitudeError
from habitude_client.federation.connection import DEADLINE, check_reachable, connect, connect_as
from habitude_client.federation.failures import Refused
from habitude_client.federation.pinning import authority_of
from habitude_client.state.folder import State
from habitude_client.state.membership import Membership, read_membership, write_membership
from habitude_protos.invite import Invite, addresses_in, fingerprint
from habitude_protos.protocol import VERSIONS, release
from habitude_protos.v1 import federation_pb2 as wire

_OF_A_MEMBER = "shared", "withdrawal_due", "taught_by", "standing", "contributing", "common_version"
"""Settings that end with a membership. A member can return under its id, and its consents must not."""


@dataclass(frozen=True)
class Joined:
    server: str
    member: str
    moved: bool = False
    """It was this member already, and has only taken the address."""


def join(state: State, invite: str) -> Joined:
    """A member can give the new address of its server, or any invite that carries it."""
    if current := read_membership(state.folder):
        return _follow(state, current, invite)
    parsed = Invite.parse(invite)
    authority = authority_of(parsed)
    request = wire.JoinRequest(
        secret=parsed.secret, versions=VERSIONS, attempt=secrets.token_bytes(32), release=release()
    )
    with connect(parsed.address, authority) as server:
        reply = server.Join(request, timeout=DEADLINE)
    write_membership(state.folder, Membership(parsed.address, authority, reply.member, reply.token))
    return Joined(parsed.address, reply.member)


def _follow(state: State, current: Membership, text: str) -> Joined:
    """The authority stays, so a wrong address gets no token, and is not kept."""
    if "/" not in text:
        address = ",".join(addresses_in(text))
    elif (invite := Invite.parse(text)).fingerprint == fingerprint(
        ssl.PEM_cert_to_DER_cert(current.authority)
    ):
        address = invite.address
    else:
        raise HabitudeError(
            f"This node belongs to the federation at {current.address}, and the invite is of another, or has "
            "a new key. Run `leave` first."
        )
    check_reachable(moved := replace(current, address=address))
    write_membership(state.folder, moved)
    return Joined(address, moved.member, moved=True)


def leave(state: State, *, force: bool = False) -> None:
    """The server deletes the member and its teacher. What the node has learned stays.

    `force` leaves even a server that cannot be reached, which then keeps the teacher.
    """
    membership = membership_of(state)
    try:
        with connect_as(membership) as server:
            server.Leave(wire.LeaveRequest(), timeout=DEADLINE)
    except HabitudeError as error:
        revoked = isinstance(error, Refused) and error.code is grpc.StatusCode.UNAUTHENTICATED
        if not revoked and not force:
            raise HabitudeError(
                f"{error} If it is gone for good or has a new key, use `leave --force`."
            ) from error
    state.journal.set(**dict.fromkeys(_OF_A_MEMBER))
    write_membership(state.folder, None)


def membership_of(state: State) -> Membership:
    if membership := read_membership(state.folder):
        return membership
    raise HabitudeError("This node has not joined a federation. Run `habitude join INVITE` first.")
