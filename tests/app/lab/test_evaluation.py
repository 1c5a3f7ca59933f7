import json
import random
import re
from datetime import timedelta
from itertools import chain

import pytest

from habitude import Home, Node
from habitude.lab.estimates import Estimate
from habitude.lab.evaluation import Verdict, evaluate
from habitude_client.home.events import Event, to_milliseconds
from habitude_client.home.model import Thing
from habitude_protos.vocabulary import Kind
from tests.browsing import overflows
from tests.homes import ACTIONS_A_DAY, FLAT, MONDAY, live, regular_days
from tests.recorded import record

DAYS = 12


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def recording(tmp_path):
    return record(tmp_path / "flat", regular_days(DAYS))


def test_its_scores_are_what_a_node_would_have_answered(habitude, recording, node):
    rows, corrections = regular_days(DAYS), []
    live(node, rows[:7])
    for thing, value, at in rows[7:]:
        if "motion" not in thing:
            corrections.append(
                [(each.thing, each.value) for each in node.suggest(at=at)].index((thing, value))
            )
        node.observe(thing, value, at=at)
    found = json.loads(habitude("evaluate", recording, "--json").out)
    ours = found["scores"]["habitude"]
    assert ours["first_choice"] == pytest.approx(corrections.count(0) / len(corrections))
    assert ours["corrections"] == pytest.approx(sum(corrections) / len(corrections))
    assert 0 < ours["calibration_error"] < 0.5
    assert {room["name"]: room["actions"] for room in found["rooms"]} == {
        "Kitchen": 48,
        "Hall": 48,
        "Study": 24,
    }
    for parts in ("things", "learning", "calibration"):
        assert sum(part["actions"] for part in found[parts]) == DAYS * ACTIONS_A_DAY
    assert (found["verdict"], found["unused_things"]) == ("worth_it", 1)


def test_a_nodes_journal_scores_as_its_history_does(habitude, recording, tmp_path):
    with Node.create(tmp_path / "own", Home.load(recording / "home.toml")) as node:
        live(node, regular_days(DAYS))
    assert habitude("evaluate", "--state", tmp_path / "own").out == habitude("evaluate", recording).out != ""


def test_it_takes_the_latest_actions_and_does_not_judge_on_few(habitude, recording):
    found = json.loads(habitude("evaluate", recording, "--actions", 10, "--json").out)
    assert (found["first_day"], found["verdict"]) == ("2026-03-13", "too_early")
    assert found["scores"]["undo"]["actions"] == 10


def test_a_single_action_is_reported_too(habitude, recording, tmp_path):
    assert habitude("evaluate", recording, "--actions", 1).out.startswith("Too early to say.")
    assert not re.search(r"\bnan\b", (tmp_path / "evaluation.html").read_text())


@pytest.mark.parametrize("lamps", [1, 4])
def test_it_does_not_recommend_itself_where_switches_are_pressed_at_random(lamps):
    switches = [[f"light.{switch}_{n}" for n in range(lamps)] for switch in range(6)]
    home = Home(
        "Dice", "UTC", frozendict(), tuple(Thing(id, Kind.LIGHT, None, True) for id in chain(*switches))
    )
    dice, on = random.Random(1), set()
    events = [Event(0, thing.id, "off") for thing in home.things]
    for minute in range(1, 200):
        for n, thing in enumerate(dice.choice(switches)):
            on ^= {thing}
            at = to_milliseconds(MONDAY) + 60_000 * minute + 300 * n
            events.append(Event(at, thing, "on" if thing in on else "off"))
    found = evaluate(home, events, 1000)
    assert found.verdict is Verdict.NO_BETTER
    assert (found.scores["habitude"].actions, found.followers, found.unused_things) == (
        199,
        199 * (lamps - 1),
        0,
    )


def test_rows_that_are_left_out_are_counted(habitude, tmp_path):
    rows = [*regular_days(1), ("light.attic", "on", MONDAY + timedelta(hours=3))]
    assert "Left out 1 row" in habitude("evaluate", record(tmp_path / "flat", rows)).err


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["nowhere"], "not a recorded home"),
        (["idle"], "no action yet"),
        (["flat", "--to", "flat/history.csv"], "must end in .html"),
        (["flat", "--to", "nowhere/report.html"], "Cannot write"),
        ([], "There is no node"),
    ],
)
def test_what_cannot_be_evaluated_gets_one_line(habitude, recording, tmp_path, arguments, said):
    record(tmp_path / "idle", regular_days(0))
    ran = habitude("evaluate", *arguments)
    assert (ran.code, ran.err.count("\n")) == (1, 1)
    assert said in ran.err


def test_the_report_stands_alone_fits_a_phone_and_keeps_names_as_text(habitude, tmp_path, page):
    name = "<img src=lamp.png> & " + "long" * 20
    habitude("evaluate", record(tmp_path / "flat", regular_days(DAYS), FLAT.replace("Desk lamp", name)))
    fetched, report = [], tmp_path / "evaluation.html"
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(report.as_uri())
    assert fetched == [report.as_uri()]
    assert page.locator(".verdict h2").inner_text() == "Worth switching on"
    assert page.locator("figure.chart").count() == 2
    assert page.get_by_text(name).is_visible()
    assert not overflows(page)
    assert report.stat().st_mode & 0o077 == 0


def test_an_interval_is_students_over_the_runs_however_long_each_is():
    estimate = Estimate.of([[1], [2, 2, 2, 2], [3, 3]])
    assert (estimate.low, estimate.mean, estimate.high) == pytest.approx((-0.484, 2, 4.484), abs=1e-3)


def test_a_lone_runs_interval_is_wider_when_its_cases_come_in_streaks():
    streaks, mixed = Estimate.of([[0] * 50 + [1] * 50]), Estimate.of([[0, 1] * 50])
    assert streaks.low < mixed.low == 0.5
