"""What each player did in a shared game, by author number."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from games.authors import Picture, author_of
from games.engine.moves import Action
from games.engine.position import HIT, MARKED, NUMBERS
from games.models import Game
from games.selectors.moves import replay_stored_moves


class WrongMark(NamedTuple):
    x: int
    y: int
    caused_hit: bool  # a chord relied on it, and hit a mine


@dataclass
class Share:
    revealed: int = 0
    marks: int = 0
    hits: int = 0
    wrong_marks: list[WrongMark] = field(default_factory=list)


def shares_so_far(picture: Picture) -> dict[int, Share]:
    """Of the authors of the picture's cells. Every mark counts, whether it is right or not."""
    shares: dict[int, Share] = defaultdict(Share)
    for (sign, cell), count in Counter(
        zip(picture.authors or "", picture.cells, strict=True)
    ).items():
        if author := author_of(sign):
            shares[author].revealed += count * (cell in NUMBERS)
            shares[author].marks += count * (cell == MARKED)
            shares[author].hits += count * (cell == HIT)
    return dict(shares)


def final_shares(game: Game) -> dict[int, Share]:
    """Of all who made a move. It gives safe cells away, so it is only for a game that has ended.

    A wrong mark counts as no mark. It is listed if it remained at the end, or if it caused a hit.
    """
    shares = defaultdict(Share, shares_so_far(Picture(game.cells, game.authors)))
    layout, grid = game.board.secret_layout(), game.board.grid
    wrong_marks: dict[int, int] = {}  # the author of each mark on a safe cell
    misleading: set[tuple[int, int]] = set()  # wrong marks that caused a hit, with authors
    for played, replayed in replay_stored_moves(game, layout):
        index = grid.index(played.move.point)
        if played.author:
            shares.setdefault(played.author, Share())
        if not replayed.changes:
            continue
        wrong_marks.pop(index, None)
        if replayed.changes.get(index) == MARKED and not layout.mined[index] and played.author:
            wrong_marks[index] = played.author
        elif played.move.action is Action.CHORD and replayed.hit_mine:
            misleading |= {(i, wrong_marks[i]) for i in grid.neighbours(index) if i in wrong_marks}
    for author in wrong_marks.values():
        shares[author].marks -= 1
    for index, author in sorted(misleading | wrong_marks.items()):
        mark = WrongMark(*grid.point(index), caused_hit=(index, author) in misleading)
        shares[author].wrong_marks.append(mark)
    return dict(shares)
