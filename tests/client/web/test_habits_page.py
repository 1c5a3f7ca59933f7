import pytest
import yaml
from playwright.sync_api import expect

from habitude_client.acting.modes import manners
from habitude_client.state.editing import edit_thing
from tests.browsing import DESK, overflows
from tests.client.habits.evenings import LIGHT, Evenings
from tests.client.web.visiting import MARKUP, UNNAMED


@pytest.fixture
def life(state):
    life = Evenings(state)
    life.note(f"{LIGHT}#brightness", "35")
    [life.found] = life.keep(54).proven()
    state.save()
    return life


def test_a_habit_is_shown_allowed_and_exported(life, visit, page):
    visit.log_in(page, "/habits")
    card = page.locator(f"#habit-{life.found.id}")
    expect(card.get_by_role("heading")).to_have_text(life.found.sentence)
    expect(card.locator(".firings circle")).to_have_count(life.found.right)
    card.get_by_role("button", name="Act").click()
    expect(card.get_by_role("button", pressed=True)).to_have_text("Act")
    assert life.habit(life.found.id).choice == "act"

    card.get_by_text("Export or dismiss").click()
    card.get_by_role("button", name="Export as YAML").click()
    expect(card.get_by_text("Exported", exact=True)).to_be_visible()
    [automation] = yaml.safe_load(card.locator("output").inner_text())
    assert automation["id"] == f"habitude_{life.found.id}"

    page.get_by_role("button", name="Guests").click()
    expect(page.get_by_text("Habits do nothing")).to_be_visible()
    page.get_by_label("Quiet hours").fill("22-7")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert (manners(life.state).mode, manners(life.state).quiet_hours) == ("guests", "22:00-07:00")


def test_a_situation_is_named_and_all_names_stay_text_and_fit(life, visit, page):
    edit_thing(life.state, LIGHT, name=MARKUP)
    visit.log_in(page, "/situations")
    card = page.locator(".situation").first
    card.get_by_role("textbox").fill(f"A {MARKUP[:50]}")
    card.get_by_role("button", name="Save").click()
    expect(card.get_by_role("heading")).to_have_text(f"A {MARKUP[:50]}")
    expect(page.locator(".hours").get_by_text("35%", exact=True).first).to_be_visible()
    for path in ("/situations", "/habits"):
        page.goto(visit.address + path)
        assert MARKUP in page.locator("main").inner_text()
        assert page.evaluate(UNNAMED) == []
        for size in (DESK, {"width": 320, "height": 600}):
            page.set_viewport_size(size)
            assert not overflows(page), (path, size)


def test_other_residents_see_what_acts_and_set_the_mode_but_have_no_history_or_consent(life, visit):
    choice = f"/api/habits/{life.found.id}/choice"
    assert visit.guest.get("/api/habits").json()["habits"] == []
    assert visit.guest.post(choice, json={"choice": "act"}).status_code == 403
    assert visit.boss.post(choice, json={"choice": "act"}).json()["fired"]
    [seen] = visit.guest.get("/api/habits").json()["habits"]
    assert (seen["sentence"], seen["fired"]) == (life.found.sentence, [])
    assert life.found.sentence in visit.guest.get("/habits").text
    assert visit.guest.post("/api/habits/mode", json={"mode": "away"}).json()["mode"] == "away"
    assert {visit.guest.get(path).status_code for path in ("/api/levels", "/api/situations")} == {403}
