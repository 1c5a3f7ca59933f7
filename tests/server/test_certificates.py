import asyncio
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import grpc
import pytest
from cryptography import x509
from cryptography.exceptions import InvalidSignature

from habitude_protos.invite import host_and_port
from habitude_server.authority import Authority
from habitude_server.rekeying import rekey
from tests.servers import eventually, replica

pytestmark = pytest.mark.anyio


async def shown_by(server):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols(["h2"])
    _, writer = await asyncio.open_connection(*host_and_port(server.address), ssl=context)
    certificate = writer.get_extra_info("ssl_object").getpeercert(binary_form=True)
    writer.transport.abort()
    return x509.load_der_x509_certificate(certificate)


async def test_a_member_is_served_after_the_first_certificate_has_expired(sqlite):
    async def outlived():
        return datetime.now(UTC) > first.not_valid_after_utc + timedelta(seconds=1)

    async def served():
        # On a crowded machine, so short a life can run out between renewals.
        with suppress(grpc.RpcError):
            return await server.as_(member).offered() == []

    async with replica(sqlite) as server:
        member = await server.member()
    async with replica(sqlite, certificate_life=timedelta(seconds=3)) as server:
        first = await shown_by(server)
        await eventually(outlived)
        await eventually(served)
        assert (await shown_by(server)).public_key() != first.public_key()


async def test_a_running_replica_takes_up_a_new_key(sqlite):
    async def taken_up():
        shown, authority = await shown_by(server), await Authority.of(sqlite)
        with suppress(InvalidSignature):
            shown.verify_directly_issued_by(authority.certificate)
            return True

    async with replica(sqlite, certificate_life=timedelta(seconds=3)) as server:
        await rekey(sqlite, "tester")
        await eventually(taken_up)
