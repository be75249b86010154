"""The boards pictured in the help and on other pages must be ones that a game could show."""

import re
from itertools import product

import pytest

from games.engine.grid import Grid, Point
from tests.servers import ROOT

PICTURES = sorted(
    {
        (found[1], "".join(re.findall(r'safe="(.*?)"', found[2])))
        for template in (ROOT / "templates").rglob("*.html")
        for found in re.finditer(r'{% picture "(.*?)"(.*?)%}', template.read_text())
    }
)


def fitting_mines(grid, cells):
    """Every set of mines beside the numbers that agrees with them and with the marks."""
    numbers = {i: int(cell) for i, cell in enumerate(cells.replace(".", "0")) if cell.isdigit()}
    known = {i for i, cell in enumerate(cells) if cell in "m*"}
    unknown = sorted({i for clue in numbers for i in grid.neighbours(clue) if cells[i] == "#"})
    ways = [known]
    for decided, cell in enumerate(unknown, 1):
        undecided = set(unknown[decided:])
        ways = [
            mines
            for mines in (way | extra for way, extra in product(ways, [set(), {cell}]))
            if all(
                0 <= number - len(mines & around) <= len(undecided & around)
                for clue, number in numbers.items()
                if (around := set(grid.neighbours(clue)))
            )
        ]
    return [
        mines
        for mines in ways
        if all(len(mines & set(grid.neighbours(clue))) == n for clue, n in numbers.items())
    ]


def test_the_pictures_are_found():
    assert any(safe for _, safe in PICTURES)


@pytest.mark.parametrize(("drawing", "safe"), PICTURES)
def test_a_picture_is_a_real_position_and_its_safe_cells_are_safe(drawing, safe):
    rows = drawing.split()
    grid, cells = Grid(len(rows[0]), len(rows)), "".join(rows)
    beside_blanks = {cells[i] for b, c in enumerate(cells) if c == "." for i in grid.neighbours(b)}
    assert "#" not in beside_blanks
    ways = fitting_mines(grid, cells)
    assert ways
    ticked = {grid.index(Point(*map(int, point.split()))) for point in safe.split(";") if point}
    assert not ticked & set().union(*ways)
