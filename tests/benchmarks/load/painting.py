"""How soon Chromium shows a move."""

from random import Random
from statistics import median

from playwright.sync_api import sync_playwright

from tests.benchmarks.load.scripts import script
from tests.benchmarks.load.table import Row
from tests.browser.chromium import launch
from tests.browser.tabs import DESKTOP, Tab, points

# A message posted from a frame's callback arrives once that frame is painted.
PAINTED = """() => new Promise(done => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => done(performance.now());
    channel.port2.postMessage(null);
}))"""

WATCH = f"""() => {{
    self.timing = new Promise((done, fail) => {{
        setTimeout(() => fail(new Error("The click was not answered")), 20000);
        let clicked, arrived;
        const once = (type, then) => addEventListener(type, then, {{once: true, capture: true}});
        once("mouseup", event => {{ clicked = event.timeStamp }});
        once("htmx:beforeOnLoad", () => {{ arrived = performance.now() }});
        once("htmx:afterRequest", async () => {{
            board.getBoundingClientRect();  // style and layout count as applying
            const applied = performance.now() - arrived;
            done({{applied, painted: await ({PAINTED})() - clicked}});
        }});
    }});
}}"""

BARE_REQUEST = f"""async () => {{
    const started = performance.now();
    await (await fetch("/healthz")).text();
    return await ({PAINTED})() - started;
}}"""

PAGE_LOAD = "performance.getEntriesByType('navigation')[0].duration"

FLOODS = [
    ("A 400-cell flood, applied", " ".join(["." * 25 + "*...."] * 16), 16),
    ("A 10,000-cell flood, applied", " ".join(["." * 100] * 99 + ["." * 99 + "*"]), 250),
]

_random = Random(0)


def _click(tab, point):
    tab.page.mouse.move(*tab.centre(*point))
    tab.page.mouse.down()
    tab.page.evaluate(WATCH)
    # As long as a quick finger holds a button, and like it out of step with the screen's frames.
    tab.page.wait_for_timeout(_random.uniform(40, 90))
    tab.page.mouse.up()
    return tab.page.evaluate("timing")


def painting(server):
    with sync_playwright() as playwright:
        page = launch(playwright).new_context(base_url=server.url, **DESKTOP).new_page()
        tab, game = Tab(page, server), script(0)
        tab.begin("/games/import/", text=game.layout)
        clicks, bare = [], []
        for move, point in zip(game.moves, points(game.moves), strict=True):
            if move.endswith("m"):
                with page.expect_response("**/moves/"):
                    tab.cell(*point).click(button="right")
                page.wait_for_timeout(40)
            else:
                clicks.append(_click(tab, point)["painted"])
                bare.append(page.evaluate(BARE_REQUEST))
        tab.has_status("won")
        yield Row.timed("Click to painted cell", median(clicks), "a bare request", median(bare), 33)
        for name, drawing, most_ms in FLOODS:
            runs = [
                (_click(tab.imported(drawing), (1, 1))["applied"], page.evaluate(PAGE_LOAD))
                for _ in range(15)
            ]
            applied, loaded = map(median, zip(*runs, strict=True))
            yield Row.timed(name, applied, "loading the page", loaded, most_ms)
