"""How soon Chromium shows a move."""

from random import Random
from statistics import median

from playwright.sync_api import expect, sync_playwright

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

# It watches the board itself, so that it times any version, however its moves travel.
WATCH = f"""() => {{
    self.timing = new Promise((done, fail) => {{
        setTimeout(() => fail(new Error("The click was not answered")), 20000);
        let clicked;
        addEventListener("mouseup", event => {{ clicked = event.timeStamp }}, {{once: true}});
        const observer = new MutationObserver(async () => {{
            observer.disconnect();
            done(await ({PAINTED})() - clicked);
        }});
        observer.observe(document.getElementById("game"), {{attributeFilter: ["data-version"]}});
    }});
}}"""

BARE_REQUEST = f"""async () => {{
    const started = performance.now();
    await (await fetch("/healthz")).text();
    return await ({PAINTED})() - started;
}}"""

FLOODS = {
    "400": " ".join(["." * 25 + "*...."] * 16),
    "10,000": " ".join(["." * 100] * 99 + ["." * 99 + "*"]),
}

_random = Random(0)


def _click(tab, point):
    tab.page.mouse.move(*tab.centre(*point))
    tab.page.mouse.down()
    tab.page.evaluate(WATCH)
    # As long as a quick finger holds a button, and like it out of step with the screen's frames.
    tab.page.wait_for_timeout(_random.uniform(40, 90))
    tab.page.mouse.up()
    return tab.page.evaluate("timing")


def _mark(tab, point):
    version = tab.page.locator("#game").get_attribute("data-version")
    tab.cell(*point).click(button="right")
    expect(tab.page.locator("#game")).not_to_have_attribute("data-version", version)
    tab.page.wait_for_timeout(40)


def _row(name, times, bare):
    """`times` holds ours and, if there is one, the other version's."""
    ours, *other = map(median, times)
    beside, base = ("the other version", other[0]) if other else ("a bare request", bare)
    ratio = f"{ours / base:.2f}× {beside} ({base:.1f} ms)"
    return Row(name, f"{ours:.1f} ms", ratio, "≤ 1×", not other or ours <= base)


def painting(stage):
    servers = [stage.server(), *([stage.other_server()] if stage.other else [])]
    with sync_playwright() as playwright:
        browser, game = launch(playwright), script(0)
        tabs = [Tab(browser.new_page(base_url=each.url, **DESKTOP), each) for each in servers]
        clicks, bare = [[] for _ in tabs], []
        for tab in tabs:
            tab.begin("/games/import/", text=game.layout)
        for move, point in zip(game.moves, points(game.moves), strict=True):
            for tab, times in zip(tabs, clicks, strict=True):  # in turns
                if move.endswith("m"):
                    _mark(tab, point)
                else:
                    times.append(_click(tab, point))
            bare.append(tabs[0].page.evaluate(BARE_REQUEST))
        for tab in tabs:
            tab.has_status("won")
        yield _row("Click to painted cell", clicks, median(bare))
        for cells, drawing in FLOODS.items():
            runs = [[_click(tab.imported(drawing), (1, 1)) for tab in tabs] for _ in range(15)]
            yield _row(f"Click to {cells} painted cells", zip(*runs, strict=True), median(bare))
