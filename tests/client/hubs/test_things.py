import json
import queue
import threading
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from habitude_base.files import MIB
from habitude_client.hubs.things.description import OBSERVE, READ, WRITE, Description
from tests.homes import RECORDED, needs_recordings
from tests.hubs.node_wot import NodeWot
from tests.hubs.programs import until
from tests.hubs.service import Run, Service


class Device(ThreadingHTTPServer):
    """For what node-wot does not do: bearer tokens, digests, server-sent events and redirects."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.seen, self.events = {"/on": False}, [], queue.Queue()
        self.challenge = None
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def logins(self):
        return {login for _, login in self.seen}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers["Authorization"]))
        if self.server.challenge and not self.headers["Authorization"]:
            self.send_response(401)
            self.send_header("WWW-Authenticate", self.server.challenge)
            self.end_headers()
            return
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


def test_a_password_for_a_digest_is_not_sent_in_the_clear(serve, tmp_path, habitude, monkeypatch):
    device = serve()
    device.challenge = 'Digest realm="lamp", nonce="1", qop="auth"'
    described = lamp("Desk", device.url) | {"securityDefinitions": {"token": {"scheme": "digest"}}}
    monkeypatch.setenv("HABITUDE_PASSWORD", "s3cret")
    habitude("init", "--state", tmp_path / "node", "--user", "me", "--things", *saved(tmp_path, described))
    with Service(tmp_path / "node") as service:
        service.wait_for("light.desk", "off")
    assert {login.split()[0] for login in device.logins() if login} == {"Digest"}


@pytest.mark.parametrize(
    ("scheme", "href", "seen"),
    [
        ({"name": "key"}, "on", ("/on?key=s3%2Fcret", None)),
        ({"name": "key", "in": "uri"}, "{key}/on", ("/s3%2Fcret/on", None)),
        ({"name": "Authorization", "in": "header"}, "on", ("/on", "s3/cret")),
    ],
)
def test_an_api_key_goes_where_the_description_says_and_only_to_its_origin(
    serve, tmp_path, habitude, monkeypatch, scheme, href, seen
):
    ours, other = serve(), serve()
    keyed = {"securityDefinitions": {"token": {"scheme": "apikey"} | scheme}}
    files = saved(tmp_path, *(lamp(each.url, each.url, {"href": href}) | keyed for each in (ours, other)))
    monkeypatch.setenv("HABITUDE_TOKEN", "s3/cret")
    habitude("init", "--state", tmp_path / "node", "--origin", ours.url, "--things", *files)
    with Run(tmp_path / "node", "--no-page", "--verbose") as run:
        until(lambda: ours.seen and other.seen)
    assert set(ours.seen) == {seen}
    assert "cret" not in f"{other.seen} {run.log()}"


PATCH = "application/merge-patch+JSON"


@pytest.mark.parametrize(
    ("schema", "form", "expected"),
    [
        ({}, {}, {READ: "GET", WRITE: "PUT"}),
        ({"readOnly": True}, {"htv:methodName": "POST"}, {READ: "POST"}),
        ({"writeOnly": True}, {"htv:methodName": "POST"}, {WRITE: "POST"}),
        ({}, {"op": WRITE, "htv:methodName": "PATCH", "contentType": PATCH}, {WRITE: "PATCH"}),
        ({}, {"op": [READ, OBSERVE], "subprotocol": "sse"}, {READ: "GET", OBSERVE: "GET"}),
        ({"readOnly": True}, {"href": "on{?unit}"}, {READ: "GET"}),
        ({}, {"href": "{channel}/on"}, {}),
        ({}, {"contentType": "application/cbor"}, {}),
    ],
)
def test_a_form_has_the_defaults_of_the_standard(schema, form, expected):
    described = Description("http://127.0.0.1/things/desk.json", {"base": "desk/"})
    affordance = schema | {"forms": [{"href": "on"} | form]}
    found = {each: made for each in (READ, WRITE, OBSERVE) if (made := described.form(affordance, each))}
    assert {operation: each.method for operation, each in found.items()} == expected
    for operation, each in found.items():
        assert (each.url, each.streams) == ("http://127.0.0.1/things/desk/on", operation == OBSERVE)
        assert each.content_type == form.get("contentType", "application/json")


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
