"""How soon a quick player sees each move, when the server is far away."""

import math
from random import Random
from statistics import quantiles
from time import perf_counter, sleep
from types import SimpleNamespace

from playwright.sync_api import sync_playwright

from tests.benchmarks.load.painting import PAINTED
from tests.benchmarks.load.scripts import script
from tests.benchmarks.load.table import Row
from tests.boards import layout
from tests.browser.chromium import launch
from tests.browser.tabs import DESKTOP, Tab
from tests.relays import Relay

ROUND_TRIP_MS = 150
# The gaps between the clicks of recorded expert wins are close to this log-normal distribution.
MEDIAN_GAP_SECONDS, GAP_SIGMA = 0.21, 0.6

# For each release of the button, the time until the frame in which its cell shows a number.
WATCH = f"""() => {{
    self.times = [];
    const clicked = new Map();
    addEventListener("mouseup", ({{target, timeStamp}}) => clicked.set(target, timeStamp), true);
    new MutationObserver(async changes => {{
        const shown = changes.map(({{target}}) => target).filter(cell => cell.dataset.state > 0);
        const since = [...new Set(shown)].map(cell => clicked.get(cell)).filter(Boolean);
        for (const cell of shown) clicked.delete(cell);
        const now = await ({PAINTED})();
        times.push(...since.map(at => now - at));
    }}).observe(document.body, {{attributeFilter: ["data-state"], subtree: true}});
}}"""


def _p95_of_a_game(browser, server):
    """Each click reveals one cell."""
    random, drawing = Random(0), script(0).layout
    board = layout(" ".join(drawing.split()[1:]))
    numbered = [i for i in range(board.grid.area) if board.number(i) and not board.mined[i]]
    with Relay("127.0.0.1", server.port, ROUND_TRIP_MS / 1000) as relay:
        far = SimpleNamespace(url=f"http://127.0.0.1:{relay.port}", folder=server.folder)
        tab = Tab(browser.new_page(base_url=far.url, **DESKTOP), far)
        tab.begin("/games/import/", text=drawing).is_live()
        places = [tab.centre(*board.grid.point(index)) for index in numbered[:200]]
        tab.page.evaluate(WATCH)
        due = perf_counter()
        for place in places:
            due += random.lognormvariate(math.log(MEDIAN_GAP_SECONDS), GAP_SIGMA)
            sleep(max(due - perf_counter(), 0))
            tab.page.mouse.click(*place)
        sleep(1)
        times = tab.page.evaluate("times")
        tab.page.close()
    assert len(times) == len(places)
    return quantiles(times, n=20)[-1]


def distance(stage):
    servers = [stage.server(), *([stage.other_server()] if stage.other else [])]
    with sync_playwright() as playwright:
        browser = launch(playwright)
        ours, *other = (_p95_of_a_game(browser, server) for server in servers)
    trips = ours / ROUND_TRIP_MS
    beside = f"{trips:.2f}× the round trip"
    beside += "".join(f", {ours / ms:.2f}× the other version ({ms:.0f} ms)" for ms in other)
    name = f"p95 from click to painted cell, at a {ROUND_TRIP_MS} ms round trip"
    yield Row(name, f"{ours:.0f} ms", beside, "≤ 1.2×", trips <= 1.2)
