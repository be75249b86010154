"""Without JavaScript, a click on a number can mark its mines."""

import pytest

from tests.accounts.test_keys import USUAL

PREFERRED = USUAL | {"click_chords": "on", "click_marks": "on"}


def click(game, cell):
    assert game.post("moves/", cell=cell).status_code == 302
    return game.stored.moves.latest("number").action


@pytest.mark.parametrize(
    ("chosen", "cell", "action"),
    [
        (PREFERRED, "2 2", "a"),
        (PREFERRED, "4 4", "c"),
        (USUAL | {"click_chords": "on"}, "2 2", "c"),
    ],
)
def test_it_marks_only_if_preferred_and_certain(guest, chosen, cell, action):
    guest.post("/preferences/", chosen)
    game = guest.imported(moves="8 1 r")
    assert (click(game, cell), game.stored.hinted) == (action, action == "a")
    assert click(game, cell) == "c"


def test_it_chords_where_help_is_forbidden(guest):
    guest.post("/preferences/", PREFERRED)
    game = guest.begin("/daily/")
    assert "data-click-marks" not in game.page
    layout = game.layout
    grid = layout.grid
    number = next(i for i in range(grid.area) if i not in layout.mines and layout.number(i))
    safe = [i for i in (number, *grid.neighbours(number)) if i not in layout.mines]
    game.play(";".join(f"{grid.point(i)} r" for i in safe))
    assert (click(game, str(grid.point(number))), game.stored.hinted) == ("c", False)
