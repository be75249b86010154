"""Binding keys on the page of preferences, and playing with them."""

import pytest
from playwright.sync_api import expect

from minesweeper_site.accounts.keymap import ACTIONS
from tests.browser.rooms import mines
from tests.browser.tabs import A_PLUS
from tests.browser.test_pointing import start_co_op


def keys_for(tab, action):
    return tab.page.get_by_role("group", name=str(ACTIONS[action].label), exact=True)


def rebind(tab, action, key, place=0):
    keys_for(tab, action).locator(".bound, .unbound").nth(place).click()
    tab.page.keyboard.press(key)


def has_keys(tab, action, *names):
    expect(keys_for(tab, action).locator(".bound")).to_have_text(list(names))


def press_as_reported(tab, **event):
    """For layouts that Playwright's keyboard does not have."""
    tab.page.locator(":focus").dispatch_event("keydown", event)


def test_keys_are_changed_from_a_game_and_work_on_coming_back(tab):
    press = tab.imported(moves=A_PLUS).page.keyboard.press
    press("?")
    tab.follow(tab.page.get_by_role("link", name="Change the keys").click)
    rebind(tab, "mark", "x")
    rebind(tab, "left", "Shift+J", place=1)
    tab.button("Remove F").dblclick()
    has_keys(tab, "mark", "X")
    has_keys(tab, "left", "←", "Shift + J")
    tab.choose("Save preferences")
    tab.cell(4, 3).focus()
    for key in ("Shift+J", "j", "m", "f", "X"):
        press(key)
    assert tab.moves_made() == [A_PLUS, "3 3 s"]


def test_a_conflict_changes_nothing_unless_the_player_insists(tab):
    tab.open("/preferences/#keys")
    rebind(tab, "left", "a")
    expect(tab.page.get_by_role("alert")).to_contain_text("A already does this: Say what is around")
    has_keys(tab, "left", "←")
    has_keys(tab, "around", "A")
    tab.button("Use it here instead").click()
    expect(tab.page.get_by_role("alert")).to_contain_text("no key: Say what is around")
    has_keys(tab, "left", "A")
    has_keys(tab, "around")
    tab.button("Reset the keys").click()
    has_keys(tab, "left", "←")
    has_keys(tab, "reveal", "Enter", "Space")


def test_keys_are_bound_by_keyboard_alone_and_those_that_cannot_work_are_refused(tab):
    press = tab.prefer(key_reveal="Enter").open("/preferences/#keys").page.keyboard.press
    keys_for(tab, "pause").locator(".bound").press("Enter")
    for key, reason in [("Control+k", "left to the browser"), ("F10", "F10 cannot be used")]:
        press(key)
        expect(tab.page.get_by_role("alert")).to_contain_text(reason)
    press("Escape")
    has_keys(tab, "pause", "P")
    for key in ("Space", "Space"):
        press(key)
    has_keys(tab, "pause", "Space")
    press("Enter")
    press("Tab")
    expect(tab.page.get_by_role("alert")).to_contain_text("Tab cannot be used")
    expect(tab.button("Remove Space")).to_be_focused()


def test_keys_are_typed_without_javascript(visit):
    plain = visit(java_script_enabled=False).open("/preferences/")
    plain.page.click("#keys summary")
    field = plain.page.get_by_label("Mark", exact=True)
    field.fill("x")
    plain.follow(lambda: field.press("Enter"))
    expect(field).to_have_value("X")
    plain.page.click("#keys summary")
    plain.choose("Reset the keys")
    expect(field).to_have_value("M F")


@pytest.mark.parametrize(
    ("event", "name"),
    [
        ({"key": "ч", "code": "KeyX"}, "X"),
        ({"key": "ж", "code": "Semicolon"}, ";"),
        ({"key": "q", "code": "KeyA"}, "Q"),
        ({"key": "Q", "code": "KeyA"}, "Q"),
        ({"key": "é", "code": "Digit2"}, "É"),
        ({"key": "2", "code": "Digit2", "shiftKey": True}, "2"),
        ({"key": "@", "ctrlKey": True, "altKey": True, "modifierAltGraph": True}, "@"),
    ],
    ids=["Russian", "Russian sign", "AZERTY", "Caps Lock", "accent", "AZERTY digit", "AltGr"],
)
def test_other_layouts(tab, event, name):
    keys_for(tab.open("/preferences/#keys"), "mark").locator(".bound").first.click()
    press_as_reported(tab, **event)
    has_keys(tab, "mark", name, "F")
    tab.choose("Save preferences")
    tab.imported(moves=A_PLUS).cell(3, 3).focus()
    press_as_reported(tab, **event)
    tab.shows(3, 3, "marked")


def test_neither_an_unbound_key_nor_a_browsers_shortcut_plays(tab):
    tab.prefer(key_reveal="D").imported(moves=A_PLUS).cell(3, 4).focus()
    for key in ("Enter", "Space", "Control+d", "Alt+d", "Meta+d"):
        tab.page.keyboard.press(key)
    tab.cell(3, 5).press("d")
    assert tab.moves_made() == [A_PLUS, "3 5 r"]


def test_space_can_begin_the_next_game_and_still_types_and_presses_buttons(tab):
    tab.prefer(key_reveal="Enter", key_next_game="Space").imported()
    tab.page.keyboard.type("t8 1 r\n")
    tab.shows(8, 1, "0")
    tab.button("Hint").press("Space")
    expect(tab.page.locator("#hint")).to_be_visible()
    assert tab.stored_moves == [A_PLUS]
    tab.cell(3, 3).click(button="right")
    tab.page.keyboard.press("Space")
    tab.goes_on_in_place().has_status("ready")
    assert tab.stored_moves == []


def test_the_actions_that_have_no_key_by_default(tab):
    tab.prefer(key_chord="C", key_mode="X", key_zoom_in="+", key_zoom_out="-", key_risks="K")
    press = tab.imported(moves=f"{A_PLUS}; 3 3 m").page.keyboard.press
    width = tab.cell(1, 1).bounding_box()["width"]
    press("-")
    assert tab.cell(1, 1).bounding_box()["width"] < width
    press("+")
    assert tab.cell(1, 1).bounding_box()["width"] == width
    press("x")
    expect(tab.page.get_by_label("Mark", exact=True)).to_be_checked()
    press("k")
    expect(tab.button("Risks")).to_have_attribute("aria-pressed", "true")
    for point in [(1, 6), (4, 4)]:
        tab.cell(*point).press("c")
    assert tab.moves_made() == [A_PLUS, "3 3 m", "4 4 c"]


def test_a_lesson_has_the_players_keys(tab):
    tab.prefer(key_right="L").open("/learn/numbers/").cell(1, 1).press("l")
    expect(tab.cell(2, 1)).to_be_focused()


def test_each_player_in_a_room_has_their_own_keys(tab, visit):
    other = visit()
    start_co_op(tab.prefer(key_point="X"), other)
    expect(tab.button("Point")).to_have_attribute("aria-keyshortcuts", "X")
    expect(other.button("Point")).to_have_attribute("aria-keyshortcuts", "O")
    expect(tab.page.locator("#keys")).to_contain_text("Point at this cell")
    expect(tab.page.locator("#keys")).not_to_contain_text("Pause")
    cell = mines(tab)[0]
    tab.cell(*cell).hover()
    tab.page.keyboard.press("x")
    expect(other.cell(*cell).locator(".pointed")).to_be_visible()


def test_a_shortcut_on_space_follows_the_pointer_after_a_click_on_a_button(tab):
    tab.prefer(key_reveal="Enter", key_next_game="Space").new("medium", "8 8 r")
    tab.button("Larger cells").click()
    tab.cell(8, 8).hover()
    tab.page.keyboard.press("Space")
    tab.goes_on_in_place().has_status("ready")


def test_the_spoken_help_leaves_out_an_action_with_no_key(tab):
    spoken = tab.prefer(key_left="A", key_around=" ").new().page.locator("#board-help")
    expect(spoken).to_contain_text("A moves left")
    expect(spoken).not_to_contain_text("around")
