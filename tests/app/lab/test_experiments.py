import csv
import json
from dataclasses import replace

import pytest

from habitude.lab.experiments.designs import DistillationDesign
from habitude.lab.experiments.distillation import models
from habitude.lab.experiments.distillation.users import simulated_user
from habitude.lab.experiments.riot import players
from habitude.lab.experiments.riot.activities import SWAPPED, activity_trial
from habitude.lab.experiments.riot.sensed import lit_homes, sensed
from habitude.lab.simulator import Recording
from habitude.lab.simulator.chance import Dice
from habitude_client.home.events import Event
from tests.homes import regular_days
from tests.recorded import record

SMALL_RIOT = (
    "--runs",
    1,
    "--requests",
    40,
    "--activity-requests",
    60,
    "--swap-after",
    20,
    "--refit-every",
    20,
)


@pytest.fixture(autouse=True)
def _quick(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(players, "_TREES", 5)
    monkeypatch.setattr(players, "_BATCHES_A_REFIT", 5)


@pytest.fixture
def homes(tmp_path):
    (tmp_path / "homes").mkdir()
    return [record(tmp_path / "homes" / str(days), regular_days(days)) for days in (20, 25)]


def findings(results):
    return {
        (study["title"], each["measure"], each["subject"]): each
        for study in results["studies"]
        for each in study["findings"]
        if each["unit"] != "milliseconds"
    }


def test_riots_experiments_are_seeded_labelled_and_stand_beside_the_paper(habitude, tmp_path):
    results = json.loads(habitude("experiment", "riot", *SMALL_RIOT, "--json").out)
    assert len(results["studies"]) == 5
    assert all("simulated" in study["data"] and study["findings"] for study in results["studies"])
    found = findings(results)
    assert found["Vague requests", "first decision right", "rIoT"]["paper"] == 0.8235
    assert all(each["here"]["low"] <= each["here"]["mean"] <= each["here"]["high"] for each in found.values())
    assert "simulated data" in (tmp_path / "riot.html").read_text()
    habitude("experiment", "riot", *SMALL_RIOT, "--to", "again.json")
    assert findings(json.loads((tmp_path / "again.json").read_text())) == found
    assert activity_trial(0, 0, 5).wishes != activity_trial(1, 0, 5).wishes


def test_simulated_homes_have_about_as_many_lights_as_the_papers():
    for recording in lit_homes(0, 3, 1):
        assert 8 <= sum(thing.controllable for thing in recording.home.things) <= 12


def test_riots_experiments_run_on_recorded_homes(habitude, homes, tmp_path):
    ran = habitude("experiment", "riot", *SMALL_RIOT, "--homes", *homes, "--to", "results.csv")
    assert "simulated" not in ran.out
    with (tmp_path / "results.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len({row["study"] for row in rows}) == 5
    assert all(row["data"].startswith("2 recorded homes") for row in rows)


def test_a_request_knows_only_what_came_before_it(flat):
    desk, motion = "light.desk", "binary_sensor.hall_motion"
    steps = [(desk, "off"), (motion, "on"), (desk, "on"), (motion, "off"), (desk, "off")]
    events = [Event(1000 * n, *step) for n, step in enumerate(steps)]
    on, off = sensed(Recording(flat, events), 10).with_labels.wishes
    assert (on.snapshot["place"], on.snapshot["place before"]) == ("binary_sensor.hall_motion", "")
    assert (on.already, off.already) == ({"light.desk": "off"}, {"light.desk": "on"})
    without_sensors = Recording(flat.only(lambda thing: thing.controllable), events)
    assert [wish.snapshot["place"] for wish in sensed(without_sensors, 10).with_labels.wishes] == [
        "",
        "light.desk",
    ]


@pytest.mark.parametrize("play", [players.forest, players.network])
def test_a_peer_never_learns_from_a_request_before_it_answers(play):
    trial = activity_trial(0, 0, 200)
    plain, swapped = play(trial, 100, 0), play(trial.swapped(SWAPPED, 100), 100, 0)
    untouched = [row for row, wish in enumerate(trial.wishes) if row < 100 or wish.device not in SWAPPED]
    assert len(untouched) < 200
    assert plain[untouched].tolist() == swapped[untouched].tolist()


def test_a_student_is_within_a_point_of_its_teacher(habitude):
    results = json.loads(habitude("experiment", "distillation", "--users", 3, "--pairs", 2, "--json").out)
    assert results["simulated"]
    for title in ("A whole environment", "A single device"):
        assert findings(results)[title, "right", "teacher"]["here"]["mean"] > 0.75
        assert findings(results)[title, "gain", "student over teacher"]["here"]["mean"] >= -0.01
    taught, untaught = (
        findings(results)["A whole environment", "right", f"{name}, on 20 uses"]["here"]["mean"]
        for name in ("student", "from scratch")
    )
    assert taught > untaught


def test_a_student_learns_from_its_teacher_and_not_only_from_the_answers():
    user = simulated_user(0, 1, 1500)
    teacher, part = models.teacher(user, Dice(1)), user.only(lambda thing: thing.room == "home")
    wrong = [
        use._replace(setting=other.setting)
        for use, other in zip(part.learned, part.learned[::-1], strict=True)
    ]
    design = DistillationDesign(alpha=0)
    taught, untaught = (
        models.student(wrong, replace(design, alpha=alpha), 0, teacher).right(part.scored).mean()
        for alpha in (0, 1)
    )
    assert taught == pytest.approx(teacher.right(part.scored).mean(), abs=0.03)
    assert untaught < taught - 0.2


def test_distillation_says_when_no_recorded_home_may_teach(habitude, homes):
    ran = habitude("experiment", "distillation", "--homes", homes[0].parent, "--pairs", 1, "--threshold", 1)
    assert "2 recorded homes." in ran.out
    assert "None reaches 100%" in ran.out
    assert "of uses only switch a thing back" in ran.out
    assert "student over teacher" in ran.out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["riot", "--homes", "nowhere"], "not a recorded home"),
        (["riot", "--homes", "idle"], "has no actions"),
        (["riot", "--radius", 0], "radius must be above 0"),
        (["riot", "--to", "results.txt"], "must end in"),
        (["distillation", "--homes", "idle"], "too short"),
        (["distillation", "--temperature", 0], "must be above 0"),
    ],
)
def test_what_cannot_be_run_gets_one_line(habitude, tmp_path, arguments, said):
    record(tmp_path / "idle", regular_days(0))
    ran = habitude("experiment", *arguments)
    assert (ran.code, ran.err.count("\n")) == (1, 1)
    assert said in ran.err
