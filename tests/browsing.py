"""Real Chromium, and sites served on loopback for it to visit."""

import asyncio
import shutil
import threading
from concurrent.futures import Future
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from habitude_base.web.serving import serving
from tests.hubs.programs import require

PHONE = {"width": 390, "height": 844}
DESK = {"width": 1280, "height": 800}
PATIENCE_SECONDS = 180

expect.set_options(timeout=1000 * PATIENCE_SECONDS)


# Playwright keeps a loop running in this thread, which would break asyncio.run in other modules' tests.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium-browser") or require("chromium", "apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    """A phone. A script's error, or anything that the content security policy blocks, fails the test."""
    faults = []
    with browser.new_context(viewport=PHONE) as context:
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        opened = context.new_page()
        opened.on("pageerror", lambda error: faults.append(error.message))
        opened.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield opened
    assert not faults


@contextmanager
def in_background(opening):
    """Holds an asynchronous context open in a thread with its own loop, and gives what it gives."""
    opened, closing = Future(), Future()

    async def hold():
        try:
            async with opening as given:
                opened.set_result(given)
                await asyncio.wrap_future(closing)
        except BaseException as error:
            if opened.done():
                raise
            opened.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=[hold()])
    thread.start()
    try:
        yield opened.result()
    finally:
        closing.set_result(None)
        thread.join()


def served(app):
    """A context that gives the address at which an app is being served."""
    return in_background(serving(app, "127.0.0.1:0"))


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
