"""A second opinion that shares no code and no method with the solver.

A constraint is `(cells, mines)`: so many of those cells are mines. The checker branches on one
cell at a time, and only ever asks which totals of mines are possible.
"""

from collections import Counter
from functools import lru_cache
from itertools import combinations


@lru_cache(maxsize=4)
def neighbourhoods(width, height):
    return [
        frozenset(
            (y + dy) * width + x + dx
            for dy in (-1, 0, 1)
            for dx in (-1, 0, 1)
            if (dx or dy) and 0 <= x + dx < width and 0 <= y + dy < height
        )
        for y in range(height)
        for x in range(width)
    ]


def brute_force(position):
    """Every layout that fits a small position, as a set of the covered cells that are mines."""
    covered = covered_cells(position)
    rules = constraints(position, numbered_cells(position))
    count = position.mine_count - position.cells.count("*")
    layouts = map(frozenset, combinations(covered, count)) if count >= 0 else []
    return [mines for mines in layouts if all(len(mines & cells) == n for cells, n in rules)]


def is_sealed(position, layouts, cell):
    """Whether the cell is in a sealed 50/50, by trying each way in which two layouts differ.

    The cells that differ must take just two placements. Swapping one for the other must turn each
    layout into another, in which every other cell shows the same, whether it is revealed or not.
    """
    around, fitting = neighbourhoods(position.grid.width, position.grid.height), set(layouts)
    cells = [each for each, shown in enumerate(position.cells) if shown != "*"]

    def shown_outside(swapped, mines):
        return [c in mines or str(len(around[c] & mines)) for c in cells if c not in swapped]

    return any(
        len({mines & swapped for mines in layouts}) == 2
        and all(mines ^ swapped in fitting for mines in layouts)
        and all(shown_outside(swapped, m) == shown_outside(swapped, m ^ swapped) for m in layouts)
        for swapped in (layouts[0] ^ other for other in layouts)
        if cell in swapped
    )


def covered_cells(position):
    return {cell for cell, shown in enumerate(position.cells) if shown in "#m?"}


def numbered_cells(position):
    return [cell for cell, shown in enumerate(position.cells) if shown in ".12345678"]


def constraints(position, clues):
    around = neighbourhoods(position.grid.width, position.grid.height)
    shown = position.cells
    return [
        (
            frozenset(cell for cell in around[clue] if shown[cell] in "#m?"),
            ".12345678".index(shown[clue]) - sum(shown[cell] == "*" for cell in around[clue]),
        )
        for clue in clues
    ]


def given(rules, mines=frozenset(), safe=frozenset()):
    return [(cells - mines - safe, n - len(cells & mines)) for cells, n in rules]


def possible(rules, unknown=None, total=None):
    """Whether a placement meets the constraints and, if given, puts `total` mines in `unknown`."""
    totals = _totals(frozenset(rules))
    if total is None:
        return bool(totals)
    elsewhere = len(unknown.difference(*(cells for cells, _ in rules)))
    return any(0 <= total - placed <= elsewhere for placed in totals)


@lru_cache(maxsize=20_000)
def _totals(rules):
    if any(not 0 <= n <= len(cells) for cells, n in rules):
        return frozenset()
    rules = [rule for rule in rules if rule[0]]
    if not rules:
        return frozenset({0})
    for cells, n in rules:
        if n in (0, len(cells)):
            rest = given(rules, mines=cells) if n else given(rules, safe=cells)
            return frozenset(n + placed for placed in _totals(frozenset(rest)))
    joined, apart = _split(rules)
    if apart:
        here = _totals(frozenset(joined))
        return frozenset(a + b for a in here for b in _totals(frozenset(apart)))
    [(busiest, _)] = Counter(cell for cells, _ in rules for cell in cells).most_common(1)
    if_mine = _totals(frozenset(given(rules, mines={busiest})))
    return _totals(frozenset(given(rules, safe={busiest}))) | {placed + 1 for placed in if_mine}


def _split(rules):
    joined, apart = [rules[0]], rules[1:]
    for cells, _ in joined:
        joined += [rule for rule in apart if rule[0] & cells]
        apart = [rule for rule in apart if not rule[0] & cells]
    return joined, apart


def clears(layout, first):
    """Whether logic alone clears a layout."""
    return not _left_covered(layout, first, [_singles, _subsets, _by_search])


def level_of(layout, first):
    """The level of logic of a layout that needs no guess. None if it is between two levels."""
    if not _left_covered(layout, first, [_singles]):
        return "simple"
    if not (left := _left_covered(layout, first, [_singles, _pairs])):
        return "patterns"
    return "deep" if 10 * left >= layout.grid.area - layout.mine_count else None


def _left_covered(layout, first, methods):
    """The safe cells that these methods leave. It looks under a cell only once that is proven."""
    around = neighbourhoods(layout.grid.width, layout.grid.height)
    unknown, mines, numbers = set(range(layout.grid.area)), set(), {}
    safe = {first}
    while True:
        for cell in safe:
            assert not layout.mined[cell], "the checker revealed a mine"
            numbers[cell] = sum(layout.mined[other] for other in around[cell])
        unknown -= safe
        left = layout.mine_count - len(mines)
        if left in (0, len(unknown)):
            return 0
        numbers = {cell: n for cell, n in numbers.items() if not unknown.isdisjoint(around[cell])}
        rules = {(around[c] & unknown, n - len(around[c] & mines)) for c, n in numbers.items()}
        for method in methods:
            found, safe = method(rules, unknown, left)
            if found or safe:
                break
        else:
            return len(unknown) - left
        mines |= found
        unknown -= found


def _singles(rules, _unknown, _left):
    return _obvious(rules)


def _subsets(rules, _unknown, _left):
    return _obvious(_differences(rules))


def _pairs(rules, _unknown, _left):
    """Try each number of mines in the cells that two constraints share."""
    certain = []
    for (one, n), (other, m) in combinations(rules, 2):
        if shared := one & other:
            own, theirs = one - shared, other - shared
            counts = range(len(shared) + 1)
            fitting = [k for k in counts if 0 <= n - k <= len(own) and 0 <= m - k <= len(theirs)]
            if len(fitting) == 1:
                certain += [(shared, fitting[0]), (own, n - fitting[0]), (theirs, m - fitting[0])]
    return _obvious(certain)


def _by_search(rules, unknown, left):
    return set(), _refuted(rules, unknown, left)


def _obvious(rules):
    mines = {cell for cells, n in rules if n == len(cells) for cell in cells}
    return mines, {cell for cells, n in rules if n == 0 for cell in cells}


def _differences(rules):
    return [(big - small, m - n) for small, n in rules for big, m in rules if small < big]


def _refuted(rules, unknown, left):
    """Cells that cannot be mines."""
    beside = {cell for cells, _ in rules for cell in cells}
    interior = unknown - beside

    def can_be_mine(cell):
        return possible(given(rules, mines={cell}), unknown - {cell}, left - 1)

    if interior and not can_be_mine(min(interior)):
        return interior
    return next(({cell} for cell in beside if not can_be_mine(cell)), set())


def settled_cells(position):
    """The covered cells that are safe in every layout that fits, and those that never are."""
    rules, covered = constraints(position, numbered_cells(position)), covered_cells(position)
    safe, mines = set(), set()
    while any(news := _obvious(rules)):  # which keeps the search below short on a large board
        mines, safe, rules = mines | news[0], safe | news[1], given(rules, *news)
    rules, covered = [rule for rule in rules if rule[0]], covered - safe - mines
    left = position.mine_count - position.cells.count("*") - len(mines)
    interior = covered.difference(*(cells for cells, _ in rules))
    for alike in [*({cell} for cell in covered - interior), *([interior] if interior else [])]:
        one = {min(alike)}
        if not possible(given(rules, mines=one), covered - one, left - 1):
            safe |= alike
        elif not possible(given(rules, safe=one), covered - one, left):
            mines |= alike
    return safe, mines


def check_steps(position, steps, uses_total):
    """Each conclusion must follow from its step's clues and the conclusions before it."""
    mines, safe = frozenset(), frozenset()
    for step in steps:
        rules = given(constraints(position, step.clues), mines, safe)
        unknown = covered_cells(position) - mines - safe
        left = position.mine_count - position.cells.count("*") - len(mines)
        assert possible(rules, unknown, left), "anything would follow from a contradiction"
        for cell in set(step.safe) - safe:
            total = left - 1 if uses_total(step) else None
            assert cell in unknown, step
            assert not possible(given(rules, mines={cell}), unknown - {cell}, total), step
        for cell in set(step.mines) - mines:
            total = left if uses_total(step) else None
            assert cell in unknown, step
            assert not possible(given(rules, safe={cell}), unknown - {cell}, total), step
        mines, safe = mines.union(step.mines), safe.union(step.safe)
    return safe
