"""Times a move's way to the other seats of a hosted table, through whole games on loopback.

The clock runs from sending a move until the last connected seat has been sent its effect. Only a
decision's last move makes every page be drawn again, so those are given apart. With `--browsers`,
each seat is a page of Chromium at a phone's width, and the clock runs until its status has changed.
The exit status is 1 if any move took a second.
"""

import os
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))
from hosting.visitors import EXAMPLE, Guest, Host

#: The packs beside the example, and how many of the seven seats are people's.
TABLES = [([], 7), (["armada", "leaders", "cities"], 7), (["armada", "leaders", "cities"], 2)]
#: Seconds that people take to join, and between two moves. Real ones are slower.
JOINING, PAUSE = 5, 0.2
STOPWATCH = """() => new MutationObserver(() => requestAnimationFrame(() => {
  window.changed = performance.timeOrigin + performance.now();
})).observe(document.querySelector("#status"), { childList: true })"""


def whole_game(host, pages):
    """The seconds that each move took: those that ended a decision, and the others."""
    guests = [Guest(link, player) for player, link in enumerate(host.links)]
    for guest in guests:
        guest.until(lambda each: "offline" not in each.parts["status"])
    last, others = [], []
    while not guests[0].over:
        mover = next(guest for guest in guests if guest.moves())
        decision, before = mover.facts["decision"], [guest.parts["status"] for guest in guests]
        time.sleep(PAUSE)
        start = time.time()
        assert mover.do("play", **mover.moves()[0])[0] == 204
        for guest, status in zip(guests, before, strict=True):
            while guest.facts["decision"] == decision and guest.parts["status"] == status:
                guest.hear()
        end = time.time()
        for page, guest, status in zip(pages, guests, before, strict=False):
            if guest.parts["status"] == status:
                continue
            shown = page.wait_for_function(
                "at => window.changed > at && window.changed", arg=start * 1000, polling=50
            )
            end = max(end, shown.json_value() / 1000)
        (last if mover.facts["decision"] > decision else others).append(end - start)
    return last, others


def open_pages(stack, links):
    playwright = stack.enter_context(sync_playwright())
    browser = playwright.chromium.launch(
        executable_path=shutil.which("chromium"), args=["--disable-gpu"]
    )
    pages = [browser.new_page(viewport={"width": 390, "height": 760}) for _ in links]
    for page, link in zip(pages, links, strict=True):
        page.goto(link)
        page.wait_for_selector("#cities img")
        page.evaluate(STOPWATCH)
    return pages


def measure(title, arguments, browsers):
    with ExitStack() as stack:
        host = Host(*arguments, "--seed", 1, "--new")
        stack.callback(host.stop)
        pages = open_pages(stack, host.links) if browsers else []
        time.sleep(JOINING)
        process = psutil.Process(host.process.pid)
        before = sum(process.cpu_times()[:2])
        last, others = whole_game(host, pages)
        cpu = (sum(process.cpu_times()[:2]) - before) / len(last)
    print(f"{title}: {len(last) + len(others)} moves, {cpu:.2f} s of the host's CPU a decision")
    for name, times in (("a decision's last move", last), ("any other", others)):
        print(f"  {name}: median {statistics.median(times):.3f} s, slowest {max(times):.3f} s")
    return max(*last, *others)


def main():
    browsers = "--browsers" in sys.argv
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        pack = shutil.copytree(EXAMPLE, Path(folder, "keepers"))
        slowest = max(
            measure(
                f"{' '.join(['The example', *packs])}, {people} people of 7",
                [pack, *packs, "--players", 7, "--people", people],
                browsers,
            )
            for packs, people in TABLES[: 1 if browsers else None]
        )
    return int(slowest >= 1)


if __name__ == "__main__":
    sys.exit(main())
