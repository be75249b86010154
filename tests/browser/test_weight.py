"""What the pages with a board download, and that nothing more is needed to play."""

from random import Random

import pytest
from playwright.sync_api import expect

from games.engine.laying import Start, lay_mines
from games.engine.sizes import PRESETS
from games.formats.maps import write_layout

FETCHED = """() => performance.getEntries().filter(entry => "transferSize" in entry)
    .map(entry => [entry.name, entry.encodedBodySize])"""


def expert_game(tab):
    grid, mine_count, _ = PRESETS["expert"]
    board = write_layout(lay_mines(grid, mine_count, 0, Start.OPENING, Random(0)))
    return tab.begin("/games/import/", "1 1 r", text=board, rules="classic")


def expert_front_page(tab):
    tab.post("/games/new/", size="expert")
    tab.page.goto("/")


def fetched(tab):
    tab.page.wait_for_load_state("networkidle")
    return {url.split("#")[0]: size for url, size in tab.page.evaluate(FETCHED)}


@pytest.mark.parametrize("opening", [expert_game, expert_front_page])
def test_it_weighs_under_150_kb_in_a_few_files_from_one_host(tab, opening, record_property):
    opening(tab.prefer(skin="classic"))
    files = fetched(tab)
    assert all(url.startswith(tab.server.url) for url in files)
    assert any("htmx" in url for url in files)
    assert any("woff2" in url for url in files)
    assert sum(url.endswith(".css") for url in files) == 1
    record_property("bytes", sum(files.values()))
    assert 50_000 < sum(files.values()) < 150_000
    assert len(files) <= 10


def test_all_that_a_game_draws_is_there_from_the_start(tab):
    before = fetched(expert_game(tab.prefer(sound="on")))
    first, second = map(tab.layout.grid.point, tab.layout.mines[:2])
    tab.cell(*first).click(button="right")
    tab.button("Hint").click()
    tab.button("Risks").click()
    expect(tab.page.locator("[data-risk]").first).to_be_visible()
    tab.cell(*second).click()
    tab.has_status("lost")
    assert [url for url in fetched(tab).keys() - before if "/static/" in url] == []
    flag = tab.cell(*first).evaluate("cell => getComputedStyle(cell).backgroundImage")
    assert flag.startswith('url("data:image/svg+xml')
