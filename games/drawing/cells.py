"""Cells as HTML. Each state is rendered from its template once, then reused by substitution."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from games.authors import author_of
from games.drawing.markup import compact
from games.engine.grid import Grid
from games.engine.position import BLANK, COVERED, HIT, MARKED, NUMBERS, QUESTION
from games.models import Game
from games.selectors.games import MINE, WRONG_MARK

_SPARE_SPACE = re.compile(r"(?<=>) | (?=[<>]|{extra})")


class CellState(NamedTuple):
    name: str  # its `data-state`
    spoken: StrOrPromise
    text: str = ""


STATES = {
    COVERED: CellState("covered", _("Covered")),
    MARKED: CellState("marked", _("Marked")),
    QUESTION: CellState("question", _("Question mark"), "?"),
    HIT: CellState("hit", _("Mine that was hit")),
    MINE: CellState("mine", _("Mine")),
    WRONG_MARK: CellState("wrong", _("Wrong mark")),
    BLANK: CellState("0", _("Blank")),
    **{digit: CellState(digit, digit, digit) for digit in NUMBERS[1:]},
}


@cache
def _patterns(kind: str, language: str | None) -> dict[str, str]:
    """For each state, HTML with `{x}`, `{y}` and `{extra}` still to fill in.

    `language` is the active one, or None for a kind of cell that has no words.
    """
    return {cell: _pattern(kind, state) for cell, state in STATES.items()}


def _pattern(kind: str, state: CellState) -> str:
    context = {"state": state, "x": "{x}", "y": "{y}", "extra": "{extra}"}
    html = compact(render_to_string(f"games/cells.html#{kind}", context))
    return _SPARE_SPACE.sub("", html)


def board_rows(
    kind: str, grid: Grid, cells: str, extras: Mapping[int, str] | None = None
) -> list[SafeString]:
    """Each row's cells. `extras` holds attributes, already safe, for some of them."""
    patterns, extras = _patterns(kind, get_language()), extras or {}
    return [
        SafeString(
            "".join(
                patterns[cell].format(x=x + 1, y=y + 1, extra=extras.get(y * grid.width + x, ""))
                for x, cell in enumerate(row)
            )
        )
        for y, row in enumerate(grid.rows(cells))
    ]


def cell_patches(game: Game, cells: str, indexes: Iterable[int]) -> SafeString:
    patterns, width, authors = _patterns("patch", None), game.board.width, game.authors
    return SafeString(
        "".join(
            patterns[cells[i]].format(
                x=i % width + 1, y=i // width + 1, extra=signature(authors[i]) if authors else ""
            )
            for i in indexes
        )
    )


def signature(sign: str) -> str:
    """The attribute that says who last changed a cell of a shared game."""
    return f' data-by="{author_of(sign)}"'


def states_for_script() -> dict[str, str]:
    """The state that each character of a watched board stands for."""
    return {cell: state.name for cell, state in STATES.items()}
