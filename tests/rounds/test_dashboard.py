import threading

from playwright.sync_api import expect

from habitude_server.rounds.history import history
from tests.browsing import overflows
from tests.rounds.members import stepping, waiting_at
from tests.server.dashboards import confirm, visit
from tests.servers import PATIENCE


def test_an_operator_holds_watches_rolls_back_schedules_and_stops(tmp_path, page, site):
    seen = threading.Event()

    def slow(turn, task):
        if turn.task == 4:
            seen.wait(PATIENCE)
        return stepping()(turn, task)

    page.goto(f"{site.address}/login#{site.token}")
    page.get_by_role("button", name="More").click()
    visit(page, "Rounds")
    page.get_by_label("Members needed").fill("3")
    with waiting_at(tmp_path / "server", site.server.address, [stepping(), stepping(), slow]):
        page.get_by_role("button", name="Hold a round").click()
        expect(page.locator("#open")).to_contain_text("Pass 4 of 10: 2 of 3 have trained.")
        seen.set()
    expect(page.locator("#round-1")).to_contain_text("3 of 3 members found the new model better")
    assert not overflows(page)

    confirm(page, page, "Use the starter")
    expect(page.get_by_role("heading", name="The common model is the starter")).to_be_visible()
    confirm(page, page, "Use version 1")
    expect(page.locator("#round-1")).to_contain_text("In use")

    page.get_by_label("Members needed").fill("3")
    page.get_by_label("Days between rounds").fill("7")
    page.get_by_role("button", name="Hold a round").click()
    expect(page.locator("#open")).to_contain_text("0 ready, and it needs 3")
    confirm(page, page, "Stop")
    expect(page.locator("#round-2")).to_contain_text("The operator stopped it.")
    page.get_by_role("button", name="End the schedule").click()
    expect(page.get_by_text("every 7 days")).to_have_count(0)
    found = site.do(lambda: history(site.store))
    assert (found.version, found.schedule) == (1, None)
