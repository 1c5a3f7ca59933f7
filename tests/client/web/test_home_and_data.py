import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from habitude_client.acting.guard import is_guarded
from habitude_client.home.events import Event
from habitude_client.home.model import Thing
from habitude_client.state.editing import edit_thing
from habitude_client.state.scrubbing import UPLOADS
from habitude_protos.vocabulary import Kind
from tests.homes import live, regular_days
from tests.hubs.programs import until


def test_saying_what_a_plug_is_lifts_its_guard(state, visit, page):
    edit_thing(state, "light.desk", kind=Kind.PLUG)
    visit.log_in(page, "/home")
    page.get_by_role("link", name="Say what each is.").click()
    page.get_by_label("Kind of Desk lamp").select_option("light")
    expect(page.get_by_text("Every thing is known.")).to_be_visible()
    assert not is_guarded(state.home, state.home.thing("light.desk"))


def test_a_thing_is_renamed_moved_ignored_and_followed_again(state, visit, page):
    visit.log_in(page, "/home")
    page.get_by_label("Find a thing").fill("desk")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Desk lamp").click()
    page.get_by_label("Name").fill("Reading lamp")
    page.get_by_label("Room").select_option("")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Reading lamp")
    assert state.home.thing("light.desk").room is None
    page.get_by_role("button", name="Ignore it").click()
    again = page.get_by_role("button", name="Follow Reading lamp again")
    expect(again).to_be_visible()
    assert "light.desk" not in state.home.by_id
    again.click()
    expect(page.get_by_text("Nothing is ignored.")).to_be_visible()


def test_a_new_name_does_not_confirm_a_kind_that_is_a_guess(state, visit, page):
    state.change_home(
        replace(state.home, things=(Thing("switch.lamp", Kind.LIGHT, None, True, guessed=True),))
    )
    visit.log_in(page, "/home/thing?id=switch.lamp")
    page.get_by_label("Name").fill("Aquarium")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Aquarium")
    assert is_guarded(state.home, state.home.thing("switch.lamp"))


@pytest.mark.usefixtures("jobs_in_threads")
def test_a_thing_takes_over_the_history_of_the_one_that_it_replaced(state, node, visit, page):
    live(node, regular_days(1))
    state.change_home(state.home.only(lambda thing: thing.id != "light.desk"))
    visit.log_in(page, "/home/thing?id=fan.study")
    page.get_by_label("It replaced").select_option("light.desk")
    page.get_by_role("button", name="Take over").click()
    page.get_by_role("dialog").get_by_role("button", name="Take over").click()
    expect(page.get_by_role("status")).to_have_text("It has taken over 3 events.")
    expect(page.get_by_label("It replaced")).to_have_count(0)


@pytest.mark.usefixtures("jobs_in_threads")
def test_a_file_that_needs_explaining_is_imported_without_a_shell(visit):
    def imported(**told):
        content = "Gerät;state;time\nlight.desk;on;03.04.2026 18:00\n".encode("cp1252")
        serial = visit.boss.post("/api/import", params=told, content=content).json()["serial"]
        return until(lambda: (job := visit.boss.get(f"/api/jobs/{serial}").json())["finished"] and job)

    told = {}
    for field, value in {"encoding": "cp1252", "thing_column": "Gerät", "dates": "day-first"}.items():
        assert imported(**told)["error"].endswith(" under “How the file is written”.")
        told[field] = value
    assert imported(**told)["result"]["added"] == 1
    assert visit.boss.post("/api/import", files={"file": b"entity_id"}).status_code == 422


def test_history_is_imported_forgotten_and_exported_without_a_shell(state, visit, page, tmp_path):
    def upload(rows):
        (tmp_path / "my history.csv").write_text(f"entity_id,state,last_changed\n{rows}")
        page.get_by_label("A CSV file").set_input_files(tmp_path / "my history.csv")
        page.get_by_role("button", name="Import").click()

    visit.log_in(page, "/data")
    upload("light.desk,on,some day in 2026\n")
    expect(page.get_by_role("alert").first).to_have_text(re.compile("^my history.csv, line 2: "))
    upload("".join(f"{thing},{value},{at}\n" for thing, value, at in regular_days(30)))
    expect(page.get_by_text("Added 367 events.")).to_be_visible()
    until(lambda: not any((state.folder / UPLOADS).iterdir()))

    page.get_by_label("From", exact=True).fill("2026-03-03T00:00")
    page.get_by_label("Room").select_option("Study")
    page.get_by_role("button", name="Forget").click()
    expect(page.get_by_role("dialog")).to_contain_text("Erase 58 events for good?")
    page.get_by_role("button", name="Yes, do it").click()
    expect(page.get_by_role("status")).to_have_text("Erased 58 events.")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export all").click()
    rows = download.value.path().read_text().splitlines()
    assert (len(rows), sum("light.desk" in row for row in rows)) == (1 + 367 - 58, 3)


@pytest.mark.usefixtures("jobs_in_threads")
def test_reset_logs_everyone_out(state, node, visit):
    live(node, regular_days(1))
    assert "question" in visit.boss.post("/api/reset", json={}).json()
    assert visit.boss.post("/api/reset", json={"confirmed": True}).json()["events"] == 19
    assert [each.get("/api/rooms").status_code for each in (visit.boss, visit.guest)] == [401, 401]


def test_the_administrator_gives_a_resident_a_login_of_their_own(state, node, visit, page):
    live(node, regular_days(1))
    visit.log_in(page, "/people")
    page.get_by_label("A resident's name").fill("Ada")
    page.get_by_role("button", name="Get token").click()
    expect(page.get_by_label("Their token")).not_to_be_empty()
    ada = {"authorization": f"Bearer {page.get_by_label('Their token').inner_text()}"}
    sent = visit.guest.post("/api/commands", json={"thing": "light.desk", "value": "on"}, headers=ada)
    assert sent.json()["proposal"]["person"] == "Ada"
    page.get_by_role("button", name="Remove Ada").click()
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(page.get_by_role("button", name="Remove Ada")).to_have_count(0)
    assert visit.guest.get("/api/rooms", headers=ada).status_code == 401


def test_a_thing_answers_to_the_id_that_its_hub_has_given_it_since(state, visit):
    state.change_home(
        replace(state.home, things=(Thing("lock.old", Kind.LOCK, None, True, renamed="lock.new"),))
    )
    [found] = visit.boss.get("/api/things", params={"search": "lock.new"}).json()
    asked = visit.boss.post("/api/commands", json={"thing": "lock.new", "value": "locked"}).json()
    assert found["thing"]["id"] == asked["thing"] == "lock.old"
    assert "question" in visit.boss.post("/api/forget", json={"thing": "lock.new"}).json()
    assert visit.boss.post("/api/ignored", json={"thing": "lock.new"}).json()["things"] == ["lock.old"]


def test_an_option_called_home_has_no_opposite(state, visit):
    state.change_home(replace(state.home, things=(Thing("input_select.house", Kind.OTHER, None, True),)))
    state.journal.append(Event(0, "input_select.house", "Home"))
    assert "not_home" not in visit.boss.get("/api/things").raise_for_status().text


def test_a_thing_that_is_never_used_does_not_keep_a_home_learning_for_ever(state, node, visit):
    assert "Still learning" in visit.boss.get("/").text
    live(node, regular_days(60))
    assert [need["what"] for need in visit.boss.get("/api/outlook").json()["waiting_for"]] == [
        "Things seen in use"
    ]
    assert "How it is doing" in visit.boss.get("/").text
