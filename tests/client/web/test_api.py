import json
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from habitude_client.acting.commands import issue
from habitude_client.acting.proposal import Proposal
from habitude_client.home.events import MINUTE
from habitude_client.hubs.hub import User
from habitude_client.service import clock
from tests.client.web.visiting import visiting
from tests.homes import ACTIONS_A_DAY, live, regular_days

FOR_RESIDENTS = {"suggestions", "do", "rejections", "questions", "outlook", "pauses", "pause", "resume"}


def calls_of(visit):
    paths = visit.boss.get("/api/openapi.json").json()["paths"]
    return [
        (method.upper(), re.sub(r"\{\w+}", "1", path))
        for path, methods in paths.items()
        for method in methods
    ]


def test_no_call_answers_a_stranger_another_site_or_a_rebound_name(visit):
    calls = calls_of(visit)
    assert len(calls) > 30
    for method, path in calls:
        assert visit.boss.request(method, path, headers={"authorization": "Bearer x"}).status_code == 401
        assert visit.boss.request(method, path, headers={"host": "rebound.example"}).status_code == 421
        if method != "GET":
            for source in ({"origin": "http://other.example"}, {"sec-fetch-site": "same-site"}):
                assert visit.boss.request(method, path, json={}, headers=source).status_code == 403


def test_history_consent_and_sharing_are_the_administrator_s(visit):
    allowed = {call for call in calls_of(visit) if visit.guest.request(*call, json={}).status_code != 403}
    assert {path for _, path in allowed} >= {f"/api/{name}" for name in FOR_RESIDENTS}
    others = {call for call in allowed if call[1].split("/")[2] not in FOR_RESIDENTS}
    assert {
        call for call in others if not call[1].startswith(("/api/habit", "/api/routine", "/api/situation"))
    } == {
        ("GET", "/api/rooms"),
        ("GET", "/api/things"),
        ("POST", "/api/commands"),
        ("POST", "/api/commands/1/undo"),
    }


def test_a_resident_cannot_undo_what_is_long_past(state, node, visit):
    live(node, regular_days(1))
    issue(state, Proposal("light.desk", "on", "request", ""), clock.now() - 20 * MINUTE, asked=True)
    assert visit.guest.post("/api/commands/1/undo", json={}).status_code == 403
    assert visit.boss.post("/api/commands/1/undo", json={}).json()["undoes"] == 1


def test_the_api_says_what_the_command_line_says(state, node, visit, habitude):
    live(node, regular_days(3))
    printed = json.loads(habitude("status", "--json", "--state", state.folder).out)
    assert visit.boss.get("/api/status").json() == printed


def test_a_vague_request_switches_a_lamp_but_asks_about_a_lock(node, visit):
    live(node, regular_days(3))
    assert "guarded" in visit.guest.post("/api/do", json={"kind": "lock"}).json()["question"]
    visit.guest.post("/api/do", json={"kind": "lights", "value": "on", "room": "study"})
    assert visit.hub.sent == [("light.desk", "on")]
    refused = visit.guest.post("/api/do", json={"room": "Stdy"})
    assert (refused.status_code, "'Study'" in refused.json()["message"]) == (409, True)


@pytest.mark.parametrize(
    ("path", "sent", "message"),
    [
        ("do", {"json": {"knd": "fan"}}, "no field 'knd'"),
        ("do", {"content": "null", "headers": {"content-type": "application/json"}}, "not null"),
        ("do?kind=fan", {}, "unknown parameter 'kind'"),
        ("do", {"data": {"kind": "fan"}}, "must be a JSON object"),
        ("do", {"content": "{kind}", "headers": {"content-type": "application/json"}}, "from character 2"),
        ("commands", {"json": {"thnig": "light.desk", "value": "on"}}, "no field 'thnig'"),
        ("forget", {"json": {"room": "Study", "sinse": "2026-03-03", "confirmed": True}}, "no field 'sinse'"),
    ],
)
def test_a_request_that_is_partly_not_understood_does_nothing(node, visit, path, sent, message):
    live(node, regular_days(2))
    refused = visit.boss.post(f"/api/{path}", **sent)
    assert (refused.status_code, visit.hub.sent, visit.boss.get("/api/jobs").json()) == (422, [], [])
    assert message in refused.json()["message"]


def test_no_body_takes_other_fields_and_one_without_required_fields_can_be_left_out(visit):
    described = visit.boss.get("/api/openapi.json").json()
    calls = [call for methods in described["paths"].values() for call in methods.values()]
    bodies = [
        call["requestBody"]
        for call in calls
        if "application/json" in call.get("requestBody", {}).get("content", ())
    ]
    assert len(bodies) > 20
    for body in bodies:
        name = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        schema = described["components"]["schemas"][name]
        assert (schema["additionalProperties"], "required" in schema) == (False, "required" in body), name
    assert len(visit.guest.post("/api/pause").json()) == 2
    assert visit.guest.post("/api/resume").json() == []


def test_accuracy_is_of_answers_given_beforehand(node, visit):
    live(node, regular_days(30))
    outlook = visit.guest.get("/api/outlook").json()
    first, *_, last = outlook["over_time"]
    assert sum(each["actions"] for each in outlook["over_time"]) == 30 * ACTIONS_A_DAY
    assert first["first_choice"] < 0.9 < last["first_choice"]
    assert [need["things"] for need in outlook["waiting_for"]] == [["fan.study"]]


@pytest.fixture
def behind_ingress(state, node):
    live(node, regular_days(1))
    with visiting(state.folder, ingress="127.0.0.1") as visit:
        visit.running.link.users = {
            "1": User("Ada", administrator=True),
            "2": User("Bo", administrator=False),
        }
        yield visit


def test_home_assistant_s_users_need_no_token_and_keep_their_roles(behind_ingress):
    with httpx.Client(base_url=behind_ingress.address) as proxy:
        for path, statuses in {"/": [200] * 4, "/api/export": [200, 403, 403, 403]}.items():
            users = ("1", "2", "3", "")
            assert [proxy.get(path, headers={"x-remote-user-id": id}).status_code for id in users] == statuses


def test_the_page_works_under_an_ingress_prefix(behind_ingress, page):
    prefix, strays = "/api/hassio_ingress/abc-123", []

    def proxy(route):
        if prefix not in route.request.url:
            strays.append(route.request.url)
        headers = route.request.headers | {"x-ingress-path": prefix, "x-remote-user-id": "1"}
        route.fulfill(response=route.fetch(url=route.request.url.replace(prefix, ""), headers=headers))

    page.route("**", proxy)
    page.goto(f"{behind_ingress.address}{prefix}/")
    page.get_by_role("link", name="Home").click()
    page.get_by_role("button", name="Turn on Desk lamp").click()
    page.get_by_role("link", name="Activity").click()
    expect(page.get_by_text("· Ada")).to_be_visible()
    page.unroute_all(behavior="ignoreErrors")
    assert strays == []


def test_the_ingress_s_headers_count_from_no_other_address(state):
    with visiting(state.folder, ingress="192.0.2.1") as visit:
        visit.running.link.users = {"1": User("Ada", administrator=True)}
        assert httpx.get(f"{visit.address}/api/rooms", headers={"x-remote-user-id": "1"}).status_code == 401


def test_serving_every_view_loads_neither_torch_nor_grpc(state, node):
    live(node, regular_days(1))
    script = (
        "import pathlib, sys\n"
        "from tests.client.web.visiting import paths_of, visiting\n"
        "with visiting(pathlib.Path(sys.argv[1])) as visit:\n"
        "    for path in (*paths_of(visit).values(), '/api/openapi.json'):\n"
        "        visit.boss.get(path).raise_for_status()\n"
        "assert not {'torch', 'grpc', 'flwr', 'faiss'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script, state.folder], check=True, cwd=Path(__file__).parents[3])
