from dataclasses import replace

import pytest
from playwright.sync_api import expect

from habitude_client.acting.commands import issue
from habitude_client.acting.proposal import Proposal
from habitude_client.acting.questions import ask
from habitude_client.service import clock
from habitude_client.state.editing import edit_thing
from habitude_client.state.ignoring import ignore
from habitude_client.state.tokens import token_for
from tests.browsing import DESK, PHONE, overflows
from tests.client.web.visiting import MARKUP, UNNAMED, paths_of
from tests.homes import live, regular_days


@pytest.fixture
def oddly_named(state, node):
    """Whatever a hub or a person can name is named in markup, at length."""
    live(node, regular_days(3))
    for id in ("light.desk", "fan.study", "light.hall"):
        edit_thing(state, id, name=MARKUP, room=MARKUP)
    state.change_home(replace(state.whole_home, name=MARKUP))
    node.observe("fan.study", MARKUP, person=MARKUP)
    proposal = Proposal("light.desk", MARKUP, MARKUP, MARKUP, person=MARKUP)
    issue(state, proposal, clock.now(), asked=True)
    ask(state, proposal, clock.now())
    token_for(state.folder, administrator=False, person=MARKUP)
    ignore(state, "light.hall")


def test_names_stay_text_all_fits_the_screen_and_every_control_has_a_name(oddly_named, visit, page):
    visit.log_in(page)
    showing = set()
    for name, path in paths_of(visit).items():
        assert page.goto(visit.address + path).ok, name
        assert page.locator("marquee").count() == 0, name
        assert page.evaluate(UNNAMED) == [], name
        for size in (DESK, {"width": 320, "height": 600}, PHONE):
            page.set_viewport_size(size)
            assert not overflows(page), (name, size)
        if MARKUP in page.locator("main").inner_text():
            showing.add(name)
    assert showing >= {"now", "home", "activity", "data", "people", "room", "thing"}


def test_a_phone_s_tabs_share_its_width(visit, page):
    visit.log_in(page)
    widths = [tab.bounding_box()["width"] for tab in page.locator("nav > :is(a, button)").all()]
    assert max(widths) - min(widths) < 1


def test_a_new_node_says_what_it_is_waiting_for(visit, page):
    visit.log_in(page)
    expect(page.get_by_text("Nothing to suggest until").or_(page.get_by_text("likely").first)).to_be_visible()
    expect(page.get_by_text("0 of 200")).to_be_visible()
    for path in paths_of(visit).values():
        assert visit.boss.get(path).status_code == 200


def test_a_resident_has_no_view_of_history_consent_or_sharing(visit):
    opened = {name for name, path in paths_of(visit).items() if visit.guest.get(path).status_code == 200}
    assert opened >= {"now", "home", "learning", "room"}
    assert opened.isdisjoint({"activity", "federation", "data", "people", "thing", "editor"})
    assert "/data" not in visit.guest.get("/").text


def test_views_show_how_far_relearning_is_and_do_not_wait_for_it(node, visit, monkeypatch):
    live(node, regular_days(3))
    monkeypatch.setattr(visit.running.learning, "_step", lambda: False)
    visit.running.learning.progress = 0.4
    for path in ("/", "/learning"):
        assert '<progress value="0.4">' in visit.guest.get(path).text
    for path in ("/habits", "/situations"):
        assert '<progress value="0">' in visit.boss.get(path).text
