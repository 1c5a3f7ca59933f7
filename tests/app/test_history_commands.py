import json

import pytest

from tests.homes import ACTIONS_A_DAY, MONDAY, regular_days

ROWS = regular_days(5)
MORNING = "2026-03-07 07:00"


def write(path, rows, header="entity_id,state,last_changed"):
    path.write_text("\n".join([header, *(f"{thing},{value},{at.isoformat()}" for thing, value, at in rows)]))
    return path


@pytest.fixture
def history(tmp_path):
    return write(tmp_path / "history.csv", ROWS)


@pytest.fixture
def imported(habitude, flat_file, history):
    habitude("init", flat_file)
    assert habitude("import", history).out == f"Added {len(ROWS)} events.\n"


@pytest.mark.usefixtures("imported")
class TestAnImportedHome:
    def test_status_counts_its_events_and_actions(self, habitude):
        status = json.loads(habitude("status", "--json").out)
        assert (status["events"], status["actions"]) == (len(ROWS), 5 * ACTIONS_A_DAY)
        assert status["rooms"]["Study"] == "office"
        lamp = {"id": "light.desk", "kind": "light", "room": "Study", "controllable": True}
        assert any(lamp.items() <= thing.items() for thing in status["things"])

    def test_it_suggests_with_a_reason(self, habitude):
        best = json.loads(habitude("suggest", "--at", MORNING, "--json").out)[0]
        assert (best["thing"], best["value"]) == ("light.kitchen", "on")
        assert best["reason"] in habitude("suggest", "--at", MORNING).out

    def test_importing_twice_adds_nothing(self, habitude, history):
        assert habitude("import", history).out == f"Added 0 events; {len(ROWS)} were known already.\n"

    def test_a_failed_import_leaves_the_journal_as_it_was(self, habitude, tmp_path):
        before = habitude("export").out
        good = write(tmp_path / "good.csv", regular_days(6))
        (bad := tmp_path / "bad.csv").write_text(good.read_text() + "\nlight.desk,on,soon")
        ran = habitude("import", good, bad)
        assert (ran.code, ran.err.count("\n")) == (1, 1)
        assert "bad.csv, line 81" in ran.err
        assert habitude("export").out == before

    def test_export_typed_for_import_leaves_the_file_alone(self, habitude, history):
        before = history.read_text()
        assert (habitude("export", history).code, history.read_text()) == (1, before)
        habitude("export", history, "--force")
        assert history.read_text() == habitude("export").out

    def test_its_export_makes_the_same_node(self, habitude, flat_file, tmp_path):
        habitude("export", tmp_path / "out.csv")
        habitude("init", flat_file, "--home", "copy")
        habitude("import", tmp_path / "out.csv", "--home", "copy")
        for command in (["export"], ["suggest", "--at", MORNING, "--json"]):
            assert habitude(*command, "--home", "copy").out == habitude(*command).out

    def test_a_file_grouped_by_entity_makes_the_same_node(self, habitude, flat_file, tmp_path):
        habitude("init", flat_file, "--home", "grouped")
        habitude(
            "import", write(tmp_path / "g.csv", sorted(ROWS, key=lambda row: row[0])), "--home", "grouped"
        )
        command = "suggest", "--at", MORNING, "--json"
        assert habitude(*command, "--home", "grouped").out == habitude(*command).out

    def test_rows_for_unknown_things_are_reported(self, habitude, tmp_path):
        ran = habitude("import", write(tmp_path / "more.csv", [("light.attic", "on", MONDAY)] * 3))
        assert "Skipped 3 rows for 1 unknown thing: light.attic (3)." in ran.out


def test_a_home_is_drafted_from_a_history_file(habitude, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    history = write(tmp_path / "log.csv", ROWS, header="device,reading,when")
    columns = "--thing-column", "device", "--value-column", "reading", "--time-column", "when"
    assert habitude("init", "--from-history", history, "--timezone", "Europe/Berlin", *columns).code == 0
    assert 'id = "light.kitchen"' in (tmp_path / "home.toml").read_text()
    assert habitude("import", history, *columns).out == f"Added {len(ROWS)} events.\n"


def test_a_command_without_a_node_says_how_to_make_one(habitude):
    ran = habitude("status")
    assert (ran.code, "habitude init" in ran.err) == (1, True)


def test_a_command_without_its_node_names_the_others(habitude, flat_file):
    habitude("init", flat_file, "--home", "cabin")
    assert "choose with --home: cabin." in habitude("status").err


def test_init_ignores_no_option_and_alone_says_what_it_takes(habitude, flat_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "--home-assistant URL" in habitude("init").err
    assert habitude("init", flat_file, "--timezone", "Asia/Tokyo").code == 1
