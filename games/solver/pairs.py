"""Shrinking a long frontier by the two-clue rule, which often cuts it into short pieces."""

from collections import defaultdict, deque

from games.engine.grid import Grid
from games.solver.frontier import Clue, Frontier, unsatisfiable


def settle_pairs(grid: Grid, frontier: Frontier) -> Frontier:
    """Apply the one-clue and two-clue rules until they give nothing more.

    A clue is looked at again only when it loses a cell, so the work is linear in the clues.
    """
    needs = {clue.cell: clue.need for clue in frontier.clues}
    cells = {clue.cell: set(clue.cells) for clue in frontier.clues}
    touching = defaultdict(list)
    for clue in frontier.clues:
        for cell in clue.cells:
            touching[cell].append(clue.cell)
    settled: dict[int, bool] = {}
    queue, queued = deque(needs), set(needs)

    def conclusion(clue: int) -> tuple[set[int], set[int]]:
        """Mines and safe cells that follow from a clue, alone or with one other."""
        need, own = needs[clue], cells[clue]
        if not 0 <= need <= len(own):
            raise unsatisfiable(grid, clue)
        if need in (0, len(own)):
            return (own, set()) if need else (set(), own)
        for other in {other for cell in own for other in touching[cell]}:
            theirs = cells[other]
            if own != theirs:
                shared, excess = len(own & theirs), need - needs[other]
                if excess == len(own) - shared:
                    return own - theirs, theirs - own
                if -excess == len(theirs) - shared:
                    return theirs - own, own - theirs
        return set(), set()

    while queue:
        current = queue.popleft()
        queued.remove(current)
        mines, safe = conclusion(current)
        for cell, is_mine in [(cell, cell in mines) for cell in mines | safe]:
            settled[cell] = is_mine
            for changed in touching[cell]:
                cells[changed].remove(cell)
                needs[changed] -= is_mine
            # The current clue may have more to give with another partner.
            for changed in (current, *touching[cell]):
                if changed not in queued:
                    queued.add(changed)
                    queue.append(changed)

    return Frontier(
        safe=frontier.safe + [cell for cell, is_mine in settled.items() if not is_mine],
        mines=frontier.mines + [cell for cell, is_mine in settled.items() if is_mine],
        unknown=[cell for cell in frontier.unknown if cell not in settled],
        clues=[Clue(clue, needs[clue], tuple(own)) for clue, own in cells.items() if own],
        mines_left=frontier.mines_left - sum(settled.values()),
    )
