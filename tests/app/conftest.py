"""Fixtures for every page's tests. Each fails its test if the editor hid a fault of its own."""

import logging
import os
import shutil

import pytest
from app.harness import LAPTOP, Server, Tab, app_test
from playwright.sync_api import sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
NO_SLOW_TIMERS = "{ const set = setInterval; setInterval = (f, ms) => ms < 1000 ? set(f, ms) : 0 }"


@pytest.fixture
def open_app(tmp_path, caplog):
    """`open_app(pack, "author")` is an AppTest of the editor, already run on that page."""
    yield lambda pack, page="library": app_test(tmp_path, pack, page)
    for record in caplog.get_records("call"):
        if record.levelno >= logging.ERROR and record.exc_info:
            raise record.exc_info[1]


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    if found is None:
        reason = "Browser tests need Chromium on the PATH (Debian: apt-get install chromium)."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture
def open_editor(browser, tmp_path):
    """`open_editor(pack)` runs `wondersmith edit pack` and gives a Tab on its first page.

    `open_editor(beside=tab)` is a second tab on the same editor. Without `watching`, a tab does
    not look for edits from elsewhere, as if they had always come just before its own.
    """
    context = browser.new_context(viewport=LAPTOP, reduced_motion="reduce")
    servers, tabs = [], []

    def open_tab(*arguments, beside=None, watching=True):
        if beside is None:
            servers.append(Server(tmp_path, *arguments))
        page = context.new_page()
        if not watching:
            page.add_init_script(NO_SLOW_TIMERS)
        tabs.append(Tab(page, beside.server if beside else servers[-1]))
        return tabs[-1]

    yield open_tab
    context.close()
    for server in servers:
        server.stop()
    assert [server.log() for server in servers if server.log()] == []
    assert [url for tab in tabs for url in tab.foreign_requests] == []
