"""How soon a phone that has never seen the site can play, far from the server."""

import time
from contextlib import ExitStack
from statistics import median
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from tests.benchmarks.load.table import Row
from tests.browser.chromium import launch
from tests.browser.tabs import SHORT_PHONE
from tests.relays import Relay

ROUND_TRIP_MS = 300
REACTION_MS = 400  # from the first paint to the tap: as soon as a person can see a board and aim
RUNS = 7

# Moments on the wall clock, because the other version may load a page in between. It watches only
# what any version draws, and keeps each moment in the tab's storage.
WATCH = """
const note = (name) => { sessionStorage[name] ??= performance.timeOrigin + performance.now() };
new PerformanceObserver((entries) => {
    const [paint] = entries.getEntriesByName("first-contentful-paint");
    if (paint) sessionStorage.painted ??= performance.timeOrigin + paint.startTime;
}).observe({type: "paint", buffered: true});
sessionStorage.asked ??= performance.timeOrigin;
addEventListener("pointerup", () => note("tapped"), true);
const afterPaint = (name) => setTimeout(() => note(name));
requestAnimationFrame(function look() {
    if (document.querySelector("#board [data-state='0']")) {
        afterPaint("opened");
        if (document.querySelector("#board [data-pending]")) afterPaint("taken");
    }
    requestAnimationFrame(look);
});
"""


class Visit(NamedTuple):
    paint: float  # from asking for the front page
    opening: float  # from the first tap
    next_tap: float  # from the opening, until a tap on a covered cell shows as taken
    requests: int


def _moment(page, name):
    return float(page.wait_for_function(f"() => sessionStorage.{name}").json_value())


def _tap(page, selector):
    box = page.locator(selector).first.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def _visit(browser, relay):
    with browser.new_context(**SHORT_PHONE) as context:
        page, requests = context.new_page(), []
        page.add_init_script(WATCH)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"http://127.0.0.1:{relay.port}/", wait_until="commit")
        painted = _moment(page, "painted")
        time.sleep(max((painted + REACTION_MS) / 1000 - time.time(), 0))
        _tap(page, "#c-4-4")
        opened = _moment(page, "opened")
        count = sum(not url.startswith("data:") for url in requests)
        while not page.evaluate("sessionStorage.taken"):
            assert time.time() < opened / 1000 + 20, "no tap was taken"
            if not page.locator("#board [data-state=covered]").count():
                return _visit(browser, relay)  # the opening cleared the board
            _tap(page, "#board [data-state=covered]")
            page.wait_for_timeout(50)
        return Visit(
            painted - _moment(page, "asked"),
            opened - _moment(page, "tapped"),
            _moment(page, "taken") - opened,
            count,
        )


def first_visit(stage):
    servers = [stage.server(), *([stage.other_server()] if stage.other else [])]
    with sync_playwright() as playwright, ExitStack() as cleanup:
        browser = launch(playwright)
        relays = [
            cleanup.enter_context(Relay("127.0.0.1", server.port, ROUND_TRIP_MS / 1000))
            for server in servers
        ]
        runs = [[_visit(browser, relay) for relay in relays] for _ in range(RUNS)]  # in turns
    ours, *other = (
        Visit(*map(median, zip(*visits, strict=True))) for visits in zip(*runs, strict=True)
    )
    for measure, field, most_ms in (
        ("First visit: the front page paints", "paint", 1200),
        ("First tap to its painted opening", "opening", 2 * ROUND_TRIP_MS),
        ("Opening until the next tap is taken", "next_tap", ROUND_TRIP_MS // 2),
    ):
        yardstick = ("the other version", getattr(other[0], field)) if other else None
        yield Row.timed(
            measure, getattr(ours, field), *(yardstick or ("a round trip", ROUND_TRIP_MS)), most_ms
        )
    beside = f"the other version: {other[0].requests}" if other else ""
    yield Row("Requests until the opening", str(ours.requests), beside, "", True)
