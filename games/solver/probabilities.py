"""The chance of a mine under each covered cell, every layout that fits being equally likely."""

from collections.abc import Collection
from dataclasses import dataclass
from math import perm

from games.engine.position import Position
from games.solver.budget import Budget, OutOfBudgetError
from games.solver.counting import Component, Tally, components, ratio
from games.solver.errors import ContradictionError
from games.solver.frontier import Frontier, settle, unsatisfiable
from games.solver.pairs import settle_pairs

# Memory sets these, more than time: a step can leave a state of about 100 bytes behind.
EXACT_STEPS = 300_000
ESTIMATE_STEPS = 200_000

# Below this many clues, looking for pairs costs more than it saves.
_LONG_FRONTIER = 60
# An estimate stays this far from 0 and 1, so that it never looks like a proof.
_DOUBT = 0.01


@dataclass(frozen=True, slots=True)
class Analysis:
    """`risk` is exactly 0.0 or 1.0 only where proven. Unless `complete`, the rest are estimates."""

    risk: dict[int, float]
    complete: bool
    work: int = 0  # steps spent, for callers that bound a series of analyses


def analyse(position: Position, assumed_safe: Collection[int] = ()) -> Analysis:
    """Each covered cell's risk. Marks are not trusted: a marked cell is just a covered one.

    Raises `ContradictionError` if no layout fits.
    """
    frontier = settle(position, assumed_safe)
    work = position.grid.area // 4 + 25 * len(frontier.clues)
    if len(frontier.clues) > _LONG_FRONTIER:
        frontier = settle_pairs(position.grid, frontier)
    if not 0 <= frontier.mines_left <= len(frontier.unknown):
        raise _wrong_total(position)
    parts = components(frontier.clues)
    budget = Budget(EXACT_STEPS)
    try:
        risk = _exact_risks(position, frontier, parts, budget)
    except OutOfBudgetError:
        risk = None  # estimate outside this block, whose traceback holds on to the tallies
    complete = risk is not None
    if risk is None:
        work += budget.spent
        budget = Budget(ESTIMATE_STEPS)
        risk = _estimated_risks(position, frontier, parts, budget)
    risk.update(dict.fromkeys(frontier.safe, 0.0))
    risk.update(dict.fromkeys(frontier.mines, 1.0))
    return Analysis(risk, complete, work + budget.spent)


def _exact_risks(
    position: Position, frontier: Frontier, parts: list[Component], budget: Budget
) -> dict[int, float]:
    beside_clues: dict[int, float] = {}
    mines_left = frontier.mines_left
    inland = len(frontier.unknown)  # cells that touch no clue
    varying = []
    for part in parts:
        tally = _tally(position, part, budget)
        inland -= sum([len(group.cells) for group in part.groups])
        if len(tally.totals) > 1:
            varying.append(tally)
        else:  # it always holds the same number of mines, so the others cannot sway it
            (total,) = tally.totals
            mines_left -= total
            tally.write_risks({total: 1}, beside_clues)

    running = _running_totals(varying, budget)
    weights = _inland_weights(running[-1], mines_left, inland)
    everything = inland_mines = 0
    for total, ways in running.pop().items():
        weight = ways * weights[total]
        everything += weight
        inland_mines += weight * (mines_left - total)
    if not everything:
        raise _wrong_total(position)

    # Going backwards, `weights` covers the inland cells and every later component.
    for tally, before in zip(reversed(varying), reversed(running), strict=True):
        own = {
            total: sum([ways * weights[total + so_far] for so_far, ways in before.items()])
            for total in tally.totals
        }
        tally.write_risks(own, beside_clues)
        weights = {
            so_far: sum([ways * weights[total + so_far] for total, ways in tally.totals.items()])
            for so_far in before
        }

    inland_risk = ratio(inland_mines, everything * inland) if inland else 0.0
    risk = dict.fromkeys(frontier.unknown, inland_risk)
    risk.update(beside_clues)
    return risk


def _running_totals(tallies: list[Tally], budget: Budget) -> list[dict[int, int]]:
    """The ways to place each number of mines in the first 0, 1, 2… of the components."""
    running = [{0: 1}]
    # The integers grow with the spread of the totals, and multiplying them costs its square.
    spread = sum([len(tally.totals) - 1 for tally in tallies])
    price = 1 + spread * spread // 20_000
    for tally in tallies:
        budget.spend(len(running[-1]) * len(tally.totals) * price)
        combined: dict[int, int] = {}
        for so_far, ways in running[-1].items():
            for total, more_ways in tally.totals.items():
                combined[so_far + total] = combined.get(so_far + total, 0) + ways * more_ways
        running.append(combined)
    return running


def _inland_weights(totals: Collection[int], mines: int, inland: int) -> dict[int, int]:
    """For each total beside the clues, the ways to put the other mines inland, to scale."""
    weights = dict.fromkeys(totals, 0)
    fewest, most = max(mines - max(totals), 0), min(mines - min(totals), inland)
    if fewest <= most:
        # Binomials of thousands of cells are huge. This start is small, yet divides exactly.
        weight = perm(most, most - fewest)
        for placed in range(fewest, most + 1):
            weights[mines - placed] = weight
            weight = weight * (inland - placed) // (placed + 1)
    return weights


def _estimated_risks(
    position: Position, frontier: Frontier, parts: list[Component], budget: Budget
) -> dict[int, float]:
    """Count each component alone, with the board's density standing in for its total."""
    density = frontier.mines_left / len(frontier.unknown)
    mine_odds = min(max(round(15 * density), 1), 14)
    counted: dict[int, float] = {}
    shares: dict[int, list[float]] = {}
    for part in sorted(parts, key=lambda part: len(part.groups)):
        try:
            _tally(position, part, budget, (mine_odds, 15 - mine_odds)).write_risks({0: 1}, counted)
        except OutOfBudgetError:
            for clue in part.clues:
                for cell in clue.cells:
                    shares.setdefault(cell, []).append(clue.need / len(clue.cells))
    risk = dict.fromkeys(frontier.unknown, _doubted(density))
    risk.update(counted)
    risk.update({cell: _doubted(sum(own) / len(own)) for cell, own in shares.items()})
    return risk


def _tally(
    position: Position, part: Component, budget: Budget, odds: tuple[int, int] | None = None
) -> Tally:
    tally = Tally(part, budget, odds)
    if not tally.totals:
        raise unsatisfiable(position.grid, part.clues[0].cell)
    return tally


def _doubted(estimate: float) -> float:
    return min(max(estimate, _DOUBT), 1 - _DOUBT)


def _wrong_total(position: Position) -> ContradictionError:
    return ContradictionError(
        f"This position is impossible: no layout with a total of {position.mine_count} "
        f"{'mine' if position.mine_count == 1 else 'mines'} fits it."
    )
