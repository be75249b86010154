"""Drawing one layout, evenly, from all those that fit a position.

Counting gives the ways to place each number of mines in each component. Drawing runs that count
backwards: it chooses the mines beside the clues in all, then each component's share of them, and
then each group's, every time in proportion to the layouts that the choice leaves. The weights are
whole numbers, so nothing is rounded.
"""

from collections.abc import Collection
from random import Random

from games.engine.layout import Layout
from games.engine.position import HIT, Position
from games.solver.budget import Budget
from games.solver.counting import Tally, components, weighted_choice
from games.solver.probabilities import EXACT_STEPS, frontier_of
from games.solver.totals import interior_weights, running_totals

# Taking a cell to be safe can change the order of counting, and so make it a little dearer.
_STEPS = 2 * EXACT_STEPS


def draw_layout(
    position: Position, random: Random, safe: Collection[int] = (), mines: Collection[int] = ()
) -> Layout:
    """A layout in which the given covered cells are `safe` and `mines`. One must exist.

    Raises `OutOfBudgetError` if the position is too tangled to count.
    """
    cells = "".join(HIT if cell in mines else shown for cell, shown in enumerate(position.cells))
    frontier, _work = frontier_of(Position(position.grid, position.mine_count, cells), safe)
    budget = Budget(_STEPS)
    tallies = [Tally(part, budget) for part in components(frontier.clues)]
    beside_clues = {cell for clue in frontier.clues for cell in clue.cells}
    interior = [cell for cell in frontier.unknown if cell not in beside_clues]

    *earlier, in_all = running_totals(tallies, budget)
    weights = interior_weights(in_all, frontier.mines_left, len(interior))
    left = weighted_choice({total: ways * weights[total] for total, ways in in_all.items()}, random)
    placed = random.sample(interior, frontier.mines_left - left)
    for tally, before in zip(reversed(tallies), reversed(earlier), strict=True):
        shares = {own: ways * before.get(left - own, 0) for own, ways in tally.totals.items()}
        share = weighted_choice(shares, random)
        placed += tally.draw(share, random)
        left -= share
    known = [cell for cell, shown in enumerate(cells) if shown == HIT]
    return Layout.of(position.grid, known + frontier.mines + placed)
