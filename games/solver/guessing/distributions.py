"""The distribution of one component's mines, under an assumption about a few cells.

This walks the groups as `Tally` does, but in one forward pass. Each state's value is an integer
that packs its count of placements and, for every run of equivalent cells, the mines in that run.
"""

from collections.abc import Set
from math import comb
from typing import NamedTuple

from games.solver.budget import Budget, OutOfBudgetError
from games.solver.counting import Component

# A key is MINE times the mines placed, plus how many of them are in the watched cells.
MINE = 16
# Keys must fit in a state's field for the total, and counts in a float.
_MOST_CELLS = 900

_BINOMIALS = [[comb(size, mines) for mines in range(size + 1)] for size in range(9)]


class Assumption(NamedTuple):
    safe: Set[int] = frozenset()
    mines: Set[int] = frozenset()
    watched: Set[int] = frozenset()  # placements are told apart by their mines in these


class Distribution(NamedTuple):
    ways: dict[int, int]  # for each key
    runs: list[list[int]]  # cells that are alike, and so have one risk
    mines: list[list[int]]  # for each run, its mines summed over each key's placements


def distribution_of(
    component: Component, assumed: Assumption, budget: Budget, with_risks: bool = True
) -> Distribution:
    size = sum([len(group.cells) for group in component.groups])
    if size > _MOST_CELLS:
        raise OutOfBudgetError
    width = size + 4
    ways_mask = (1 << width) - 1
    special = {*assumed.safe, *assumed.mines, *assumed.watched}
    runs: list[list[int]] = []
    layer = {0: 1}
    for group in component.groups:
        lane = width * (len(runs) + 1)
        if special.isdisjoint(group.cells):
            runs.append(group.cells)
            choices = [
                [(mines * MINE, ways, ways * mines << lane)]
                for mines, ways in enumerate(_BINOMIALS[len(group.cells)])
            ]
        else:
            choices = _split_choices(group.cells, assumed, runs, lane, width)
        budget.spend(3 + len(layer) * len(choices) * (2 + with_risks * lane // 2000) // 2)
        following: dict[int, int] = {}
        for state, packed in layer.items():
            for mines, after in group.fillings(state):
                for key, ways, own_mines in choices[mines]:
                    more = packed * ways
                    if own_mines and with_risks:
                        more += (packed & ways_mask) * own_mines
                    following[after + key] = following.get(after + key, 0) + more
        layer = following

    ways_by_key = {key: packed & ways_mask for key, packed in layer.items()}
    if not with_risks:
        return Distribution(ways_by_key, [], [])
    budget.spend(len(runs) * (4 + len(layer) * (1 + width * len(runs) // 4000)) // 4)
    lanes = range(width, width * (len(runs) + 1), width)
    by_run = [[packed >> lane & ways_mask for packed in layer.values()] for lane in lanes]
    return Distribution(ways_by_key, runs, by_run)


def _split_choices(
    cells: list[int], assumed: Assumption, runs: list[list[int]], lane: int, width: int
) -> list[list[tuple[int, int, int]]]:
    """For each number of mines in a group: the keys, ways and packed mines that it can add.

    The group's watched cells and its other free cells are added to `runs`.
    """
    free = [cell for cell in cells if cell not in assumed.safe and cell not in assumed.mines]
    watched = [cell for cell in free if cell in assumed.watched]
    others = [cell for cell in free if cell not in assumed.watched]
    runs += filter(None, (watched, others))
    other_lane = lane + width if watched else lane
    certain = len(assumed.mines & {*cells})
    choices: list[list[tuple[int, int, int]]] = [[] for _ in range(len(cells) + 1)]
    for seen, watched_ways in enumerate(_BINOMIALS[len(watched)]):
        for unseen, other_ways in enumerate(_BINOMIALS[len(others)]):
            mines, ways = certain + seen + unseen, watched_ways * other_ways
            packed = ways * ((seen << lane) + (unseen << other_lane))
            choices[mines].append((mines * MINE + seen, ways, packed))
    return choices


def interior_distribution(cells: list[int]) -> Distribution:
    """Watched cells that touch no clue."""
    binomials = _BINOMIALS[len(cells)]
    return Distribution(
        {mines * (MINE + 1): ways for mines, ways in enumerate(binomials)},
        [cells],
        [[mines * ways for mines, ways in enumerate(binomials)]],
    )
