import shutil
from datetime import timedelta

import pytest

from habitude import HabitudeError, Node
from habitude_client.deciding.learner import Learner
from tests.homes import MONDAY, live, regular_days

MORNING = MONDAY + timedelta(days=10, hours=6)


def answers(node, at=MORNING):
    return [(each.thing, each.value, each.probability) for each in node.suggest(at=at)]


def test_a_regular_home_is_learned(node):
    live(node, regular_days(10))
    best = node.suggest(at=MORNING)[0]
    assert (best.thing, best.value) == ("light.kitchen", "on")
    assert best.probability > 0.5


def test_not_that_gives_the_next_suggestion(node):
    live(node, regular_days(10))
    first, second, *_ = node.suggest(at=MORNING)
    node.reject(first.thing, first.value, at=MORNING)
    after = node.suggest(at=MORNING)
    assert (after[0].thing, after[-1].thing) == (second.thing, first.thing)


def test_a_copy_of_a_closed_folder_gives_the_same_answers(tmp_path, flat):
    with Node.create(tmp_path / "one", flat) as node:
        live(node, regular_days(3))
        expected = answers(node)
    with Node.open(shutil.copytree(tmp_path / "one", tmp_path / "two")) as copy:
        assert answers(copy) == expected


def test_a_time_without_a_zone_is_refused(node):
    with pytest.raises(HabitudeError, match="time zone"):
        node.observe("light.desk", "on", at=MONDAY.replace(tzinfo=None))


def test_an_old_node_opens_from_its_snapshot(tmp_path, flat, monkeypatch):
    with Node.create(tmp_path / "one", flat) as node:
        live(node, regular_days(3))
        expected = answers(node)
    monkeypatch.delattr(Learner, "observe")
    with Node.open(tmp_path / "one") as node:
        assert answers(node) == expected


def test_history_is_imported_from_python(node, tmp_path):
    (path := tmp_path / "log.csv").write_text("Gerät,state,time\nlight.desk,on,02/03/2026 07:05", "cp1252")
    with pytest.raises(HabitudeError, match="nearest known is 'day-first'"):
        node.import_history(path, dates="dayfirst")
    assert (
        node.import_history(str(path), thing_column="Gerät", dates="day-first", encoding="cp1252").added == 1
    )
    assert node.suggest(kind="light", room="Study")[0].value == "off"


def test_a_path_in_place_of_a_home_and_a_closed_node_are_named(tmp_path, flat, flat_file):
    with pytest.raises(HabitudeError, match=r"Home\.load"):
        Node.create(tmp_path / "node", flat_file)
    assert not (tmp_path / "node").exists()
    with Node.create(tmp_path / "node", flat) as node:
        node.close()
    with pytest.raises(HabitudeError, match="closed"):
        node.suggest()
