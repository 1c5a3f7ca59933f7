"""A running resident with its page, beside a hub that does as it is told."""

import asyncio
from contextlib import ExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from urllib.parse import urlencode

import httpx
import pytest

from habitude_base.web.serving import serving
from habitude_client.home.events import Cause, Event
from habitude_client.service import clock
from habitude_client.service.resident import Resident
from habitude_client.state.folder import State
from habitude_client.state.tokens import token_for
from habitude_client.web.app import make_page
from habitude_client.web.ingress import ingress_of
from tests.browsing import PATIENCE_SECONDS, in_background

MARKUP = "\"'><marquee>{{7*7}}&amp;" + "W" * 38
UNNAMED = """[...document.querySelectorAll("a, button, select, textarea, input:not([type=hidden])")]
    .filter((each) => !each.ariaLabel && !each.labels?.length && each.checkVisibility())
    .filter((each) => !(each.matches("a, button") && each.textContent.trim()))
    .map((each) => each.outerHTML)"""


class ObedientHub:
    def __init__(self, state):
        self._state, self.sent, self.levels = state, [], {}

    async def send(self, address, value, levels):
        self.sent.append((address, value))
        self.levels = levels
        self._state.journal.append(Event(clock.now(), address, value, Cause.HABITUDE))


@dataclass
class Visit:
    """`running` lives in another thread. `boss` and `guest` call as the administrator and as a resident."""

    address: str
    running: Resident
    hub: ObedientHub
    boss: httpx.Client
    guest: httpx.Client
    links: list

    def log_in(self, page, path="/", administrator=True):
        token = token_for(self.running.state.folder, administrator=administrator)
        page.request.post(f"{self.address}/login", data={"token": token.secret})
        page.goto(self.address + path)


@contextmanager
def visiting(folder, tasks=(), ingress=None):
    """`tasks` are those of `habitude run` that the views under test need."""

    @asynccontextmanager
    async def running():
        with State.open(folder) as state:
            resident = Resident(state)
            resident.link.hub = ObedientHub(state)
            app = make_page(resident, ingress=ingress and ingress_of(resident, ingress))
            living = [asyncio.create_task(task(resident)) for task in (*tasks, Resident.live)]
            try:
                async with serving(app, "127.0.0.1:0") as address:
                    yield address, resident, app.state.site.links
            finally:
                for task in living:
                    task.cancel()
                await asyncio.wait(living)

    with in_background(running()) as (address, resident, links), ExitStack() as clients:

        def client(administrator):
            headers = {"authorization": f"Bearer {token_for(folder, administrator=administrator).secret}"}
            made = httpx.Client(base_url=address, headers=headers, timeout=PATIENCE_SECONDS)
            return clients.enter_context(made)

        yield Visit(address, resident, resident.link.hub, client(True), client(False), links)


@pytest.fixture
def visit(state):
    """The page of the `state` fixture's node, which the test may go on using as another process would."""
    with visiting(state.folder) as opened:
        yield opened


def paths_of(visit):
    """Every view, by a name."""
    thing = next(each["thing"] for each in visit.boss.get("/api/things").json() if each["thing"]["room"])
    return {link.title.lower(): link.path for link in visit.links} | {
        "room": f"/home/things?{urlencode({'room': thing['room']})}",
        "editor": "/routines/edit",
        "untold": "/home/things?untold=true",
        "thing": f"/home/thing?{urlencode({'id': thing['id']})}",
    }
