"""Listing every layout of a few undecided cells, where counting them is not enough."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb

from games.solver.budget import Budget
from games.solver.counting import Component
from games.solver.guessing.undecided import Undecided

# For each number of mines, the ways to place them: each an integer with a bit for each cell.
Placements = dict[int, list[int]]


def layouts_by_cell(undecided: Undecided, budget: Budget) -> dict[int, int]:
    """Number the layouts, and give each cell a bit for each layout in which it is a mine."""
    cells = sorted(undecided.cells)
    budget.spend(len(cells) * (1 + len(cells) // 100))
    layouts = _layouts(undecided, {cell: 1 << at for at, cell in enumerate(cells)}, budget)
    budget.spend(len(layouts) * (1 + len(cells) // 50))
    # Write the layouts as rows of binary digits, then transpose that table by slicing.
    row = f"0{len(cells)}b"
    digits = "".join([format(layout, row) for layout in layouts])
    return {cell: int(digits[at :: len(cells)], 2) for at, cell in enumerate(reversed(cells))}


def _layouts(undecided: Undecided, bit_of: dict[int, int], budget: Budget) -> list[int]:
    parts = [_placements(component, bit_of, budget) for component in undecided.components]
    interior = [bit_of[cell] for cell in sorted(undecided.interior)]
    # Going backwards, the totals from which the later parts can still reach the right one.
    useful = [set(range(max(undecided.mines - len(interior), 0), undecided.mines + 1))]
    for part in reversed(parts):
        budget.spend(len(useful[-1]) * len(part))
        useful.append({total - own for total in useful[-1] for own in part})
    useful.pop()

    so_far = {0: [0]}
    for part, wanted in zip(parts, reversed(useful), strict=True):
        joined: Placements = {}
        for total, earlier in so_far.items():
            for own, placements in part.items():
                if total + own in wanted:
                    joined.setdefault(total + own, []).extend(_joined(earlier, placements, budget))
        so_far = joined

    layouts = []
    for total, earlier in so_far.items():
        budget.spend(comb(len(interior), undecided.mines - total))
        layouts += _joined(earlier, _choices(interior, undecided.mines - total), budget)
    return layouts


def _placements(component: Component, bit_of: dict[int, int], budget: Budget) -> Placements:
    """Walk the groups as `Tally` does, but keep the placements instead of their count."""
    layer = {0: [0]}
    for group in component.groups:
        bits = [bit_of[cell] for cell in group.cells]
        choices = [_choices(bits, mines) for mines in range(len(bits) + 1)]
        following: Placements = {}
        for state, earlier in layer.items():
            for mines, after in group.fillings(state):
                placements = _joined(earlier, choices[mines], budget)
                following.setdefault(after + mines, []).extend(placements)
        layer = following
    return layer


def _choices(bits: Iterable[int], mines: int) -> list[int]:
    return [sum(chosen) for chosen in combinations(bits, mines)]


def _joined(earlier: Sequence[int], later: Sequence[int], budget: Budget) -> list[int]:
    budget.spend(2 + len(earlier) * len(later) // 8)
    return [first | second for first in earlier for second in later]
