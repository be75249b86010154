"""Ended games on a clock that they share."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from games.authors import Picture, author_of, sign_of, unsigned
from games.engine.clock import LONGEST_GAP_MS
from games.engine.position import COVERED, MARKED
from games.models import Game, Status
from games.selectors.games import WRONG_MARK
from games.selectors.replay import changes_of, shown_by_ending


class Change(NamedTuple):
    at_ms: int
    author: int  # 0 for nobody
    cells: dict[int, str]  # the new content of each


def timeline_of(game: Game, ended_ms: int, mines_ms: int) -> list[Change]:
    """The game ended at `ended_ms`. A win flags its mines then; others show them at `mines_ms`."""
    return [*_moves(game, ended_ms), *_ending(game, ended_ms, mines_ms)]


def picture_at(game: Game, timeline: Sequence[Change], at_ms: int) -> Picture:
    area = game.board.grid.area
    cells, signs = [COVERED] * area, list(unsigned(area))
    for change in timeline:
        if change.at_ms > at_ms:
            break
        sign = sign_of(change.author)
        for index, cell in change.cells.items():
            cells[index], signs[index] = cell, sign
    return Picture("".join(cells), "".join(signs) if game.is_shared else None)


def _moves(game: Game, ended_ms: int) -> Iterator[Change]:
    """Yield the moves in real time, adding back the long gaps that the game's clock cut short.

    Only its sum is known, so several such gaps get equal shares.
    """
    moves = list(changes_of(game))
    readings = [0, *(played.received_ms for played, _cells in moves), game.elapsed_ms]
    gap_ends = [end for start, end in pairwise(readings) if end - start >= LONGEST_GAP_MS]
    skipped_ms = max(ended_ms - game.elapsed_ms, 0)
    for played, cells in moves:
        if cells:
            gaps_before = bisect_right(gap_ends, played.received_ms)
            delay = skipped_ms * gaps_before // len(gap_ends) if gaps_before else 0
            yield Change(min(played.at_ms + delay, ended_ms), played.author or 0, cells)


def _ending(game: Game, ended_ms: int, mines_ms: int) -> list[Change]:
    shown = shown_by_ending(game)
    if game.status == Status.WON:
        return [Change(ended_ms, 0, dict.fromkeys(shown, MARKED))]
    by_author: dict[int, dict[int, str]] = defaultdict(dict)
    for index, cell in shown.items():
        author = author_of(game.authors[index]) if game.authors and cell == WRONG_MARK else 0
        by_author[author][index] = cell
    return [Change(mines_ms, author, cells) for author, cells in by_author.items()]
