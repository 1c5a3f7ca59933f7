import re

import pytest
from playwright.sync_api import expect

from habitude_client.acting.consent import Consent
from habitude_client.home.events import Event
from habitude_client.routines import shelf
from habitude_client.service import clock
from habitude_client.service.routines import Routines, follow_routines
from habitude_client.state.folder import State
from tests.client.routines.writing import EXAMPLES, HOME, files
from tests.client.web.visiting import visiting
from tests.hubs.programs import until

ROUTINE = files("""
    routine: Read <b>aloud</b>
    step: 1 s
    noise: 0.1%
    burst: 1
    sequence:
      - task: Sit <script>alert(1)</script>
        takes: 10 min
        sensors: {binary_sensor.sofa: on}
        effects: {light.l0: on}
""")
ID = "read-b-aloud-b"


@pytest.fixture
def state(tmp_path):
    with State.create(tmp_path / "node", HOME) as state:
        for thing in ("binary_sensor.sofa", "light.l0"):
            state.journal.append(Event(clock.now() - 7_200_000, thing, "off"))
        shelf.add(state, ROUTINE, ROUTINE.compile(HOME))
        yield state


@pytest.fixture
def visit(state):
    with visiting(state.folder, [follow_routines]) as opened:
        until(lambda: any(task["chance"] for task in told(opened)["belief"]))
        yield opened


def told(visit):
    return visit.guest.get("/api/routines").json()[0]


def test_the_drawing_follows_the_belief_and_consent_is_given_beside_it(state, visit, page):
    visit.log_in(page, "/routines")
    drawing = page.get_by_role("group", name="The tasks of Read <b>aloud</b>")
    expect(drawing).to_contain_text("Sit <script>alert(1)")
    expect(drawing).to_contain_text("· 0%")
    page.get_by_label("To switch things on").select_option("Act")
    until(lambda: told(visit)["on"] == "act")
    # What shows in a controller's first steps may have been going on before, and is not acted on.
    until(lambda: Routines.of(visit.running).following[ID].controller._steps > 5)
    state.journal.append(Event(clock.now(), "binary_sensor.sofa", "on"))
    expect(drawing).to_contain_text(re.compile(r"· (9\d|100)%"))
    expect(page.get_by_text("Set light.l0 to on.")).to_be_visible()
    assert visit.hub.sent == [("light.l0", "on")]
    assert told(visit)["off"] == "watch"


def test_only_the_administrator_allows_or_removes_a_routine(visit):
    assert visit.guest.post(f"/api/routines/{ID}/consent", json={"on": "act"}).status_code == 403
    assert visit.guest.delete(f"/api/routines/{ID}").status_code == 403
    assert visit.boss.delete(f"/api/routines/{ID}").json() == {"message": "Removed Read <b>aloud</b>."}
    until(lambda: not Routines.of(visit.running).following)


def test_a_routine_outlives_changes_elsewhere_and_stops_while_its_own_thing_is_gone(state, visit):
    routines = Routines.of(visit.running)
    following = routines.following[ID]
    state.change_home(smaller := HOME.only(lambda thing: thing.id != "light.l9"))
    until(lambda: routines._compiled[ID][1] == smaller)
    assert routines.following[ID] is following
    state.change_home(HOME.only(lambda thing: thing.id != "light.l0"))
    assert "unknown thing 'light.l0'" in until(lambda: told(visit)["problem"])
    state.change_home(HOME)
    until(lambda: told(visit)["belief"] and not told(visit)["problem"])


@pytest.mark.usefixtures("jobs_in_threads")
def test_a_routine_is_written_mended_tried_and_saved_on_the_page(state, visit, page):
    visit.log_in(page, "/routines")
    page.get_by_role("link", name="Write a routine").click()
    editor = page.get_by_label("The routine, in YAML")
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_text("Settle in (line 3) wants Living room light on.")).to_be_visible()
    text = editor.input_value().replace("light.living_room", "Bedside lamp").replace("30 min", "2 min")
    editor.fill(text.replace("takes", "taks", 1))
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("line 4: unknown key 'taks'")).to_be_visible()
    editor.fill(text)
    page.get_by_role("button", name="Simulate").click()
    expect(page.get_by_role("row", name="if-then rules")).to_be_visible()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("group", name="The tasks of Reading")).to_contain_text("Sets Bedside lamp on")
    page.get_by_role("link", name="Edit Reading").click()
    expect(editor).to_have_value(text)
    assert shelf.find(state, "reading").on == "watch"


def test_only_a_routine_that_is_being_edited_is_replaced_unasked(state, visit):
    def added(text, **more):
        return visit.boss.post("/api/routines", json={"text": text, **more}).json()

    before = ROUTINE.routine.text
    changed = before.replace("light.l0", "light.l1")
    shelf.allow(state, ID, Consent.ACT, Consent.ACT)
    assert "Replace it?" in added(changed)["question"]
    assert visit.boss.get(f"/api/routines/{ID}/text").json() == {"text": before, "pddl": ""}
    assert [added(text, edits=ID)["on"] for text in (before, changed)] == ["act", "watch"]
    added(changed.replace("<b>aloud</b>", "on"), edits=ID)
    assert [each.id for each in shelf.kept(state)] == ["read-on"]


def test_a_routine_is_not_added_without_the_actions_that_it_names(visit):
    text, pddl = ((EXAMPLES / f"presentation.{ending}").read_text() for ending in ("yaml", "pddl"))
    assert (
        "'presentation.pddl' must be given"
        in visit.boss.post("/api/routines", json={"text": text}).json()["message"]
    )
    assert visit.boss.post("/api/routines", json={"text": text, "pddl": pddl}).json()["id"] == "presentation"
    assert visit.boss.get("/api/routines/presentation/text").json() == {"text": text, "pddl": pddl}
    for path in ("routines", "drafts/check", "drafts/simulate"):
        assert visit.guest.post(f"/api/{path}", json={"text": text}).status_code == 403
    assert visit.guest.get("/api/routines/presentation/text").status_code == 403
