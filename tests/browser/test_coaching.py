"""Hints, risks, the replay and practice, as the page draws them."""

from playwright.sync_api import expect

from tests.boards import T
from tests.browser.tabs import A_PLUS


def test_following_the_hints_wins_a_hard_board(tab):
    tab.imported(T, "5 5 r")
    game, target = tab.page.locator("#game"), tab.page.locator("[data-hint=safe]")
    while game.get_attribute("data-status") == "playing":
        tab.page.keyboard.press("Shift+H")
        expect(target).to_be_focused()
        expect(tab.page.locator("#hint li").last).to_contain_text("safe")
        tab.page.keyboard.press("Enter")
        expect(target).to_have_count(0)
    tab.has_status("won")
    expect(tab.page.locator("#health")).to_have_accessible_name("Health: 3 of 3")


def test_a_hint_lights_its_clues_and_points_at_the_cells_that_it_names(tab):
    tab.imported(moves=A_PLUS).page.get_by_role("button", name="Hint").click()
    expect(tab.page.locator("[data-hint=clue]").first).to_be_visible()
    point = tab.page.locator("#hint .point").first
    point.hover()
    expect(tab.page.locator(".named")).to_have_attribute("value", point.inner_text())


def test_a_hint_says_beforehand_that_it_ends_ranking(tab):
    hint = tab.new("expert", "9 9 r").page.get_by_role("button", name="Hint")
    expect(tab.page.locator("#standing")).to_contain_text("Eligible")
    expect(tab.page.locator("#help-warning")).to_contain_text("unranked", use_inner_text=True)
    hint.click()
    expect(tab.page.locator("#standing")).to_contain_text("a hint")


def test_the_risk_overlay_follows_the_game_until_it_is_switched_off(tab):
    switch = tab.imported(T, "5 5 r").page.get_by_role("button", name="Risks")
    switch.click()
    expect(tab.cell(3, 6)).to_have_accessible_name("Covered, column 3, row 6, 0% risk")
    risks = "all => all.map(cell => cell.id + cell.dataset.risk)"
    with tab.page.expect_response("**/risks/"):
        tab.cell(3, 6).click()
    fresh = tab.beside().page.locator("[data-risk]").evaluate_all(risks)
    expect(tab.page.locator("#risks")).to_have_attribute(
        "data-for-version", tab.page.locator("#game").get_attribute("data-version")
    )
    assert tab.page.locator("[data-risk]").evaluate_all(risks) == fresh
    switch.click()
    expect(tab.page.locator("[data-risk]")).to_have_count(0)


def test_a_loss_is_explained_replayed_and_tried_again(tab):
    tab.imported(moves=f"{A_PLUS}; 3 4 r; 4 6 m", rules="classic").cell(3, 3).click()
    expect(tab.page.locator(".loss")).to_contain_text("was safe, because")
    tab.choose("Review")
    caption = tab.page.locator("#caption")
    expect(caption).to_contain_text("Blunder")

    tab.page.get_by_label("Move", exact=True).press("Home")
    tab.shows(8, 1, "covered")
    tab.page.get_by_label("Speed").select_option("8")
    tab.page.get_by_role("button", name="Play", exact=True).press("Space")
    expect(caption).to_contain_text("Move 4 of 4")
    tab.shows(3, 3, "hit")
    tab.page.keyboard.press("ArrowLeft")
    tab.page.get_by_role("button", name="One move back").click()
    tab.shows(4, 6, "covered")

    tab.choose("Try again from here")
    expect(tab.page.locator("#standing")).to_contain_text("practice")
    assert tab.moves_made() == [A_PLUS, "3 4 r"]


def test_a_loss_that_cannot_be_explained_just_now_leaves_no_placeholder(tab):
    tab.imported(moves=A_PLUS, rules="classic").expected_failures = ["429", "htmx:"]
    tab.page.route("**/loss/", lambda route: route.fulfill(status=429, body="Too many."))
    tab.cell(3, 3).click()
    expect(tab.page.locator("#outcome")).to_contain_text("You lost")
    expect(tab.page.locator(".loss")).to_be_hidden()
    expect(tab.page.locator("#notice")).to_be_empty()


def test_the_replay_keeps_the_pace_of_the_game(tab):
    tab.imported(rules="classic").cell(8, 1).click()
    tab.shows(8, 1, "0")
    tab.page.wait_for_timeout(1000)
    tab.cell(3, 3).click()
    tab.page.clock.install(time=0)
    tab.choose("Review")
    gap = tab.page.evaluate("JSON.parse(document.getElementById('frames').textContent)[1].at")
    assert gap >= 900
    tab.page.clock.pause_at(3600)
    tab.page.get_by_role("button", name="Play", exact=True).click()
    tab.page.clock.run_for(gap - 50)
    assert tab.page.locator("#caption").inner_text().startswith("Move 1 of 2")
    tab.page.clock.run_for(100)
    assert tab.page.locator("#caption").inner_text().startswith("Move 2 of 2")
