"""A server with its dashboard, and an operator's clicks."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from habitude_server.dashboard.app import serving_dashboard
from habitude_server.data import open_store
from habitude_server.logins import make_token
from habitude_server.watch import Watch
from tests.browsing import in_background
from tests.servers import replica


@asynccontextmanager
async def federation(folder):
    watch, loop = Watch(), asyncio.get_running_loop()
    async with (
        open_store(folder, create=True) as store,
        replica(store, watch=watch) as server,
        serving_dashboard(store, watch, "127.0.0.1:0") as address,
    ):
        yield SimpleNamespace(
            store=store,
            server=server,
            watch=watch,
            address=address,
            token=await make_token(store, "tester"),
            do=lambda work: asyncio.run_coroutine_threadsafe(awaited(work), loop).result(),
        )


async def awaited(work):
    return await work()


@pytest.fixture
def site(tmp_path):
    with in_background(federation(tmp_path / "server")) as running:
        yield running


def visit(page, view):
    page.get_by_role("navigation").get_by_role("link", name=view).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(view)


def confirm(place, page, button):
    place.get_by_role("button", name=button).click()
    page.get_by_role("dialog").get_by_role("button", name=button).click()
