import json
import queue
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from habitude_base.files import MIB
from tests.homes import RECORDED, needs_recordings
from tests.hubs.node_wot import NodeWot
from tests.hubs.programs import until
from tests.hubs.service import Service


class Device(ThreadingHTTPServer):
    """For what node-wot does not do: bearer tokens, server-sent events and redirects."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.seen, self.events = {"/on": False}, [], queue.Queue()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def logins(self):
        return {login for _, login in self.seen}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers["Authorization"]))
        page = self.server.pages.get(self.path)
        self.send_response(302 if isinstance(page, str) else 200)
        self.send_header("Location", str(page)[:100])
        self.end_headers()
        with suppress(OSError):
            while self.path == "/events":
                self.wfile.write(self.server.events.get())
            self.wfile.write(json.dumps(page).encode())

    def do_PUT(self):
        self.send_error(504)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start():
            device = stack.enter_context(Device())
            stack.callback(device.shutdown)
            return device

        yield start


def lamp(title, base, *forms):
    return {
        "title": title,
        "@type": "Light",
        "base": base,
        "securityDefinitions": {"token": {"scheme": "bearer"}},
        "security": "token",
        "properties": {"on": {"type": "boolean", "forms": list(forms) or [{"href": "on"}]}},
    }


def saved(folder, *descriptions):
    for number, description in enumerate(descriptions):
        (path := folder / f"{number}.json").write_text(json.dumps(description))
        yield path


def test_files_are_read_without_contact_and_events_are_streamed(serve, tmp_path, habitude, caplog):
    device = serve()
    stream = {"href": "events", "op": "observeproperty", "subprotocol": "sse"}
    files = saved(tmp_path, lamp("Desk", device.url, {"href": "on"}, stream))
    assert habitude("init", "--state", tmp_path / "node", "--things", *files).code == 0
    assert not device.seen
    with Service(tmp_path / "node") as service:
        service.wait_for("light.desk", "off")
        device.pages["/on"] = True
        for piece in (b": hello\n\ndata: {broken\n\n", b"event: on\r\nda", b"ta: true\r\n\r\n"):
            device.events.put(piece)
        service.wait_for("light.desk", "on")
        until(lambda: "it is not JSON" in caplog.text)
        assert service.state.learner().actions == 1


def test_a_command_that_a_gateway_gave_up_on_is_not_learned_when_it_arrives(serve, tmp_path, habitude):
    device = serve()
    stream = {"href": "events", "op": "observeproperty", "subprotocol": "sse"}
    node = "--state", tmp_path / "node"
    habitude("init", *node, "--things", *saved(tmp_path, lamp("Desk", device.url, {"href": "on"}, stream)))
    with Service(tmp_path / "node") as service:
        service.wait_for("light.desk", "off")
        ran = habitude("do", *node, "--thing", "light.desk", "--value", "on")
        assert ran.err.endswith("HTTP 504. It may have been carried out all the same.\n")
        device.pages["/on"] = True
        device.events.put(b"data: true\n\n")
        assert service.wait_for("light.desk", "on").cause == "habitude"


def test_no_description_can_send_the_token_to_another_origin(serve, tmp_path, habitude, monkeypatch):
    ours, other = serve(), serve()
    ours.pages["/moved"] = f"{other.url}/redirected"
    ours.pages["/things"] = [
        lamp("Honest", ""),
        lamp("By base", other.url),
        lamp("By link", "", {"href": f"{other.url}/on?link"}),
        lamp("By user", "", {"href": f"{ours.url}@{other.url[7:]}/on?user"}),
        lamp("By redirect", "", {"href": "moved"}),
    ]
    monkeypatch.setenv("HABITUDE_TOKEN", "secret")
    assert habitude("init", "--state", tmp_path / "node", "--things", f"{ours.url}/things").code == 0
    with Service(tmp_path / "node"):
        until(lambda: {"/on", "/on?link", "/on?user"} == {path for path, _ in other.seen})
        until(lambda: {"/things", "/on", "/moved"} == {path for path, _ in ours.seen})
    assert ours.logins() == {"Bearer secret"}
    assert "Bearer secret" not in other.logins()

    files = list(saved(tmp_path, lamp("One", ours.url), lamp("Two", other.url)))
    assert "Choose with --origin URL" in habitude("init", "--things", *files).err
    assert habitude("init", "--things", *files, "--origin", ours.url).code == 0


def test_a_password_in_a_url_is_sent_as_the_login_and_never_shown(serve, habitude):
    device = serve()
    device.pages["/lamp"] = lamp("Desk", "")
    assert habitude("init", "--things", f"http://me:s3cret@{device.url[7:]}/lamp").code == 0
    assert device.logins() == {"Basic bWU6czNjcmV0"}
    assert "s3cret" not in habitude("status", "--json").out


def test_a_password_reaches_node_wot_and_a_wrong_one_is_named(habitude, monkeypatch):
    with NodeWot("s3cret") as devices:
        init = ["init", "--things", devices.descriptions[0], "--user", "resident"]
        do = ["do", "--thing", "light.hall_lamp", "--value", "on"]
        monkeypatch.setenv("HABITUDE_PASSWORD", "mistaken")
        habitude(*init)
        assert habitude(*do).err.endswith(f"{devices.url} refused the password.\n")
        monkeypatch.setenv("HABITUDE_PASSWORD", "s3cret")
        habitude(*init, "--update")
        assert habitude(*do).out.startswith("Set light.hall_lamp to on.")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"{", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[1]", "no Thing Description"),
        (b"\xff\xfe", "not UTF-8"),
        (b'{"title": "Odd", "properties": 3}', "malformed"),
    ],
    ids=range(5),
)
def test_a_malformed_description_is_reported_and_skipped(tmp_path, habitude, caplog, content, complaint):
    (bad := tmp_path / "bad.json").write_bytes(content)
    assert habitude("init", "--things", bad).code == 1
    ran = habitude("init", "--things", bad, *saved(tmp_path, lamp("Desk", "")))
    assert " 1 thing," in ran.out
    assert complaint in caplog.text


def test_a_description_past_the_limit_is_refused(tmp_path, habitude, serve):
    (large := tmp_path / "large.json").write_bytes(b" " * (16 * MIB + 1))
    device = serve()
    device.pages["/large"] = [" " * 16 * MIB]
    for source in (large, f"{device.url}/large"):
        assert "limit of 16 MiB" in habitude("init", "--things", source).err


@needs_recordings
def test_real_descriptions_load_with_sensible_kinds(habitude, caplog):
    assert habitude("init", "--things", *(RECORDED / "samples/thing-descriptions").iterdir()).code == 0
    things = json.loads(habitude("status", "--json").out)["things"]
    operated = sorted(each["kind"] for each in things if each["controllable"])
    watched = sorted(each["kind"] for each in things if not each["controllable"])
    assert operated == [*["light"] * 4, "lock", "plug", "thermostat"]
    assert watched == ["coffee_maker", "light", "motion", "other", "power", "power", "temperature", "tv"]
    assert not caplog.text
