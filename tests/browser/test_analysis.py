"""The analysis board, where nothing that a player enters is ever lost."""

import re
import time
from dataclasses import replace
from itertools import product
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from games.training.views.analysis_form import MAX_POSITION_BYTES
from tests.browser.analyst import ROUTE, Analyst, Drawing
from tests.browser.inspection import fit_faults
from tests.browser.tabs import SHORT_PHONE

OFFLINE = ["ERR_INTERNET_DISCONNECTED", "htmx:"]

BLANK = Drawing(8, 8, 10, {})
SMALL = Drawing(6, 5, 4, {(1, 1): "1", (6, 5): "2"})
WIDE = Drawing(9, 4, 7, {(2, 1): "2", (9, 4): "m"})
TALL = Drawing(5, 7, 6, {(1, 2): "3", (5, 7): "m"})
TYPO = SMALL.text.replace("2", "z")


@pytest.fixture
def analyst(tab):
    return Analyst(tab, SMALL.address)


@pytest.fixture
def phone(visit):
    return visit(**SHORT_PHONE)


class Model:
    """Does each action on the page, and keeps the steps that Undo should go back through."""

    def __init__(self, analyst):
        self.analyst, self.steps, self.turn = analyst, [(SMALL, None)], 0

    @property
    def now(self):
        return self.steps[-1][0]

    def do(self, action):
        self.turn += 1  # so that an action's second use differs from its first
        getattr(self, action)()
        self.analyst.sees(*self.steps[-1])

    def draw(self):
        self.analyst.tab.cell(self.turn + 1, 3).click()
        self.steps.append((self.now.having("1", (self.turn + 1, 3)), None))

    def paste(self):
        pasted = replace(WIDE, mines=5 + self.turn)
        self.analyst.paste(pasted.spreadsheet)
        self.steps.append((pasted, pasted.spreadsheet))

    def open(self):
        opened = replace(TALL, mines=5 + self.turn)
        self.analyst.open_file(opened.mine_file.encode())
        self.steps.append((opened, None))

    def resize(self):
        size = {"width": 4, "height": 3} if self.turn == 2 else {"width": 30, "height": 16}
        size["mines"] = 3 if self.turn == 2 else 99
        self.analyst.type_size(**size)
        self.analyst.press("Set")
        self.steps.append((replace(self.now, **size), None))

    def analyse(self):
        self.analyst.press("Analyse")
        self.analyst.is_analysed()

    def undo(self):
        self.analyst.undo()
        self.steps = self.steps[:-1] or self.steps

    def reload(self):
        self.analyst.page.reload()


ACTIONS = ["draw", "paste", "open", "resize", "analyse", "undo", "reload"]


@pytest.mark.parametrize(("first", "second"), list(product(ACTIONS, repeat=2)))
def test_no_pair_of_actions_loses_anything(analyst, first, second):
    model = Model(analyst)
    for action in ("draw", first, second):
        model.do(action)
    analyst.has_address(model.now)
    analyst.is_analysed()
    while len(model.steps) > 1:
        model.do("undo")


def test_a_slow_reload_just_after_a_stroke_keeps_the_stroke(visit):
    analyst = Analyst(visit(service_workers="block"), SMALL.address)  # or the route is not used
    page, held = analyst.page, []
    analyst.is_analysed()

    def delay(route):
        held.append(route.request.url)
        time.sleep(1)  # the old page meanwhile puts the stroke into its address
        route.continue_()

    page.route(re.compile(r"/analyse/\?"), delay)
    with page.expect_event("load"):
        page.evaluate("document.getElementById('c-2-3').click(); location.reload()")
    expect(page.locator("#exercise[data-ready]")).to_be_attached()
    assert len(held) == 1
    analyst.sees(SMALL.having("1", (2, 3)))


def test_a_reload_that_begins_just_before_the_address_changes_keeps_the_stroke(tab):
    """The browser has chosen what to load, and the page hears of it only after the change."""
    page, drawn = tab.page, SMALL.having("1", (2, 3))
    page.add_init_script("addEventListener('beforeunload', () => self.justBefore?.())")
    analyst = Analyst(tab, SMALL.address)
    before = page.url
    tab.cell(2, 3).click()
    analyst.has_address(drawn)
    page.evaluate(
        """([before, after]) => {
            history.replaceState(null, "", before);
            self.justBefore = () => history.replaceState(null, "", after);
        }""",
        [before, page.url],
    )
    page.reload()
    expect(page.locator("#exercise[data-ready]")).to_be_attached()
    analyst.sees(drawn)


def test_an_expert_size_keeps_the_drawing(analyst):
    analyst.type_size(width=30, height=16, mines=99)
    analyst.press("Set")
    analyst.sees(replace(SMALL, width=30, height=16, mines=99))
    expect(analyst.tab.cell(30, 16)).to_have_accessible_name(
        re.compile(r"Covered, column 30, row 16, \d+% risk")
    )
    expect(analyst.page.locator("#notice, .errorlist")).to_have_text([""] * 4)


def test_a_board_that_the_script_resized_is_like_one_from_the_server(analyst):
    def looks():
        analyst.is_analysed()
        field = analyst.page.locator("#field")
        return field.bounding_box(), field.aria_snapshot(), field.text_content().split()

    for size in ({"width": 30, "height": 16, "mines": 99}, {"width": 3, "height": 2, "mines": 1}):
        analyst.type_size(**size)
        analyst.page.keyboard.press("Enter")
        analyst.has_address(replace(SMALL, **size))
        box, spoken, text = looks()
        analyst.page.reload()
        served = looks()
        assert (box, spoken, "".join(text)) == (*served[:2], "".join(served[2]))


def test_a_size_that_is_typed_is_taken_by_analyse_or_a_click_and_kept_by_a_reload(analyst):
    analyst.type_size(width=12)
    analyst.page.reload()
    analyst.has_fields(12, 5, 4)
    analyst.press("Analyse")
    analyst.sees(replace(SMALL, width=12))
    analyst.type_size(height=9)
    analyst.tab.cell(3, 3).click()
    analyst.sees(replace(SMALL, width=12, height=9).having("1", (3, 3)))


def test_a_whole_position_takes_the_place_of_a_size_that_was_typed_before_it(analyst):
    analyst.type_size(width=12)
    for give, text in (
        (lambda: analyst.paste(WIDE.text, into="#text"), WIDE.text),
        (lambda: analyst.paste(WIDE.spreadsheet), WIDE.spreadsheet),
        (lambda: analyst.open_file(WIDE.mine_file.encode()), WIDE.text),
    ):
        give()
        analyst.sees(WIDE, text)
        analyst.press("Undo")
        analyst.has_fields(12, 5, 4)


def test_a_wrong_size_stays_in_its_fields(analyst):
    fault = analyst.page.locator("#size-fault")
    analyst.type_size(width=2, height=2)
    analyst.press("Set")
    expect(fault).to_have_text("A board of 2 × 2 holds from 1 to 3 mines.")
    analyst.has_fields(2, 2, 4)
    analyst.type_size(width=101)
    analyst.press("Set")
    expect(fault).to_contain_text("from 2 to 100")
    analyst.has_board(SMALL)


def test_shrinking_and_clearing_are_undone_and_redone_after_a_reload(analyst):
    narrow = replace(SMALL, width=3)
    for width in (3, 6):
        analyst.type_size(width=width)
        analyst.page.keyboard.press("Enter")
    analyst.sees(SMALL)
    analyst.press("Cover all cells")
    analyst.page.reload()
    for drawing in (SMALL, narrow, SMALL):
        analyst.page.keyboard.press("Meta+z")
        analyst.sees(drawing)
    expect(analyst.tab.button("Undo")).to_be_disabled()
    analyst.page.reload()
    for keys, drawing in (("Control+Shift+Z", narrow), ("Control+y", SMALL)):
        analyst.page.keyboard.press(keys)
        analyst.sees(drawing)
    analyst.press("Redo")
    analyst.sees(replace(SMALL, cells={}))


def test_a_typo_keeps_the_drawing_and_the_text_until_it_is_mended_or_discarded(analyst):
    analyst.tab.expected_failures = ["400"]
    typo, fault = WIDE.text.replace("m", "z"), analyst.page.locator("#text-fault")
    analyst.box.fill(typo)
    analyst.press("Analyse")
    expect(fault).to_contain_text("Line 5")
    analyst.tab.cell(3, 3).click()
    analyst.page.reload()
    drawn = SMALL.having("1", (3, 3))
    analyst.sees(drawn, typo)
    analyst.box.fill(WIDE.text)
    analyst.sees(WIDE)
    expect(fault).to_be_empty()
    analyst.press("Undo")
    analyst.sees(drawn, typo)
    analyst.box.fill("")
    analyst.press("Analyse")
    analyst.sees(drawn)


@pytest.mark.parametrize("content", [b"Dear Ann,", b"", bytes(range(256)) * 2000], ids=len)
def test_a_wrong_file_changes_nothing(analyst, content):
    analyst.tab.expected_failures = ["400"]
    analyst.tab.cell(3, 3).click()
    analyst.open_file(content, "<b>letter.txt")
    expect(analyst.page.locator("#file-fault")).to_contain_text("<b>letter.txt was not opened.")
    analyst.sees(SMALL.having("1", (3, 3)))
    analyst.undo()
    analyst.sees(SMALL)


def test_a_file_is_read_in_any_encoding_that_the_site_knows(analyst):
    western = WIDE.text.replace("x", "×").replace("#", "#\xa0") + "To be continued…"
    saved = [WIDE.text.encode(encoding) for encoding in ("utf-32", "utf-16", "utf-16-le")]
    for content in (*saved, western.encode("cp1252")):
        analyst.open_file(content)
        analyst.sees(WIDE)
        analyst.undo()
        analyst.sees(SMALL)


def test_a_file_is_refused_with_its_true_cause(analyst):
    analyst.tab.expected_failures = ["400"]
    picture = analyst.page.locator("h1").screenshot()
    for content, cause in (
        (picture, "The file is not text"),
        (picture.ljust(MAX_POSITION_BYTES + 1), "over 127 kB, which is too large for a position"),
        (picture.ljust(MAX_POSITION_BYTES), "The file is not text"),
    ):
        analyst.open_file(content, "screenshot" * 20 + ".png")
        expect(analyst.page.locator("#file-fault")).to_contain_text(cause)


@pytest.mark.parametrize("way", ["file", "paste"])
def test_only_a_position_that_is_read_ends_redo(analyst, way):
    analyst.tab.expected_failures = ["400"]
    give = analyst.paste if way == "paste" else lambda text: analyst.open_file(text.encode())
    for x in (3, 4):
        analyst.tab.cell(x, 3).click()
    analyst.undo()
    give("hello")
    expect(analyst.page.locator(".errorlist:not(:empty)")).to_contain_text("is not a size")
    analyst.page.keyboard.press("Control+y")
    analyst.sees(SMALL.having("1", (3, 3), (4, 3)))
    analyst.undo()
    give(WIDE.spreadsheet)
    analyst.has_board(WIDE)
    expect(analyst.tab.button("Redo")).to_be_disabled()


def test_a_wrong_file_does_not_take_the_place_of_a_paste_that_is_being_read(analyst):
    analyst.tab.expected_failures, held = ["400"], analyst.hold_replies()
    with analyst.page.expect_request(ROUTE):
        analyst.paste(WIDE.spreadsheet)
    analyst.open_file(b"hello")
    expect(analyst.page.locator("#position-file")).to_have_value("")
    analyst.let_go(held)
    expect(analyst.page.locator("#file-fault")).to_contain_text("is not a size")
    analyst.sees(WIDE, WIDE.spreadsheet)


@pytest.mark.parametrize("into", ["h1", "#text"])
def test_a_refused_paste_leaves_the_size_that_was_typed(analyst, into):
    analyst.tab.expected_failures = ["400"]
    analyst.type_size(width=30)
    analyst.paste(TYPO, into)
    expect(analyst.page.locator("#text-fault")).to_contain_text("Line 6")
    analyst.has_fields(30, 5, 4)


def test_a_size_from_before_a_paste_is_not_set_on_it_by_a_click_that_overtakes_it(analyst):
    analyst.type_size(width=30)
    held = analyst.hold_replies()
    with analyst.page.expect_request(ROUTE):
        analyst.paste(WIDE.spreadsheet)
    analyst.tab.cell(3, 3).click()
    analyst.let_go(held)
    analyst.sees(WIDE.having("1", (3, 3)))


@pytest.mark.parametrize(("key", "sign"), [("m", "m"), ("F", "m"), ("Control+v", "2")])
def test_cells_that_were_cut_off_come_back_after_the_text_is_edited(tab, key, sign):
    whole = SMALL.having("m", (6, 1), (1, 5))
    analyst, edited = Analyst(tab, whole.address), whole.having(sign, (1, 1))
    analyst.copy(sign)
    analyst.type_size(width=4, height=3)
    analyst.press("Set")
    for each in ("Control+Home", "ArrowDown", "Shift+ArrowRight", key):
        analyst.box.press(each)
    tab.shows(1, 1, {"m": "marked"}.get(sign, sign))
    analyst.type_size(width=6, height=5)
    analyst.press("Set")
    analyst.sees(edited)


def test_cells_that_were_cut_off_do_not_come_back_on_a_pasted_position(analyst):
    other = Drawing(4, 3, 4, {(2, 2): "3"})
    analyst.type_size(width=4, height=3)
    analyst.press("Set")
    analyst.paste(other.text, into="#text")
    analyst.type_size(width=6, height=5)
    analyst.press("Set")
    analyst.sees(replace(other, width=6, height=5))


def test_a_paste_in_the_box_replaces_its_position_and_the_boxs_own_undo_works(analyst):
    analyst.paste(WIDE.text, into="#text")
    analyst.sees(WIDE)
    for key in ("Control+Home", "End", "Backspace", "9"):
        analyst.page.keyboard.press(key)
    analyst.sees(replace(WIDE, mines=9))
    for _ in range(3):  # how many keys make one step is up to the browser
        analyst.undo()
    analyst.sees(SMALL)


def test_a_size_field_has_its_own_paste_and_undo(analyst):
    analyst.page.locator("#id_width").select_text()
    analyst.copy("12")
    analyst.page.keyboard.press("Control+v")
    analyst.has_fields(12, 5, 4)
    analyst.undo()
    analyst.sees(SMALL)
    analyst.paste(WIDE.text, into="#id_width")
    analyst.sees(WIDE)


def test_a_size_and_a_click_that_overtake_a_paste_are_made_on_what_was_pasted(analyst):
    held = analyst.hold_replies()
    with analyst.page.expect_request(ROUTE):
        analyst.paste(WIDE.spreadsheet, into="#text")
    analyst.press("Set")
    analyst.tab.cell(3, 3).click()
    analyst.type_size(height=6)
    analyst.press("Set")
    analyst.let_go(held)
    analyst.sees(replace(WIDE, height=6).having("1", (3, 3)))
    for step in ((WIDE.having("1", (3, 3)),), (WIDE, WIDE.spreadsheet), (SMALL,)):
        analyst.undo()
        analyst.sees(*step)


def test_a_late_analysis_is_not_shown_on_a_later_position(analyst):
    held = analyst.hold_replies()
    with analyst.page.expect_request(ROUTE):
        analyst.tab.cell(6, 4).click()
    analyst.paste("2x2x1\n1#\n11")
    with analyst.page.expect_request(ROUTE):
        held[0].fallback()
    expect(analyst.coach).to_be_hidden()
    expect(analyst.page.locator("[data-risk], [data-hint]")).to_have_count(0)
    analyst.let_go(held[1:])
    expect(analyst.coach).to_contain_text("nothing to reveal")


@pytest.mark.parametrize("status", [429, 503])
def test_a_refused_analysis_keeps_the_drawing_and_can_be_asked_for_again(analyst, status):
    analyst.tab.expected_failures = [str(status)]
    refusal = {"status": status, "content_type": "text/plain", "body": "Not now."}
    analyst.page.route(ROUTE, lambda route: route.fulfill(**refusal), times=1)
    analyst.tab.cell(3, 3).click()
    expect(analyst.page.locator("#notice")).to_have_text("Not now.")
    analyst.press("Analyse")
    analyst.is_analysed()
    analyst.sees(SMALL.having("1", (3, 3)))
    expect(analyst.page.locator("#notice")).to_be_empty()


def test_the_daily_is_drawn_but_not_analysed(tab):
    tab.sign_up("Dana").begin("/daily/").expected_failures = ["403"]
    text = tab.page.request.get(tab.url + "map.txt").text()
    analyst = Analyst(tab)
    analyst.open_file(text.replace(".", "0").encode())
    expect(tab.page.locator("#notice")).to_contain_text("no hints")
    expect(analyst.box).to_have_value(text)
    analyst.undo()
    analyst.sees(BLANK)


def test_offline_everything_is_kept_for_when_the_connection_is_back(analyst):
    analyst.tab.expected_failures = OFFLINE
    analyst.page.context.set_offline(True)
    analyst.type_size(width=12)
    analyst.press("Set")
    expect(analyst.page.locator("#notice")).to_contain_text("did not reach the server")
    analyst.paste(WIDE.spreadsheet)
    expect(analyst.page.locator("#text-fault")).to_contain_text("did not reach the server")
    analyst.sees(replace(SMALL, width=12), WIDE.spreadsheet)
    analyst.page.context.set_offline(False)
    analyst.sees(WIDE, WIDE.spreadsheet)
    analyst.is_analysed()
    expect(analyst.page.locator("#notice, .errorlist")).to_have_text([""] * 4)
    analyst.undo()
    analyst.sees(replace(SMALL, width=12))


def paste_offline(analyst, text):
    analyst.tab.expected_failures = [*OFFLINE, "400"]
    analyst.page.context.set_offline(True)
    analyst.paste(text)
    expect(analyst.page.locator("#text-fault")).to_contain_text("did not reach the server")


def test_what_was_drawn_after_an_offline_paste_is_one_undo_away(analyst):
    analyst.type_size(width=12)
    paste_offline(analyst, WIDE.spreadsheet)
    analyst.tab.cell(3, 3).click()
    analyst.page.context.set_offline(False)
    analyst.sees(WIDE, WIDE.spreadsheet)
    analyst.undo()
    analyst.sees(replace(SMALL, width=12).having("1", (3, 3)), WIDE.spreadsheet)


def test_an_offline_paste_is_read_when_redo_comes_back_to_it(analyst):
    paste_offline(analyst, WIDE.spreadsheet)
    analyst.undo()
    analyst.page.context.set_offline(False)
    analyst.page.wait_for_function("() => navigator.onLine")
    analyst.press("Redo")
    analyst.sees(WIDE, WIDE.spreadsheet)


def test_an_offline_typo_gets_its_reason_when_the_connection_is_back(analyst):
    paste_offline(analyst, TYPO)
    analyst.page.context.set_offline(False)
    expect(analyst.page.locator("#text-fault")).to_contain_text("Line 6")
    analyst.sees(SMALL, TYPO)


def test_a_paste_that_did_not_reach_the_server_is_read_after_a_reload(analyst):
    analyst.tab.expected_failures = OFFLINE
    analyst.page.route(ROUTE, lambda route: route.abort("internetdisconnected"), times=1)
    analyst.paste(WIDE.spreadsheet)
    expect(analyst.page.locator("#text-fault")).to_contain_text("did not reach the server")
    analyst.page.reload()
    analyst.sees(WIDE, WIDE.spreadsheet)


def test_offline_a_plain_file_opens_and_another_waits_for_the_connection(analyst):
    analyst.tab.expected_failures, fault = OFFLINE, analyst.page.locator("#file-fault")
    analyst.page.context.set_offline(True)
    analyst.open_file(WIDE.text.encode("utf-8-sig"))
    analyst.sees(WIDE)
    analyst.open_file(TALL.mine_file.encode())
    expect(fault).to_contain_text("did not reach the server")
    analyst.page.context.set_offline(False)
    analyst.sees(TALL)
    expect(fault).to_be_empty()
    analyst.undo()
    analyst.sees(WIDE)


@pytest.mark.parametrize(("width", "height"), [(50, 40), (100, 100)])
def test_a_large_drawing_survives_a_reload_and_its_address_can_be_passed_on(
    analyst, visit, width, height
):
    analyst.type_size(width=width, height=height, mines=400)
    analyst.press("Set")
    analyst.tab.cell(3, 3).click()
    large = replace(SMALL, width=width, height=height, mines=400).having("1", (3, 3))
    analyst.page.reload()
    analyst.sees(large)
    analyst.has_address(large)
    friend = Analyst(visit(), analyst.page.url)
    friend.sees(large)
    friend.is_analysed()


def test_the_drawing_outlasts_other_pages_other_links_and_other_tabs(analyst):
    page, drawn = analyst.page, SMALL.having("1", (3, 3))
    analyst.tab.cell(3, 3).click()
    page.goto("/learn/")
    page.go_back()
    analyst.sees(drawn)
    analyst.has_address(drawn)
    other = Analyst(analyst.tab.beside())
    other.sees(SMALL)
    other.paste(TALL.text)
    other.sees(TALL)
    for each in (analyst, other):  # so that the sign-up overtakes no request
        each.is_analysed()
    other.tab.sign_up("Olga")
    analyst.press("Cover all cells")
    analyst.is_analysed()
    analyst.undo()
    analyst.has_address(drawn)
    page.goto(WIDE.address)
    analyst.sees(WIDE)
    page.go_back()
    analyst.sees(drawn)
    page.go_forward()
    analyst.sees(WIDE)
    analyst.undo()
    analyst.sees(drawn)
    page.goto("/analyse/")
    analyst.sees(drawn)


def test_signing_in_leads_back_to_the_latest_drawing(analyst):
    analyst.tab.cell(3, 3).click()
    analyst.tab.follow(analyst.page.get_by_role("link", name="Sign in").click)
    analyst.tab.sign_up("Sven").open(parse_qs(urlsplit(analyst.page.url).query)["next"][0])
    analyst.sees(SMALL.having("1", (3, 3)))


def drag(tab, start, end, pointer="mouse"):
    """So fast that only its two ends are reported."""
    session = tab.page.context.new_cdp_session(tab.page)
    for kind, (x, y), buttons in (("Pressed", start, 1), ("Moved", end, 1), ("Released", end, 0)):
        event = {"type": f"mouse{kind}", "x": x, "y": y, "button": "left", "buttons": buttons}
        session.send("Input.dispatchMouseEvent", {**event, "pointerType": pointer, "clickCount": 1})


@pytest.mark.parametrize("pointer", ["mouse", "pen"])
def test_a_fast_drag_draws_every_cell_and_is_one_step(tab, pointer):
    square = Drawing(12, 12, 20, {})
    analyst, ahead = Analyst(tab, square.address), range(1, 13)
    across, down = [(n, 2) for n in ahead], [(5, n) for n in ahead]
    slant = [(n, 13 - n) for n in ahead]
    for line in (across, across[::-1], down, down[::-1], slant, slant[::-1]):
        drag(tab, tab.centre(*line[0]), tab.centre(*line[-1]), pointer)
        analyst.sees(square.having("1", *line))
        analyst.undo()
        analyst.sees(square)


def test_a_drag_beyond_the_pane_draws_only_what_is_in_sight(tab):
    long = Drawing(100, 4, 20, {})
    analyst = Analyst(tab, long.address)
    tab.page.locator("#play").evaluate("pane => pane.scrollTo(0, 0)")
    pane, (x, y) = tab.page.locator("#play").bounding_box(), tab.centre(1, 2)
    drag(tab, (x, y), (1270, y))
    first = tab.cell(1, 2).bounding_box()
    last = int((pane["x"] + pane["width"] - 1 - first["x"]) // first["width"]) + 1
    analyst.sees(long.having("1", *((n, 2) for n in range(1, last + 1))))


def test_a_position_is_drawn_by_mouse_and_keys_or_typed(tab):
    page = tab.open("/analyse/").page
    coach, tab.expected_failures = page.locator("#coach"), ["400"]
    drag(tab, tab.centre(1, 1), tab.centre(2, 1))
    expect(coach).to_contain_text("The 1-1 pattern")
    expect(tab.cell(1, 2)).to_have_accessible_name("Covered, column 1, row 2, 50% risk")
    for key in ("Control+Home", "3"):
        page.keyboard.press(key)
    expect(coach).to_contain_text("impossible")
    expect(page.locator("[data-hint=wrong]")).to_have_id("c-1-1")
    expect(page.locator("[data-risk]")).to_have_count(0)
    expect(page.locator("#text")).to_have_value(re.compile("^8x8x10\n31######\n"))
    page.reload()
    tab.shows(1, 1, "3")

    page.fill("#text", "3x4x3\n###\n###\n121\n...")
    page.get_by_label("Mines", exact=True).fill("5")
    tab.button("Analyse").click()
    page.reload()
    expect(page.locator("[data-hint=safe]")).to_have_id("c-2-2")
    expect(page.locator("#left")).to_have_text("5")


def test_the_keys_keep_their_place_when_undo_takes_their_cell_away(analyst):
    analyst.type_size(width=12)
    analyst.page.keyboard.press("Enter")
    analyst.tab.cell(12, 1).focus()
    for key in ("Control+z", "ArrowDown", "m", "ArrowRight", "Enter"):
        analyst.page.keyboard.press(key)
    analyst.sees(SMALL.having("m", (1, 2)).having("1", (2, 2)))


def test_a_position_is_drawn_by_touch_also_while_offline(phone):
    phone.open("/analyse/").expected_failures = OFFLINE
    phone.page.get_by_label("3", exact=True).tap()
    phone.page.context.set_offline(True)
    for _ in range(2):
        phone.cell(1, 1).tap()
    expect(phone.page.locator("#notice")).to_contain_text("did not reach the server")
    phone.shows(1, 1, "3")
    phone.page.context.set_offline(False)
    phone.cell(8, 8).tap()
    expect(phone.page.locator("[data-risk='100']")).to_have_count(6)
    expect(phone.page.locator("#coach h2")).to_be_in_viewport()


@pytest.mark.parametrize("language", ["en", "es", "zh-hans"])
def test_a_phone_shows_each_outcome_and_undoes_with_a_button_that_stays_put(visit, language):
    analyst = Analyst(visit(language=language, **SHORT_PHONE), SMALL.address)
    tab, page, undo = analyst.tab, analyst.page, analyst.page.locator("#undo")
    tab.expected_failures, place = ["400"], undo.bounding_box()
    for _ in range(2):
        tab.cell(3, 3).tap()
    analyst.type_size(width=30, height=16, mines=99)
    page.locator(".size button").tap()
    expect(tab.cell(1, 1)).to_be_in_viewport()
    assert (undo.bounding_box(), fit_faults(page)) == (place, [])
    for _ in range(2):
        undo.tap()
    expect(analyst.box).to_have_value(SMALL.text)
    analyst.paste(TYPO)
    expect(page.locator("#text-kept")).to_be_in_viewport()


def test_without_javascript_a_typo_and_a_size_are_kept_and_a_step_is_undone(visit):
    analyst = Analyst(visit(**SHORT_PHONE, java_script_enabled=False), SMALL.address)
    tab, expert = analyst.tab, replace(SMALL, width=30, height=16, mines=99)
    tab.expected_failures = ["400"]
    analyst.box.fill(TYPO)
    analyst.type_size(width=30, height=16, mines=99)
    tab.follow(lambda: analyst.page.keyboard.press("Enter"))
    analyst.sees(expert, TYPO)
    expect(analyst.page.locator("#text-fault")).to_be_in_viewport()
    analyst.box.fill("")
    tab.follow(tab.cell(3, 3).click)
    analyst.sees(expert.having("1", (3, 3)))
    tab.follow(tab.button("Undo").click)
    analyst.sees(expert)
