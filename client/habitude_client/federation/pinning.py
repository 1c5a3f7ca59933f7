"""How a node first comes by the authority that it will trust: by the fingerprint in its invite."""

import socket
import ssl

from habitude_client.federation.connection import CONNECT_SECONDS
from habitude_client.federation.failures import another_server, unreachable
from habitude_protos.invite import Invite, addresses_in, fingerprint, host_and_port
from habitude_protos.protocol import SERVER_NAME


def authority_of(invite: Invite) -> str:
    """The certificate that an invite names, from the first of its addresses that shows it."""
    failure = unreachable(invite.address)
    for address in addresses_in(invite.address):
        try:
            chain = _chain_at(address)
        except ssl.SSLEOFError:
            continue
        except ssl.SSLError:
            chain = []
        except OSError, UnicodeError:
            continue
        for certificate in chain:
            if fingerprint(certificate) == invite.fingerprint:
                return ssl.DER_cert_to_PEM_cert(certificate)
        failure = another_server(address)
    raise failure


def _chain_at(address: str) -> list[bytes]:
    """Nothing is sent but a handshake."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.set_alpn_protocols(["h2"])
    with (
        socket.create_connection(host_and_port(address), CONNECT_SECONDS) as plain,
        context.wrap_socket(plain, server_hostname=SERVER_NAME) as secure,
    ):
        return secure.get_unverified_chain()
