"""Cells as HTML. Each state is rendered from its template once, then reused by substitution."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from games.engine.grid import Grid
from games.engine.position import BLANK, COVERED, HIT, MARKED, NUMBERS, QUESTION
from games.selectors.games import MINE, WRONG_MARK


class CellState(NamedTuple):
    name: str  # its `data-state`
    spoken: str
    text: str = ""


STATES = {
    COVERED: CellState("covered", "Covered"),
    MARKED: CellState("marked", "Marked"),
    QUESTION: CellState("question", "Question mark", "?"),
    HIT: CellState("hit", "Mine that was hit"),
    MINE: CellState("mine", "Mine"),
    WRONG_MARK: CellState("wrong", "Wrong mark"),
    BLANK: CellState("0", "Blank"),
    **{digit: CellState(digit, digit, digit) for digit in NUMBERS[1:]},
}


@cache
def _patterns(kind: str) -> dict[str, str]:
    """For each state, HTML with `{x}`, `{y}` and `{extra}` still to fill in."""
    return {
        cell: render_to_string(f"games/cells/{kind}.html", {"state": state}).strip()
        for cell, state in STATES.items()
    }


def board_rows(
    kind: str, grid: Grid, cells: str, extras: Mapping[int, str] | None = None
) -> list[SafeString]:
    """Each row's cells. `extras` holds attributes, already safe, for some of them."""
    patterns, extras = _patterns(kind), extras or {}
    return [
        mark_safe(
            "".join(
                patterns[cell].format(x=x + 1, y=y + 1, extra=extras.get(y * grid.width + x, ""))
                for x, cell in enumerate(row)
            )
        )
        for y, row in enumerate(grid.rows(cells))
    ]


def cell_patches(grid: Grid, cells: str, indexes: Iterable[int]) -> SafeString:
    patterns, width = _patterns("patch"), grid.width
    return mark_safe(
        "".join(patterns[cells[i]].format(x=i % width + 1, y=i // width + 1) for i in indexes)
    )
