"""Combining the components' counts with the interior cells, given the board's total of mines."""

from collections.abc import Collection
from math import perm
from typing import NamedTuple

from games.solver.budget import Budget
from games.solver.counting import Tally, ratio


class Risks(NamedTuple):
    beside_clues: dict[int, float]
    interior: float  # the same for every cell that touches no clue


def combine_tallies(tallies: list[Tally], unknown: int, mines: int, budget: Budget) -> Risks | None:
    """Exact risks when `unknown` cells in all hold `mines` mines, or None if they cannot."""
    beside_clues: dict[int, float] = {}
    interior = unknown
    varying = []
    for tally in tallies:
        interior -= tally.size
        if len(tally.totals) > 1:
            varying.append(tally)
        else:  # it always holds the same number of mines, so it is independent of the others
            (total,) = tally.totals
            mines -= total
            tally.write_risks({total: 1}, beside_clues)

    running = running_totals(varying, budget)
    weights = interior_weights(running[-1], mines, interior)
    everything = interior_mines = 0
    for total, ways in running.pop().items():
        weight = ways * weights[total]
        everything += weight
        interior_mines += weight * (mines - total)
    if not everything:
        return None

    # Going backwards, `weights` covers the interior cells and every later component.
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
    return Risks(beside_clues, ratio(interior_mines, everything * interior) if interior else 1.0)


def running_totals(tallies: list[Tally], budget: Budget) -> list[dict[int, int]]:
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


def interior_weights(totals: Collection[int], mines: int, interior: int) -> dict[int, int]:
    """For each total beside the clues, the ways to put the other mines interior, to scale."""
    weights = dict.fromkeys(totals, 0)
    fewest, most = max(mines - max(totals), 0), min(mines - min(totals), interior)
    if fewest <= most:
        # Binomials of thousands of cells are huge. This start is small, yet divides exactly.
        weight = perm(most, most - fewest)
        for placed in range(fewest, most + 1):
            weights[mines - placed] = weight
            weight = weight * (interior - placed) // (placed + 1)
    return weights
