"""Clicking as fast as a speed player does."""

from tests.browser.tabs import WINNING_MOVES, points

CLICK_EVERY_MS = 1000 / 9
MINES = ["3 3", "1 6", "4 6", "7 6"]


def winning_moves_with_marks(random):
    """With two right clicks before each reveal, as the page is to send them."""
    moves, marked = [], set()
    for reveal in WINNING_MOVES:
        for mine in random.choices(MINES, k=2):
            marked ^= {mine}
            moves.append(f"{mine} {'s' if mine in marked else 'u'}")
        moves.append(reveal)
    return moves


def click_fast(tab, moves, before_click=None):
    """`before_click` maps a click's place in `moves` to something to do just before it."""
    places = [tab.centre(*point) for point in points(moves)]
    started = tab.page.evaluate("performance.now()")
    for count, (move, place) in enumerate(zip(moves, places, strict=True)):
        due = started + count * CLICK_EVERY_MS
        tab.page.evaluate("due => new Promise(go => setTimeout(go, due - performance.now()))", due)
        (before_click or {}).get(count, lambda: None)()
        tab.page.mouse.click(*place, button="left" if move.endswith("r") else "right")
