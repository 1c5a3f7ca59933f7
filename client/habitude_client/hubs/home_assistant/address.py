"""Where Home Assistant is, from an address as it was typed or copied from a browser."""

from typing import NamedTuple, Self

from habitude_client.hubs.reaching import parse_address

SCHEMES = ("http", "https", "ws", "wss")


class Address(NamedTuple):
    secure: bool
    host: str
    path: str
    """Of the websocket. Behind the Supervisor it is /core/websocket, and the rest is under /core/api."""

    @classmethod
    def parse(cls, url: str) -> Self:
        parts = parse_address(url, SCHEMES)
        # Any other path is some dashboard's.
        path = parts.path if parts.path.endswith("/websocket") else "/api/websocket"
        return cls(parts.scheme in ("https", "wss"), parts.netloc.rpartition("@")[2], path)

    @property
    def origin(self) -> str:
        return f"{'https' if self.secure else 'http'}://{self.host}"

    @property
    def websocket(self) -> str:
        return f"{'wss' if self.secure else 'ws'}://{self.host}{self.path}"

    @property
    def api(self) -> str:
        return f"{self.origin}{self.path.removesuffix('/websocket').removesuffix('/api')}/api"
