import asyncio
import re
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
from markupsafe import escape
from playwright.sync_api import expect

from habitude_base.plain import plain
from habitude_client.federation.lesson import Lesson, Taught
from habitude_client.federation.offers import Offer
from habitude_client.federation.sharing import Preview
from habitude_client.service.children import Job, Phase
from habitude_client.service.standing import standing
from habitude_client.state.membership import Membership, read_membership, write_membership
from habitude_protos.teacher import Skill
from habitude_server.data import SQLITE, open_store
from tests.browsing import in_background, overflows
from tests.homes import live, regular_days
from tests.servers import descriptor, free_port, replica

ALIKE = descriptor(kitchen="light kettle", office="light fan", hallway="light motion")


@pytest.fixture
def federation(tmp_path):
    """A real server with one teacher. Gives an invite, and a function that counts the others' teachers."""

    @asynccontextmanager
    async def running():
        async with open_store(tmp_path / "server", SQLITE, create=True) as store, replica(store) as server:
            member, loop = await server.teaching(ALIKE), asyncio.get_running_loop()
            yield (
                str(await server.invite()),
                lambda: len(asyncio.run_coroutine_threadsafe(member.offered(ALIKE), loop).result()),
            )

    with in_background(running()) as given:
        yield given


@pytest.mark.usefixtures("jobs_in_threads")
def test_joining_learning_sharing_and_taking_it_back_need_no_shell(
    federation, state, node, visit, page, monkeypatch
):
    # The page tells either outcome, so the lesson may be short.
    monkeypatch.setattr("habitude_client.training.tutoring._RUNS", 4)
    invite, shared = federation
    live(node, regular_days(14))
    visit.log_in(page, "/federation")
    page.get_by_label("Invite").fill(invite)
    page.get_by_role("button", name="Join").click()
    page.get_by_role("button", name="Show teachers").click()
    expect(page.get_by_role("heading", name="alike")).to_be_visible()
    page.get_by_role("button", name="Learn", exact=True).click()
    expect(page.get_by_text("Tried 1 teacher on this home's own history.")).to_be_visible()
    page.get_by_role("switch", name="Look for better teachers").check()
    expect(page.get_by_role("status")).to_have_text("Saved.")
    adopted = page.get_by_text("Learned about this home.").is_visible()
    assert (state.prior.origin, standing(state).learn) == ("taught" if adopted else "starter", True)

    page.get_by_role("button", name="Preview a teacher").click()
    expect(page.get_by_text("Left out: lock.front.")).to_be_visible()
    expect(page.get_by_text("Habits:")).to_be_visible()
    assert (shared(), overflows(page)) == (0, False)
    page.get_by_role("button", name="Share this").click()
    expect(page.get_by_role("button", name="Withdraw")).to_be_visible()
    assert shared() == 1

    forgotten = visit.boss.post("/api/forget", json={"room": "Study", "confirmed": True}).json()
    assert (forgotten["withdrawn"], shared()) == (True, 0)
    page.get_by_role("button", name="Leave").click()
    page.get_by_role("dialog").get_by_role("button", name="Leave").click()
    expect(page.get_by_label("Invite")).to_be_visible()


@pytest.mark.usefixtures("jobs_in_threads")
def test_a_server_that_has_moved_is_followed(federation, state, node, visit, page):
    node.join(federation[0])
    joined = read_membership(state.folder)
    write_membership(state.folder, replace(joined, address=f"127.0.0.1:{free_port()}"))
    visit.log_in(page, "/federation")
    page.get_by_text("The server has moved").click()
    page.get_by_label("Its new address").fill(f" {joined.address} ")
    page.get_by_role("button", name="Follow it").click()
    expect(page.get_by_text(f"A member at {joined.address}")).to_be_visible()


def test_every_kind_of_lesson_and_a_teacher_s_habits_are_told(state, visit):
    def shown(name, phase, **held):
        visit.running.jobs.recent = {1: Job(1, name, phase, **plain(held))}
        text = visit.boss.get("/federation").raise_for_status().text
        visit.running.jobs.recent = {}
        return text

    write_membership(state.folder, Membership("127.0.0.1:1", "", "member", "token"))
    skill = Skill(actions=100, first_choice=0.6, first_choice_before=0.5)
    taught = (Taught(Offer("a1", None, 0.9, 0.9, frozenset(), skill, 0, 0, "It has lamps."), 1, 0.75),)
    for lesson, teaches in (
        (Lesson("Study", taught, auditioned=3), True),
        (Lesson("Study", taught, auditioned=3, adopted=False), False),
        (Lesson("Study", (), common=4), False),
    ):
        text = shown("learn", Phase.DONE, result=lesson)
        assert not re.search(r"[a-z]\.[A-Z]", text)
        assert escape(lesson.expectation) in text
        assert ("Tried 3 teachers" in text) == bool(lesson.auditioned)
        assert ("Learned about Study" in text) == ("trusted 75%" in text) == teaches
    preview = Preview((), {}, skill, 1, ("A light goes on after motion.",), ())
    assert "A light goes on after motion." in shown("share", Phase.ASKING, preview=preview)
