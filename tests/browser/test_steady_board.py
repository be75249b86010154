"""On a phone the board moves only when the player moves it, and only a tap on a cell plays one."""

from contextlib import contextmanager
from functools import cache
from random import Random

import pytest
from playwright.sync_api import expect

from games.engine.grid import Point
from games.engine.sizes import PRESETS
from games.formats.maps import write_layout
from games.solver.generation import lay_no_guess
from tests.boards import winning_moves
from tests.browser.fingers import Fingers
from tests.browser.tabs import SHORT_PHONE

HINTS = 40
OPENING = "1 1 r"

# Notes where two opposite corners of the board are in every frame, so that a flicker counts too.
WATCH = """self.places = new Set();
self.look = () => {
    const corners = ["c-1-1", "c-30-16"].map(id => document.getElementById(id));
    if (!corners[1] || !document.querySelector("[data-ready]")) return;
    places.add(JSON.stringify(corners.map(cell => cell.getBoundingClientRect())));
};
(function watch() { look(); requestAnimationFrame(watch) })();"""

AS_ON_ANDROID = """const focus = HTMLElement.prototype.focus;
HTMLElement.prototype.focus = function () { focus.call(this) };"""

# The cells that a finger cannot reach in every corner.
UNSEEN = """ids => ids.filter(id => {
    const {left, top, right, bottom} = document.getElementById(id).getBoundingClientRect();
    const corners = [left + 0.5, right - 1].flatMap(x => [[x, top + 0.5], [x, bottom - 1]]);
    return corners.some(corner => document.elementFromPoint(...corner)?.id !== id);
})"""

# Points just inside each side of the things, where a phone would sooner give the tap to a cell.
# Those beside another control are left out, as that control would get the tap.
SPOTS = """things => things.flatMap(thing => {
    const {left, top, right, bottom} = thing.getBoundingClientRect();
    const [x, y] = [(left + Math.min(right, innerWidth)) / 2, (top + bottom) / 2];
    return [[x, y], [left + 2, y], [right - 2, y], [x, top + 2], [x, bottom - 2]].filter(spot => {
        const near = [-20, 0, 20].flatMap(a => [-20, 0, 20].map(
            b => document.elementFromPoint(spot[0] + a, spot[1] + b)));
        const controls = "button:not([data-state]), a, summary, label, .point";
        return thing.contains(near[4]) && !near.some(other => other?.closest(controls));
    });
})"""


@cache
def expert_board():
    grid, mine_count, _ = PRESETS["expert"]
    return write_layout(lay_no_guess(grid, mine_count, 0, Random(1)))


class Player:
    """Keeps count of the moves that were meant."""

    def __init__(self, phone):
        self.phone, self.page = phone, phone.page
        self.page.add_init_script(WATCH + AS_ON_ANDROID)

    def begin(self, **rules):
        self.phone.prefer(hold_ms=1000)
        self.phone.begin("/games/import/", OPENING, text=expert_board(), **rules).is_live()
        self.meant = [OPENING]
        return self

    def _places(self):
        return self.page.evaluate("() => { look(); return [...places] }")

    @contextmanager
    def steady(self):
        self.page.evaluate("places.clear()")
        before = self._places()
        yield
        self.phone.is_drawn()
        assert self._places() == before

    def unseen(self, ids):
        return self.page.evaluate(UNSEEN, ids)

    def touch(self, spot):
        """A key comes first, so that this is never taken for the second half of a double tap."""
        self.page.keyboard.press("Shift")
        self.page.touchscreen.tap(*spot)

    def reveal(self, x, y):
        assert self.unseen([f"c-{x}-{y}"]) == []
        self.touch(self.phone.centre(x, y))
        self.meant.append(f"{x} {y} r")
        expect(self.phone.cell(x, y)).not_to_have_attribute("data-state", "covered")

    def taps_beside_the_cells(self, *selectors):
        for selector in (*selectors, ".counters"):
            spots = self.page.locator(selector).evaluate_all(SPOTS)
            assert spots, selector
            for spot in spots:
                self.touch(spot)

    def covered_mine(self):
        """The lowest that is in sight."""
        layout = self.phone.layout
        ids = ["c-{}-{}".format(*layout.grid.point(mine)) for mine in layout.mines]
        covered = self.page.locator("#board [data-state=covered]").evaluate_all(
            "all => all.map(cell => cell.id)"
        )
        seen = set(covered) - set(self.unseen(ids))
        points = [tuple(map(int, id.split("-")[1:])) for id in ids if id in seen]
        return max(points, key=lambda point: self.phone.centre(*point)[::-1])

    def follow_hint(self):
        """Returns whether the board had to move."""
        self.page.evaluate("places.clear()")
        before, pan = self._places(), self.page.evaluate("[play.scrollLeft, play.scrollTop]")
        self.phone.button("Hint").tap()
        expect(self.page.locator("#hint .shown")).to_be_visible()
        last = self.page.locator("#hint li").last.get_attribute("data-cells")
        ids = [entry.split(":")[0] for entry in last.split()]
        while self.phone.button("Next step").is_visible():
            self.phone.button("Next step").tap()
        has_moved = self._places() != before
        if has_moved:
            assert self._was_out_of_sight(ids, pan)
        with self.steady():
            target = self.page.locator("#board [data-hint=safe]").get_attribute("value")
            self.reveal(*map(int, target.split()))
            expect(self.page.locator("#hint")).to_be_hidden()
        return has_moved

    def _was_out_of_sight(self, ids, earlier_pan):
        now = self.page.evaluate("[play.scrollLeft, play.scrollTop]")
        self.pan_to(earlier_pan)
        unseen = self.unseen(ids)
        self.pan_to(now)
        return bool(unseen)

    def pan_to(self, pan):
        self.page.evaluate("pan => play.scrollTo(...pan)", pan)
        self.wait_until_at_rest()

    def wait_until_at_rest(self):
        """A touch on a board that is still sliding only stops it."""
        self.page.evaluate(
            """async () => {
                for (let rested = 0; rested < 15; rested = places.size > 1 ? 0 : rested + 1) {
                    places.clear();
                    look();
                    await new Promise(requestAnimationFrame);
                    look();
                }
            }"""
        )

    def made_only_the_moves_meant(self):
        expect(self.page.locator("[data-pending]")).to_have_count(0)
        assert self.phone.stored_moves == self.meant


@pytest.fixture
def player(visit):
    return Player(visit(**SHORT_PHONE))


@pytest.mark.parametrize("is_turned", [False, True], ids=["upright", "turned"])
def test_expert_is_played_through_hints_why_risks_a_notice_a_pause_and_a_loss(player, is_turned):
    phone, page = player.begin(health=2).phone, player.page
    if is_turned:
        phone.button("Turn").tap()
    moved = [player.follow_hint() for _ in range(HINTS)]
    assert sum(moved) < HINTS / 2
    player.pan_to([9999, 9999])
    assert player.follow_hint()

    with player.steady():
        player.taps_beside_the_cells(".ruler", ".corner", ".side")

        phone.button("Risks").tap()
        expect(page.locator("#risks")).to_be_visible()
        player.taps_beside_the_cells("#risks")
        phone.button("Risks").tap()
        expect(page.locator("#risks")).to_be_hidden()

        player.reveal(*player.covered_mine())
        page.keyboard.press("Shift")
        phone.button("Why?").tap()
        expect(page.locator("#hint figure")).to_be_visible()
        player.taps_beside_the_cells("#hint figure", ".side")
        page.locator("#close-hint").tap()

        phone.expected_failures = ["400", "htmx:"]
        phone.type_move("99 1 r")
        expect(page.locator("#notice")).to_contain_text("off the board")
        player.taps_beside_the_cells(".notice")

        phone.button("Menu").tap()
        player.touch((200, 120))  # the backdrop
        expect(page.locator("#menu")).to_be_hidden()

        phone.button("Pause").tap()
        phone.has_status("paused")
        player.taps_beside_the_cells(".paused")
        page.locator("#resume button").tap()
        phone.has_status("playing")
        phone.is_live()

        player.reveal(*player.covered_mine())
        expect(page.locator(".loss .why")).to_be_visible()
        player.taps_beside_the_cells("#outcome-title")
        page.locator("#outcome summary").tap()
        expect(page.locator("#outcome figure")).to_be_visible()
    player.made_only_the_moves_meant()


def test_a_win_and_the_next_game_leave_the_board_where_it_was(player):
    phone, page = player.begin().phone, player.page
    Fingers(phone).touch(phone.centre(12, 4)).slide((-120, 0)).hold(200).lift()
    player.wait_until_at_rest()
    layout = phone.layout
    # A number with no blank beside it stays covered until it is tapped itself.
    moves = winning_moves(layout)
    last = next(
        move for move in moves[::-1] if not player.unseen(["c-{}-{}".format(*move.split())])
    )
    with player.steady():
        others = [move for move in moves if move != last]
        for start in range(0, len(others), 50):
            phone.post(phone.url + "moves/", moves=";".join(others[start : start + 50]))
        expect(page.locator("#board [data-state=covered]")).to_have_count(len(layout.mines) + 1)
        player.reveal(*map(int, last.split()[:2]))
        phone.has_status("won")
        player.touch((200, 250))  # the confetti
        player.taps_beside_the_cells("#outcome-title")
        assert phone.stored_moves[-1] == last
        expect(phone.button("New game")).to_be_in_viewport(ratio=1)
        phone.button("New game").tap()
        phone.goes_on_in_place()
    assert phone.stored_moves == []


@pytest.mark.parametrize(("there", "back"), [("right", "left"), ("down", "up")])
def test_the_arrows_pan_from_end_to_end_and_play_nothing(player, there, back):
    phone, page = player.begin().phone, player.page
    if there == "down":
        phone.button("Turn").tap()
    for side, far_corner in ((there, "c-30-16"), (back, "c-1-1")):
        arrow = page.locator(f"[data-pan={side}]")
        expect(arrow).to_be_visible()  # it comes with the frame after a turn
        assert player.unseen([far_corner])
        for _ in range(5):
            if arrow.is_visible():
                box = arrow.bounding_box()
                player.touch((box["x"] + 3, box["y"] + 3))
                player.wait_until_at_rest()
        expect(arrow).to_be_hidden()
        assert player.unseen([far_corner]) == []
    player.made_only_the_moves_meant()


@pytest.mark.parametrize("slip", [0, 20])
def test_the_result_stays_after_a_second_tap_on_a_mine_low_down(player, slip):
    phone, page = player.begin(rules="classic").phone, player.page
    phone.button("Turn").tap()
    player.pan_to([0, 9999])
    mine = player.covered_mine()
    x, y = phone.centre(*mine)
    assert page.locator(".side").bounding_box()["y"] - y < 20
    with player.steady():
        player.reveal(*mine)
        expect(page.locator("#outcome")).to_be_visible()
        page.touchscreen.tap(x, y + slip)
        expect(page.locator(".loss .why")).to_be_visible()
    phone.has_status("lost")
    assert page.url.endswith(phone.url)


def test_a_tap_on_a_cell_that_is_half_in_sight_does_not_pull_it_in(player):
    phone = player.begin().phone
    player.pan_to([12, 0])
    layout = phone.layout
    y = next(y for y in range(16, 0, -1) if layout.grid.index(Point(1, y)) not in layout.mines)
    box = phone.cell(1, y).bounding_box()
    with player.steady():
        player.touch((box["x"] + box["width"] - 4, box["y"] + 12))
        expect(phone.cell(1, y)).to_be_focused()
