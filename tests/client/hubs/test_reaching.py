"""A wrong address or certificate gets one line that names it."""

import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from habitude_client.hubs.home_assistant.address import Address
from habitude_client.hubs.reaching import unreachable
from tests.hubs.certificates import self_signed

HUBS = {"--home-assistant": "http", "--mqtt": "mqtt", "--things": "http"}


@pytest.fixture
def complaint(habitude, monkeypatch):
    monkeypatch.setenv("HABITUDE_TOKEN", "token")

    def of(*arguments):
        ran = habitude("init", *arguments)
        assert (ran.code, ran.err.count("\n")) == (1, 1)
        return ran.err

    return of


@pytest.mark.parametrize("option", HUBS)
def test_a_closed_port(option, complaint):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"{HUBS[option]}://127.0.0.1:{closed.getsockname()[1]}"
        assert f"{url}: connection refused." in complaint(option, url)


@pytest.mark.parametrize("option", HUBS)
@pytest.mark.parametrize("rest", ["", "127.0.0.1:port", "[::1", "127.0.0.1:99999", "a..b"])
def test_no_address(option, rest, complaint):
    assert "is not an address such as" in complaint(option, f"{HUBS[option]}://{rest}")


@pytest.mark.parametrize("option", ["--home-assistant", "--things"])
def test_a_certificate_and_then_something_else_behind_it(option, complaint, tmp_path):
    class Nothing(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            self.send_error(404)

        def log_message(self, *_):
            pass

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(*(files := self_signed(tmp_path)))
    with HTTPServer(("127.0.0.1", 0), Nothing) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        url = f"https://127.0.0.1:{server.server_port}"
        assert f"{url} is not trusted: self-signed certificate." in complaint(option, url)
        assert "HTTP 404" in complaint(option, url, "--authority", files[0])
        server.shutdown()


@pytest.mark.parametrize(
    ("url", "websocket", "api"),
    [
        (
            "https://me@home.example/lovelace/0",
            "wss://home.example/api/websocket",
            "https://home.example/api",
        ),
        ("ws://supervisor/core/websocket", "ws://supervisor/core/websocket", "http://supervisor/core/api"),
    ],
)
def test_both_of_home_assistants_interfaces_follow_from_one_address(url, websocket, api):
    assert ((address := Address.parse(url)).websocket, address.api) == (websocket, api)


def test_a_hub_that_hangs_up_at_once_is_not_explained_in_a_librarys_words():
    said = unreachable("the hub", EOFError("stream ends after 0 bytes, before end of line"))
    assert str(said) == "Cannot reach the hub: it closed the connection."
