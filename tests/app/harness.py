"""Drives the editor as a person would: in a browser, or without one through AppTest.

Tests get these from the fixtures of conftest.py.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Page, expect
from streamlit.testing.v1 import AppTest

from wondersmith.editor.app.guard import OUR_FAULT

COMMAND = [Path(sys.executable).with_name("wondersmith"), "edit"]
LAPTOP = {"width": 1366, "height": 768}
# CI runs other tests on the same cores.
PATIENCE_MS = 60_000
#: Milliseconds between two keys.
FAST, SLOW = 60, 700
expect.set_options(timeout=PATIENCE_MS)


class Server:
    """`wondersmith edit`, running in `folder` on a port of its own."""

    def __init__(self, folder: Path, *arguments):
        self._folder, self._arguments = folder, arguments
        self._temporary = folder / ".temporary"
        self._temporary.mkdir(exist_ok=True)
        self.port = 0
        self.start()

    def start(self):
        self.process = subprocess.Popen(
            [*COMMAND, *map(str, self._arguments), "--port", str(self.port), "--no-browser"],
            cwd=self._folder,
            env={**os.environ, "TMPDIR": str(self._temporary)},
            stdout=subprocess.PIPE,
            text=True,
        )
        announced = re.search(r"http://127\.0\.0\.1:(\d+)", self.process.stdout.readline())
        assert announced, "The editor did not start."
        self.url, self.port = announced[0], int(announced[1])

    def stop(self):
        """Without warning, as a power cut would."""
        self.process.kill()
        self.process.communicate()

    def log(self):
        return "".join(path.read_text() for path in self._temporary.glob("*/editor.log"))


class Tab:
    """A browser tab on a running editor. `page` is Playwright's."""

    def __init__(self, page: Page, server: Server):
        self.page, self.server = page, server
        self.foreign_requests = []
        page.set_default_timeout(PATIENCE_MS)
        page.on("request", self._note)
        self.face, self.status = page.locator("img.face.large"), page.locator(".st-key-status")
        self.load()

    def load(self, path=""):
        self.page.goto(f"{self.server.url}/{path}")
        expect(self.page.get_by_test_id("stTopNavLink").first).to_be_visible()
        self.settle()

    def reload(self):
        self.page.reload()
        expect(self.status).to_be_attached()
        self.settle()

    def restart(self):
        """Kill the editor, start it again and come back with nothing but the files."""
        self.page.evaluate("sessionStorage.clear()")
        self.page.goto("about:blank")
        self.server.stop()
        self.server.start()
        self.load()

    def settle(self):
        """Wait until the editor has answered all that was done so far."""
        self.page.wait_for_function(
            """() => {
              const app = document.querySelector('[data-testid=stApp]');
              const loading = document.querySelector('[data-testid=stSkeleton]');
              const busy = loading || app?.dataset.testScriptState !== 'notRunning';
              if (busy) window.idleSince = null;
              else window.idleSince ??= performance.now();
              const settled = window.idleSince && performance.now() - window.idleSince > 300;
              if (settled) window.idleSince = null;
              return settled;
            }""",
            polling=20,
        )

    def go(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=re.compile(f"{title}$")).click()
        path = "" if title == "Library" else title.lower()
        expect(self.page).to_have_url(re.compile(rf":\d+/{path}(\?|$)"))
        self.settle()

    def click(self, name):
        """The first visible button whose label ends with `name`: an icon may stand before it."""
        label = re.compile(rf"(^|\s){re.escape(name)}$")
        buttons = self.page.get_by_role("button", name=label)
        buttons.or_(self.page.get_by_role("radio", name=label)).first.click()
        self.settle()

    def pick(self, menu, item):
        """Choose from a button that opens a menu."""
        self.page.get_by_test_id("stMenuButton").get_by_text(menu, exact=True).first.click()
        self.page.get_by_role("menuitem", name=item, exact=True).click()
        self.settle()

    def box(self, label):
        return self.page.get_by_label(label, exact=True).first

    def type(self, label, text, delay, *, finish=True):
        """Type over what a box holds, key by key."""
        self.box(label).click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(text, delay=delay)
        if finish:
            self.page.keyboard.press("Enter")
            self.settle()

    def fill(self, label, text):
        self.box(label).fill(str(text))
        self.box(label).press("Tab")
        self.settle()

    def choose(self, label, option, nth=0):
        """Pick from the `nth` select box or multiselect that has this label."""
        dialog = self.page.get_by_test_id("stDialog")
        box = (dialog if dialog.count() else self.page).get_by_role("combobox", name=label).nth(nth)
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.settle()
        if self.page.get_by_role("listbox").count():
            self.page.keyboard.press("Escape")

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def sees_face(self, words):
        expect(self.face).to_have_attribute("alt", re.compile(re.escape(words)))

    def is_saved(self):
        expect(self.status.get_by_text(re.compile("Saved$"))).to_be_visible()

    def _note(self, request):
        if not request.url.startswith((self.server.url, "data:", "blob:")):
            self.foreign_requests.append(request.url)


def app_test(folder: Path, pack, page: str) -> AppTest:
    """The editor without a browser, on the page whose module is `page`."""

    def script(folder, pack):
        from wondersmith.editor.app import session, shell

        shell.show(session.Home(folder, pack))

    app = AppTest.from_function(script, args=(folder, pack and str(pack)), default_timeout=120)
    run = app._run

    def run_and_follow_the_link(*arguments, **options):
        """As browser.js does."""
        for link in run(*arguments, **options).get("page_link"):
            app._page_hash = link.proto.page_script_hash
            run()
        return app

    app._run = run_and_follow_the_link
    return switch(app, page)


def switch(app: AppTest, page: str) -> AppTest:
    app.session_state["next page"] = page
    app.run()
    assert not app.exception
    assert OUR_FAULT not in [error.value for error in app.error]
    return app
