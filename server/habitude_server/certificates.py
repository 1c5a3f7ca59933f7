"""A replica's own certificate, which it renews while it serves. Nodes trust its issuer, and never notice."""

import time
from datetime import timedelta

import grpc

from habitude_server import logs
from habitude_server.authority import SERVER_LIFE, Authority
from habitude_server.stores import Store

_RENEWED_AFTER = 1 / 3
"""Of its life, which leaves two months to notice if renewal fails."""


class Certificate:
    """Its key is never written anywhere."""

    def __init__(self, authority: Authority, life: timedelta = SERVER_LIFE) -> None:
        self._life = life
        self._issue(authority)

    def credentials(self) -> grpc.ServerCredentials:
        return grpc.dynamic_ssl_server_credentials(self._configuration, self._news)  # type: ignore[arg-type]

    async def renew_if_due(self, store: Store) -> None:
        """A restore or `rekey` may also have brought another authority."""
        authority = await Authority.of(store)
        left = (self.expires - time.time()) / self._life.total_seconds()
        if left < 1 - _RENEWED_AFTER or authority.fingerprint != self._issuer:
            self._issue(authority)
            logs.event("certificate renewed")

    def _issue(self, authority: Authority) -> None:
        self._configuration = grpc.ssl_server_certificate_configuration([authority.issue(self._life)])
        self._issuer, self.expires = authority.fingerprint, time.time() + self._life.total_seconds()
        self._is_new = True

    def _news(self) -> grpc.ServerCertificateConfiguration | None:
        """gRPC asks before each handshake."""
        is_new, self._is_new = self._is_new, False
        return self._configuration if is_new else None
