"""Hints, risks, the replay and practice, as the page draws them."""

import re

from playwright.sync_api import expect

from tests.boards import T
from tests.browser.tabs import A_PLUS, SHORT_PHONE, WINNING_CELLS, WINNING_MOVES


def test_following_the_hints_wins_a_hard_board(tab):
    tab.imported(T, "5 5 r")
    game, target = tab.page.locator("#game"), tab.page.locator("[data-hint=safe]")
    while game.get_attribute("data-status") == "playing":
        tab.page.keyboard.press("Shift+H")
        expect(tab.page.locator("#hint .shown")).to_contain_text("There is a safe cell")
        for _ in range(tab.page.locator("#hint li").count() - 1):
            tab.page.keyboard.press("Shift+H")
        expect(target).to_be_focused()
        expect(tab.page.locator("#hint li").last).to_contain_text("Reveal")
        tab.page.keyboard.press("Enter")
        expect(target).to_have_count(0)
    tab.has_status("won")
    expect(tab.page.locator("#health")).to_have_accessible_name("Health: 3 of 3")


def test_a_hint_lights_its_clues_and_points_at_the_cells_that_it_names(tab):
    tab.imported(moves=A_PLUS).page.get_by_role("button", name="Hint").click()
    expect(tab.page.locator("[data-hint=clue]").first).to_be_visible()
    point = tab.page.locator("#hint .point").first
    point.hover()
    named = tab.page.locator(".named")
    expect(named).to_have_attribute("value", point.locator(".unseen").text_content())
    expect(named).to_have_attribute("data-letter", point.locator("b").inner_text())


def test_a_hint_comes_a_step_at_a_time_by_touch_and_nothing_moves_meanwhile(visit):
    phone = visit(**SHORT_PHONE).imported(moves=A_PLUS)
    page, shown = phone.page, phone.page.locator("#hint .shown")
    phone.button("Hint").dblclick()
    expect(shown).to_contain_text("Look at the lit numbers")
    expect(page.locator("[data-hint]:not([data-hint=clue])")).to_have_count(0)
    places = [each.bounding_box() for each in (phone.button("Next step"), phone.cell(1, 1))]
    page.context.set_offline(True)
    phone.expected_failures = ["ERR_INTERNET_DISCONNECTED"]
    phone.button("Next step").tap()
    expect(page.locator("#said")).to_contain_text("so 7 6 and 8 6 are mines")
    expect(page.locator("#hint li:visible")).to_have_count(1)
    expect(phone.cell(8, 6)).to_have_attribute("data-hint", "mine")
    shown.locator(".point").last.tap()
    page.wait_for_timeout(100)
    expect(page.locator(".named")).to_have_id("c-8-6")
    assert places == [each.bounding_box() for each in (phone.button("Next step"), phone.cell(1, 1))]
    phone.button("Show the cell").tap()
    expect(page.locator("[data-hint=safe]")).to_have_count(1)
    phone.button("Back").tap()
    expect(page.locator("[data-hint=safe]")).to_have_count(0)


def test_why_explains_a_lost_heart_until_play_goes_on(visit):
    phone = visit(**SHORT_PHONE).imported(moves=A_PLUS)
    other = phone.beside().is_live()
    phone.button("Hint").tap()
    expect(phone.page.locator("#hint")).to_be_visible()
    phone.cell(3, 3).tap()
    expect(other.button("Why?")).to_be_visible()
    phone.expected_failures = other.expected_failures = ["ERR_FAILED", "htmx:"]
    phone.page.route("**/why/", lambda route: route.abort(), times=1)
    phone.button("Why?").tap()
    expect(phone.page.locator("#notice")).to_contain_text("did not reach the server")
    phone.button("Why?").tap()
    expect(phone.page.locator("#notice")).to_be_empty()
    expect(phone.page.locator("#hint")).to_contain_text("was certain to be a mine")
    played = phone.page.locator("#hint figure [data-letter=A]")
    expect(played).to_be_in_viewport()
    expect(played).to_have_attribute("data-state", "covered")
    phone.cell(3, 4).tap()
    expect(phone.page.locator("#hint")).to_be_hidden()
    expect(phone.page.locator("#board [data-hint]")).to_have_count(0)


def test_a_loss_lights_the_board_until_the_next_game(tab):
    tab.imported(moves=A_PLUS, rules="classic").cell(3, 3).click()
    for page in (tab.page, tab.beside().page):
        expect(page.locator("#c-3-3")).to_have_attribute("data-letter", "A")
    tab.button("New game").click()
    tab.goes_on_in_place()
    expect(tab.page.locator("#board [data-hint], #board [data-letter]")).to_have_count(0)


def test_the_replay_explains_each_turning_point_on_the_board_before_it(tab):
    tab.imported(moves=f"{A_PLUS}; 2 8 r; 3 4 r; 3 3 r", rules="classic").choose("Review")
    card, links = tab.page.locator("#turning-point"), tab.page.locator("[data-seek]")
    expect(card).to_contain_text("certain to be a mine")
    tab.page.context.set_offline(True)
    tab.expected_failures = ["ERR_INTERNET_DISCONNECTED"]
    links.first.click()
    expect(card).to_contain_text("could not be fetched")
    tab.page.context.set_offline(False)
    links.first.click()
    expect(card).to_contain_text("needless guess")
    tab.shows(2, 8, "covered")
    expect(tab.cell(2, 8)).to_have_attribute("data-letter", "A")
    tab.page.get_by_label("Move", exact=True).fill("3")
    expect(card).to_be_hidden()
    expect(tab.page.locator("[data-hint]")).to_have_count(0)


def test_a_hint_says_beforehand_that_it_ends_ranking(tab):
    hint = tab.new("expert", "9 9 r").page.get_by_role("button", name="Hint")
    expect(tab.page.locator("#standing")).to_contain_text("Eligible")
    hint.hover()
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
    expect(tab.page.locator(".loss")).to_contain_text("was certain to be a mine")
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

    expect(caption).to_contain_text("Reveal 3 4")
    tab.choose("Try again from here")
    expect(tab.page.locator("#standing")).to_contain_text("practice")
    assert tab.moves_made() == [A_PLUS]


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
    tab.page.get_by_role("button", name="Play", exact=True).dblclick()
    tab.page.clock.run_for(gap - 50)
    assert tab.page.locator("#caption").inner_text().startswith("Move 1 of 2")
    tab.page.clock.run_for(100)
    assert tab.page.locator("#caption").inner_text().startswith("Move 2 of 2")


def test_a_hint_and_its_tick_stay_until_its_cell_is_revealed(tab):
    tab.imported(moves=A_PLUS).button("Hint").click()
    tab.button("Show the cell").click()
    target = tab.page.locator("[data-hint=safe]")
    for change in (tab.page.locator("[data-hint=mine]").first, *[tab.button("Risks")] * 2):
        expect(target).to_be_visible()
        version = tab.page.locator("#game").get_attribute("data-version")
        change.click(button="right" if change.get_attribute("data-state") else "left")
        expect(tab.page.locator("#game")).not_to_have_attribute("data-version", version)
        if tab.button("Risks").get_attribute("aria-pressed") == "true":
            expect(target).to_have_attribute("data-risk", "0")
        expect(tab.page.locator("#hint")).to_be_visible()
        expect(target).to_have_css("background-image", re.compile("<title>Safe"))
    target.click()
    expect(tab.page.locator("#hint")).to_be_hidden()
    expect(tab.page.locator("[data-hint]")).to_have_count(0)


def test_the_heat_map_has_numbers_beside_the_clues_and_one_figure_for_the_interior(tab):
    def looks(x, y):
        return tab.cell(x, y).evaluate(
            "c => [getComputedStyle(c, '::after').content, getComputedStyle(c).backgroundColor]"
        )

    tab.imported(moves=A_PLUS).button("Risks").click()
    interior = tab.cell(1, 8)
    expect(interior).to_have_attribute("data-heat", re.compile("interior"))
    percent = interior.get_attribute("data-risk")
    expect(tab.page.locator("#risks")).to_contain_text(f"Away from the numbers: {percent}% each")
    texts, colours = zip(looks(3, 3), looks(3, 4), looks(1, 8), strict=True)
    assert (texts, len(set(colours))) == (('"100"', '"0"', "none"), 3)


def test_flag_all_says_when_only_the_marks_are_missing(tab):
    other = tab.imported(moves=";".join(WINNING_MOVES[:-1]), rules="flag-all").beside().is_live()
    expect(tab.page.locator("#game")).not_to_contain_text("Mark the mines")
    tab.cell(*WINNING_CELLS[-1]).click()
    expect(tab.page.get_by_role("status")).to_contain_text("Mark the mines to win")
    for each in (tab, other):
        expect(each.page.locator("#standing").get_by_text("Mark the mines to win")).to_be_visible()


def test_practice_at_a_blunder_in_mid_game_begins_before_the_mine_and_back_is_in_step(tab):
    tab.imported(moves=f"{A_PLUS}; 3 3 r; 3 4 r").win().choose("Review")
    tab.page.get_by_label("Move", exact=True).fill("2")
    expect(tab.page.locator("#caption")).to_contain_text("Blunder")
    tab.choose("Try again from here")
    tab.shows(3, 3, "covered")
    assert tab.stored_moves == [A_PLUS]
    tab.page.go_back()
    expect(tab.page.get_by_label("Move", exact=True)).to_have_value("2")
    expect(tab.page.locator("#caption")).to_contain_text("Move 2 of")
    tab.shows(3, 4, "covered")


def test_a_turning_point_of_an_expert_replay_comes_into_view_on_a_phone(visit):
    phone = visit(**SHORT_PHONE).new("expert", "1 1 r", rules="classic")
    mine = max(map(phone.layout.grid.point, phone.layout.mines))
    phone.type_move(f"{mine} r")
    phone.has_status("lost")
    phone.page.goto(phone.url + "replay/?move=1")
    expect(phone.cell(*mine)).not_to_be_in_viewport()
    phone.page.locator("[data-seek]").first.tap()
    expect(phone.cell(*mine)).to_be_in_viewport(ratio=1)
