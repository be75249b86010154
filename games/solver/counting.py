"""Counting the ways to place mines around a connected set of clues.

Cells that touch the same clues form a group, and only the number of mines in a group matters.
Groups are filled one after another. Partial placements that have given the same number of mines
to each unfinished clue have the same futures, so they are merged into one state: an integer with
a small field for each such clue, above a field for the mines placed so far.
"""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from math import comb, nextafter
from random import Random
from typing import NamedTuple

from games.solver.budget import Budget
from games.solver.frontier import Clue

_TOTAL_BITS = 14  # a board has at most 10,000 cells
_FIELD_BITS = 5
_GUARD = 16  # a field's top bit, which a comparison by addition sets or leaves clear

_LEAST_RISK = 1e-300
_MOST_RISK = nextafter(1.0, 0.0)

# For each size of group, the weight of putting 0, 1, 2… mines in it.
Choices = Sequence[Sequence[int]]
_BINOMIALS = [[comb(size, mines) for mines in range(size + 1)] for size in range(9)]


class Group(NamedTuple):
    """Cells that touch the same clues, and what filling them does to a state."""

    cells: list[int]
    one_mine: int  # adds one to the field of each clue that the group touches
    too_many: int  # added to a state, sets the guard of a clue that has too many mines
    enough: int  # added to a state, sets the guard of a clue that can still get its mines
    finished: int  # subtracted from a state, clears the fields of clues with no cells left

    def fillings(self, state: int) -> list[tuple[int, int]]:
        """Each number of mines that the clues allow here, and the state that it leads to.

        The mines are not added to the state's total. `Tally` has this loop inline, for speed.
        """
        cells, one_mine, too_many, enough, finished = self
        guards = one_mine * _GUARD
        allowed = []
        for mines in range(len(cells) + 1):
            if (state + too_many) & guards:
                break
            if (state + enough) & guards == guards:
                allowed.append((mines, state - finished))
            state += one_mine
        return allowed


class Component(NamedTuple):
    """Clues joined by shared cells, and their groups in the order of filling."""

    clues: list[Clue]
    groups: list[Group]


def components(clues: Sequence[Clue]) -> list[Component]:
    groups_of = _groups_by_clue(clues)
    room = [len(clue.cells) for clue in clues]
    return [_walk(first, clues, groups_of, room) for first in range(len(clues)) if room[first]]


def _groups_by_clue(clues: Sequence[Clue]) -> list[dict[tuple[int, ...], list[int]]]:
    touching: dict[int, tuple[int, ...]] = {}
    for place, clue in enumerate(clues):
        alone = (place,)
        for cell in clue.cells:
            touching[cell] = touching[cell] + alone if cell in touching else alone
    groups_of: list[dict[tuple[int, ...], list[int]]] = [{} for _ in clues]
    for cell, places in touching.items():
        cells = groups_of[places[0]].get(places)
        if cells:
            cells.append(cell)
        else:
            cells = [cell]
            for place in places:
                groups_of[place][places] = cells
    return groups_of


def _walk(
    first: int,
    clues: Sequence[Clue],
    groups_of: list[dict[tuple[int, ...], list[int]]],
    room: list[int],
) -> Component:
    """Order one component's groups for filling. Consumes its entries in `groups_of` and `room`."""
    component = Component([], [])
    newest_field = 1 << _TOTAL_BITS
    fields = {first: newest_field}
    spare_fields: list[int] = []
    while fields:
        # Finish the clue with the fewest cells left: fewer open clues mean fewer states.
        current = min(fields, key=room.__getitem__)
        places, cells = groups_of[current].popitem()
        size = len(cells)
        one_mine = most = least = finished = 0
        freed = []
        for place in places:
            if place != current:
                del groups_of[place][places]
            if place in fields:
                field = fields[place]
            elif spare_fields:
                field = fields[place] = spare_fields.pop()
            else:
                field = fields[place] = newest_field = newest_field << _FIELD_BITS
            need = clues[place].need
            left = room[place] = room[place] - size
            one_mine += field
            most += need * field
            if need > left:
                least += (need - left) * field
            if not left:
                finished += need * field
                freed.append(fields.pop(place))
                component.clues.append(clues[place])
        spare_fields += freed
        guards = one_mine * _GUARD
        component.groups.append(
            Group(cells, one_mine, guards - one_mine - most, guards - least, finished)
        )
    return component


class Tally:
    """A component's placements. `totals` maps a number of mines to the ways to place that many.

    `odds` gives weights for a mine and a safe cell. With them, all placements are summed under
    the key 0. That is far cheaper on a long frontier, but ignores the board's total of mines.
    """

    def __init__(
        self, component: Component, budget: Budget, odds: tuple[int, int] | None = None
    ) -> None:
        self._groups = component.groups
        self._choices = _weighted_binomials(*odds) if odds else _BINOMIALS
        self._counted = counted = 0 if odds else 1
        # The states before each group, and the ways to reach them: lists take less room than dicts.
        self._layers: list[tuple[list[int], list[int]]] = []
        layer = {0: 1}
        bits, bits_for_a_cell = 0, sum(odds).bit_length() if odds else 1
        for cells, one_mine, too_many, enough, finished in self._groups:
            choices = self._choices[len(cells)]
            # Larger integers take more time and memory, so they cost more steps.
            bits += bits_for_a_cell * len(cells)
            budget.spend(len(layer) * len(choices) * (1 + (bits >> 10)))
            guards = one_mine * _GUARD
            one_mine += counted
            following: dict[int, int] = {}
            for state, ways in layer.items():
                for choice in choices:
                    if (state + too_many) & guards:
                        break
                    if (state + enough) & guards == guards:
                        after = state - finished
                        following[after] = following.get(after, 0) + ways * choice
                    state += one_mine
            self._layers.append(([*layer], [*layer.values()]))
            layer = following
        self.totals = layer
        self.size = bits // bits_for_a_cell  # in cells

    def write_risks(self, weights: dict[int, int], risk: dict[int, float]) -> None:
        """Give each cell its risk, where `weights` says how likely each total is elsewhere."""
        everything = sum([ways * weights[total] for total, ways in self.totals.items()])
        futures = weights
        for group, layer in zip(reversed(self._groups), reversed(self._layers), strict=True):
            cells, one_mine, _, _, finished = group
            one_mine += self._counted
            choices = self._choices[len(cells)]
            earlier = {}
            mined = 0
            for state, ways in zip(*layer):  # noqa: B905 (the keyword costs time here)
                after = state - finished
                future = future_mines = mines = 0
                for choice in choices:
                    if after in futures:
                        weight = futures[after] * choice
                        future += weight
                        future_mines += weight * mines
                    after += one_mine
                    mines += 1  # noqa: SIM113 (enumerate is slower, in the hottest loop)
                if future:
                    earlier[state] = future
                    mined += ways * future_mines
            futures = earlier
            chance = ratio(mined, everything * len(cells))
            for cell in cells:
                risk[cell] = chance

    def draw(self, total: int, random: Random) -> list[int]:
        """The mines of one placement with this total, each being equally likely. Needs no odds."""
        state, mines = total, []
        for group, layer in zip(reversed(self._groups), reversed(self._layers), strict=True):
            cells, one_mine, _, _, finished = group
            ways_to = dict(zip(*layer, strict=True))
            before = [state + finished - count * (one_mine + 1) for count in range(len(cells) + 1)]
            choices = enumerate(self._choices[len(cells)])
            weights = {count: ways_to.get(before[count], 0) * ways for count, ways in choices}
            count = weighted_choice(weights, random)
            mines += random.sample(cells, count)
            state = before[count]
        return mines


def weighted_choice(weights: dict[int, int], random: Random) -> int:
    """A key, by its weight. `Random.choices` would turn these huge integers into floats."""
    limits = list(accumulate(weights.values()))
    return list(weights)[bisect(limits, random.randrange(limits[-1]))]


def ratio(part: int, whole: int) -> float:
    """`part / whole`, except that rounding never turns an uncertain chance into 0 or 1."""
    chance = part / whole
    return chance if 0.0 < chance < 1.0 or part in (0, whole) else doubtful(chance)


def doubtful(chance: float) -> float:
    """Clamp a chance to lie strictly between 0 and 1, which are reserved for proven cells."""
    return min(max(chance, _LEAST_RISK), _MOST_RISK)


def _weighted_binomials(mine: int, safe: int) -> Choices:
    return [
        [ways * mine**mines * safe ** (size - mines) for mines, ways in enumerate(row)]
        for size, row in enumerate(_BINOMIALS)
    ]
