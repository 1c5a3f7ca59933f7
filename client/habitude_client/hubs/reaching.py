"""Getting through to a hub: its address, its certificate, and what to say if that fails."""

import os
import re
import socket
import ssl
from urllib.parse import SplitResult, urlsplit

from habitude_base.errors import quoted
from habitude_client.hubs.hub import HubError


def trusting(authority: str | None) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cadata=authority)
    except (ssl.SSLError, TypeError, ValueError) as error:
        raise HubError("The file given with --authority holds no certificate in PEM.") from error
    # Home-made certificates seldom have every extension that the strict rules ask for.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def unreachable(where: str, error: BaseException) -> HubError:
    """One line from the root of a library's chain of exceptions."""
    root = error
    while not isinstance(root, ssl.SSLError | TimeoutError) and (cause := root.__cause__ or root.__context__):
        root = cause
    match root:
        case ssl.SSLCertVerificationError():
            return HubError(
                f"The certificate of {where} is not trusted: {root.verify_message.rstrip('.')}. "
                "If it is your own, give its authority with --authority FILE."
            )
        case ssl.SSLError():
            why = "it does not speak TLS there"
        case TimeoutError():
            why = "it does not answer"
        case socket.gaierror():
            why = "no host has that name"
        case EOFError():
            why = "it closed the connection"
        case OSError(errno=int(number)):
            why = os.strerror(number).lower()
        case _:
            why = str(root).rstrip(".") or "it closed the connection"
    return HubError(f"Cannot reach {where}: {why}.")


def parse_address(url: str, schemes: tuple[str, ...]) -> SplitResult:
    """An address as a person typed it. The first scheme is the default."""
    try:
        parts = urlsplit(url.strip() if "://" in url else f"{schemes[0]}://{url.strip()}")
        if parts.scheme in schemes and parts.hostname and parts.hostname.encode("idna") and parts.port != 0:
            return parts
    except ValueError:
        pass
    without_password = re.sub(r"[^/]*@", "", url)
    raise HubError(f"{quoted(without_password)} is not an address such as {schemes[0]}://HOST:PORT.")
