"""Times checking, and an edit's way to the face, in Chromium, with `base-2e armada` loaded.

The clock runs in the page: from the keystroke or click until the new face has been decoded.
The server's CPU time for an edit is given too, since it holds on a busy machine.
"""

import gc
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from app.harness import LAPTOP, Server, Tab
from benchmarks.speed import HARBOUR, check_after_an_edit, cold_check

EDITS = 9
PACK = 'pack "Timed"\n  uses: base-2e, armada\n\ncard "Inn"\n  age: 2\n  colour: blue\n  points 100'
FIGURE = """(old) => document.querySelector(`.live-worth:not([data-id="${old}"]) .dot`)"""
STOPWATCH = """() => {
  const face = () => document.querySelector("img.face.large");
  const before = face().src;
  let start;
  const begin = () => (start ??= performance.now());
  for (const type of ["keydown", "click"]) document.addEventListener(type, begin, true);
  window.elapsed = new Promise((done) => {
    const watch = new MutationObserver(() => {
      if (!face() || face().src === before) return;
      watch.disconnect();
      face().decode().then(() => done(performance.now() - start));
    });
    watch.observe(document.body, { subtree: true, childList: true, attributes: true });
  });
}"""


def measure(tab, name, edit):
    times, server = [], psutil.Process(tab.server.process.pid)
    before = sum(server.cpu_times()[:2])
    for number in range(EDITS):
        edit(number)
        times.append(tab.page.evaluate("window.elapsed"))
        tab.settle()
    spent = 1000 * (sum(server.cpu_times()[:2]) - before) / EDITS
    median = statistics.median(times)
    print(f"{name}: median {median:.0f} ms, slowest {max(times):.0f} ms; server CPU {spent:.0f} ms")


def measure_worth(tab):
    """From a click to the first figure, in a pack whose peers' worths ship."""
    figure, times = tab.page.locator(".live-worth .dot"), []
    for _ in range(EDITS):
        figure.wait_for()
        tab.page.wait_for_timeout(1000)
        old = tab.page.locator(".live-worth").get_attribute("data-id")
        start = time.perf_counter()
        tab.page.get_by_test_id("stNumberInputStepUp").last.click()
        tab.page.wait_for_function(FIGURE, arg=old)
        times.append(time.perf_counter() - start)
    print(f"To the worth: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def run(tab):
    page = tab.page

    def click(_):
        page.evaluate(STOPWATCH)
        page.get_by_test_id("stNumberInputStepUp").last.click()

    def type_name(number):
        page.get_by_label("Name", exact=True).press("End")
        page.evaluate(STOPWATCH)
        page.keyboard.press(chr(ord("a") + number))

    def type_text(number):
        page.locator(".cm-content").press("Control+End")
        for key in ("Shift+ArrowLeft",) * 3:
            page.keyboard.press(key)
        tab.settle()
        page.evaluate(STOPWATCH)
        page.evaluate("document.dispatchEvent(new Event('keydown'))")
        page.keyboard.insert_text(str(200 + number))

    measure(tab, "A click in the form", click)
    measure(tab, "A letter typed in the form", type_name)
    tab.click("Text")
    measure(tab, "A number typed in the text", type_text)


def main():
    cold = statistics.median(cold_check(HARBOUR)[0] for _ in range(5))
    gc.set_threshold(20_000, 50, 100)  # As in the editor.
    again = statistics.median(check_after_an_edit(points) for points in range(21))
    print(f"Harbour: a cold check {cold:.2f} s; checking again after an edit {again * 1000:.0f} ms")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for text, timed in ((PACK, run), (PACK.replace("base-2e, armada", "base"), measure_worth)):
            Path(folder, "timed.wonder").write_text(text)
            server = Server(Path(folder), "timed.wonder")
            try:
                tab = Tab(browser.new_page(viewport=LAPTOP), server)
                tab.go("Author")
                timed(tab)
                tab.page.close()
            finally:
                server.stop()


if __name__ == "__main__":
    main()
