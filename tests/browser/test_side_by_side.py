"""A round's replay in the browser: what is in view, and its controls."""

import re

import pytest
from playwright.sync_api import expect

from tests.boards import winning_moves
from tests.browser.inspection import axe_faults, fit_faults
from tests.browser.rooms import mines, reach_boards, room_of
from tests.browser.tabs import LANDSCAPE, NARROW_PHONE, PHONE, PROJECTOR, SHORT_PHONE, Tab
from tests.hosting.playing import eventually

ON_ITS_SIDE = {**PHONE, "viewport": {"width": 664, "height": 390}}
NAMES = ["Maximiliana Valverde", "W" * 20, "Cy", "Bartholomew Whitlock"]


def play_round(tabs, size):
    """The first wins, the second loses and the third stops short. The last hits one mine.

    There is a round before it and one after, so that the page has all its links.
    """
    host = tabs[0]
    room = host.post("/rooms/new/", kind="race", size=size, start="opening")
    for tab, name in zip(tabs, NAMES, strict=False):
        tab.post(room + "join/", nickname=name)
    host.post(room + "start/"), host.post(room + "end/")
    host.url = host.post(room + "start/")
    eventually(lambda: host.page.request.get(host.url + "score.json").json()["status"] != "ready")
    layout = host.layout
    safe, mined = winning_moves(layout), [f"{layout.grid.point(mine)} r" for mine in layout.mines]
    plays = [safe, safe[: len(safe) // 2] + mined[:3], safe[:1], mined[:1]]
    for tab, moves in zip(tabs, plays, strict=False):
        game = tab.page.request.get(room + "state.json").json()["game"]
        tab.post(game + "moves/", moves=";".join(moves))
    for route in ("end/", "start/", "end/"):
        host.post(room + route)
    return room + "rounds/2/"


@pytest.fixture(scope="module")
def rounds(browser, site):
    """For each size, a round's address and the cookies of the player who came last."""
    contexts = [browser.new_context(base_url=site.url) for _ in NAMES]
    tabs = [Tab(context.new_page(), site) for context in contexts]
    urls = {size: play_round(tabs, size) for size in ("small", "medium", "expert")}
    cookies = contexts[-1].storage_state()
    for context in contexts:
        context.close()
    return urls, cookies


@pytest.fixture
def watch(visit, rounds):
    urls, cookies = rounds
    return lambda size, **options: visit(storage_state=cookies, **options).open(urls[size])


def shown(tab, selector=""):
    return tab.page.locator(f".watched:visible {selector}")


def assert_in_view(tab, boards, least_cell):
    expect(shown(tab)).to_have_count(boards)
    parts = ".watched .board, figcaption, .whose label, .transport > *, .round-head a"
    for part in tab.page.locator(parts).filter(visible=True).all():
        expect(part).to_be_in_viewport(ratio=0.999)
    expect(tab.page.locator("#toggle")).to_be_in_viewport(ratio=0.999)
    assert shown(tab, "[data-state]").first.bounding_box()["width"] >= least_cell
    assert tab.page.evaluate("scrollY") == 0
    assert fit_faults(tab.page) == []


@pytest.mark.parametrize("language", ["en", "es", "zh-hans"])
@pytest.mark.parametrize(
    ("screen", "least_cell"),
    [(SHORT_PHONE, 15), (ON_ITS_SIDE, 15), (LANDSCAPE, 12), (NARROW_PHONE, 11)],
)
def test_a_phone_shows_an_expert_board_and_its_controls_together(
    watch, language, screen, least_cell
):
    assert_in_view(watch("expert", language=language, **screen), 1, least_cell)


@pytest.mark.parametrize(("size", "least_cell"), [("small", 32), ("medium", 18), ("expert", 14)])
def test_a_projector_shows_all_boards_and_their_controls_together(watch, size, least_cell):
    assert_in_view(watch(size, **PROJECTOR), 4, least_cell)


@pytest.mark.parametrize("has_script", [True, False])
def test_a_phone_shows_ones_own_board_first_and_any_other_at_a_tap(watch, has_script):
    tab = watch("medium", java_script_enabled=has_script, **SHORT_PHONE)
    expect(shown(tab, "figcaption")).to_contain_text([f"4 {NAMES[3]} You Not finished"])
    tab.page.get_by_role("radio", name=NAMES[0]).tap()
    expect(shown(tab, "bdi")).to_have_text([NAMES[0]])
    expect(shown(tab, "[data-state=marked]")).to_have_count(40)
    tab.page.locator("#scrubber").press("Home")
    if not has_script:
        tab.follow(tab.button("Show this moment").tap)
    expect(shown(tab, "bdi")).to_have_text([NAMES[0]])
    expect(shown(tab, "[data-state=marked]")).to_have_count(0)


def test_the_script_draws_what_the_server_does(watch):
    tab, plain = watch("small"), watch("small", java_script_enabled=False)
    length = int(tab.page.locator("#scrubber").get_attribute("max"))
    states = "cells => cells.map(cell => cell.dataset.state)"
    for at in (0, length - 1, length // 2, length):
        tab.page.locator("#scrubber").fill(str(at))
        plain.page.goto(f"{plain.url}?at={at}")
        ours, theirs = (shown(each, "[data-state]").evaluate_all(states) for each in (tab, plain))
        assert ours == theirs
        assert shown(tab, ".so-far").all_inner_texts() == shown(plain, ".so-far").all_inner_texts()


def with_time_stopped(tab):
    tab.page.clock.install()
    tab.page.reload()
    tab.page.clock.pause_at(tab.page.evaluate("Date.now()") / 1000 + 5)
    return tab


def double_click(tab):
    tab.page.dblclick("#toggle")


def double_tap(tab):
    tab.page.tap("#toggle"), tab.page.tap("#toggle")


def uncounted_double_tap(tab):
    """As a browser that does not count taps sends it."""
    tab.page.locator("#toggle").evaluate(
        "button => [1, 1].map(detail => button.dispatchEvent(new MouseEvent('click', {detail})))"
    )


@pytest.mark.parametrize("press", [double_click, double_tap, uncounted_double_tap])
def test_a_double_press_on_play_only_starts_either_replay(watch, press):
    tab = with_time_stopped(watch("small", **PHONE))
    html = tab.page.request.get(tab.url).text()
    for url in (tab.url, re.search(r"/games/\w+/replay/", html)[0]):
        press(tab.open(url))
        expect(tab.page.locator("#toggle")).to_have_text("Pause")


def test_the_keys_play_pause_and_step(watch):
    tab = with_time_stopped(watch("small"))
    scrubber, toggle = tab.page.locator("#scrubber"), tab.page.locator("#toggle")
    scrubber.press("Home")
    scrubber.press("ArrowRight")
    expect(scrubber).to_have_value(str(min(1000, int(scrubber.get_attribute("max")))))
    scrubber.press("Space")
    expect(toggle).to_have_text("Pause")
    toggle.press("Enter")
    expect(toggle).to_have_text("Play")


@pytest.mark.parametrize("screen", [SHORT_PHONE, PROJECTOR])
def test_it_passes_axe(watch, screen):
    page = watch("small", **screen).page
    assert axe_faults(page) == []


def test_a_shared_board_signs_each_mark_with_its_makers_initial(visit):
    ann, bo = visit(**SHORT_PHONE), visit()
    room = room_of(ann, bo, kind="co-op", size="expert", start="opening")
    ann.choose("Start")
    reach_boards(ann, bo)
    x, y = mines(bo)[0]
    bo.post(bo.url + "moves/", moves=f"{x} {y} s")
    ann.post(room + "end/")
    assert_in_view(ann.open(room + "rounds/1/"), 1, 12)
    box = shown(ann, ".board").bounding_box()
    assert box["width"] > box["height"], "the way round that she played it"
    mark = shown(ann, "[data-state=marked]")
    ann.page.locator("#scrubber").press("Home")
    expect(mark).to_have_count(0)
    ann.page.locator("#scrubber").press("End")
    assert mark.evaluate("cell => getComputedStyle(cell, '::after').content") == '"B"'
