"""Inferences from one clue, two clues or the total, each recording the cells that it depends on.

A hint stops at the first safe cell, so its earlier steps only find mines. The argument for one
given cell may also pass through safe cells.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from games.engine.grid import Grid
from games.engine.position import HIT, UNREVEALED, Position
from games.solver.frontier import Clue, read_clues
from games.solver.inference import Inference, Kind

# Each round can use the mines proven in the one before. A player could not follow a longer chain.
_MOST_ROUNDS = 8


class _ObviousProofs(Mapping[int, list[Inference]]):
    """The proofs of each mine that a single clue shows.

    Late in a game there are hundreds, and an argument cites only a few. So each is built on demand.
    """

    def __init__(self, grid: Grid, clues: Iterable[Clue]) -> None:
        self._grid = grid
        self._full_clues = {clue.cell: clue for clue in clues if clue.need == len(clue.cells)}
        self._built: dict[int, Inference] = {}
        self.mines = frozenset({cell for clue in self._full_clues.values() for cell in clue.cells})

    def __getitem__(self, cell: int) -> list[Inference]:
        if cell not in self.mines:
            raise KeyError(cell)
        around = sorted(self._full_clues.keys() & self._grid.neighbours(cell))
        return list(map(self._proof_at, around))

    def __contains__(self, cell: object) -> bool:
        return cell in self.mines

    def __iter__(self) -> Iterator[int]:
        return iter(self.mines)

    def __len__(self) -> int:
        return len(self.mines)

    def _proof_at(self, cell: int) -> Inference:
        if cell not in self._built:  # inferences are compared by identity
            clue = self._full_clues[cell]
            self._built[cell] = Inference(Kind.ONE_CLUE, (clue,), mines=clue.cells)
        return self._built[cell]


class Deduction:
    """The mines proven so far in a position, and how."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self.clues = read_clues(position)
        obvious = _ObviousProofs(position.grid, self.clues)
        self.obvious_mines = obvious.mines  # those that one clue proves
        self.mines = set(obvious.mines)
        self._safe: set[int] = set()
        self._rounds: list[Mapping[int, list[Inference]]] = [obvious]

    @cached_property
    def touching(self) -> dict[int, list[Clue]]:
        touching = defaultdict(list)
        for clue in self.clues:
            for cell in clue.cells:
                touching[cell].append(clue)
        return touching

    @cached_property
    def clue_at(self) -> dict[int, Clue]:
        return {clue.cell: clue for clue in self.clues}

    @property
    def mines_left(self) -> int:
        return self.position.mine_count - self.position.cells.count(HIT) - len(self.mines)

    def unknown(self) -> list[int]:
        cells = enumerate(self.position.cells)
        return [cell for cell, shown in cells if shown in UNREVEALED and cell not in self.mines]

    def open_clues(self) -> list[Clue]:
        """The clues that touch a cell not proven to be a mine."""
        return [clue for clue in self.clues if not self.mines.issuperset(clue.cells)]

    def safe_by_clues(self, among: Collection[int] | None = None) -> list[Inference]:
        """The simplest ways to a safe cell by one clue or two, finding mines along the way."""

        def wanted(inferences: list[Inference]) -> list[Inference]:
            return [
                inference
                for inference in inferences
                if any(among is None or cell in among for cell in inference.safe)
            ]

        clues = self.open_clues()
        for _ in range(_MOST_ROUNDS):
            if found := wanted(self._by_one_clue(clues)):
                return found
            by_pairs = self._by_two_clues(clues)
            if found := wanted(by_pairs):
                return found
            clues = self._touching_any(self._record(each for each in by_pairs if each.mines))
        return wanted(self._by_one_clue(clues))

    def mine_by_clues(self, cell: int) -> list[Inference]:
        """The simplest ways to show by one clue or two that a cell is a mine."""
        clues = self.open_clues()
        while cell not in self.mines and len(self._rounds) <= _MOST_ROUNDS:
            by_pairs = self._by_two_clues(clues)
            clues = self._touching_any(self._record(each for each in by_pairs if each.mines))
        return self._proofs_of([cell])

    def by_single_clues(self, among: Collection[int]) -> list[Inference]:
        """Settle one of the cells by one-clue steps that alternate safe cells and mines."""
        for _ in range(_MOST_ROUNDS):
            settled = self._record(self._by_one_clue(self.open_clues()))
            if found := self._proofs_of(among):
                return found
            if not self._record(self._left_no_room(self._touching_any(settled))):
                break
            if found := self._proofs_of(among):
                return found
        return []

    def _proofs_of(self, cells: Collection[int]) -> list[Inference]:
        proofs = (proof for each in self._rounds for cell in cells for proof in each.get(cell, ()))
        return list(dict.fromkeys(proofs))

    def _left_no_room(self, clues: list[Clue]) -> Iterator[Inference]:
        for clue in clues:
            rest = tuple(cell for cell in clue.cells if cell not in self._safe)
            if len(rest) == clue.need:
                yield Inference(Kind.ONE_CLUE, (clue,), frozenset(clue.cells) - {*rest}, mines=rest)

    def safe_by_total(self) -> list[Inference]:
        """Clues that share no cell and need every mine that is left make all other cells safe."""
        rests = [(clue.without(self.mines), clue) for clue in self.open_clues()]
        for order in (
            sorted(rests, key=lambda pair: (-pair[0].need, len(pair[0].cells))),
            sorted(rests, key=lambda pair: len(pair[0].cells) / max(pair[0].need, 1)),
        ):
            taken: set[int] = set()
            cited, needed = [], 0
            for rest, clue in order:
                if rest.need and taken.isdisjoint(rest.cells):
                    taken.update(rest.cells)
                    cited.append(clue)
                    needed += rest.need
            if needed == self.mines_left and (
                safe := tuple(cell for cell in self.unknown() if cell not in taken)
            ):
                # A mine beside just one of the clues is counted once, proven or not.
                beside = Counter(cell for clue in cited for cell in clue.cells)
                premises = frozenset(mine for mine in self.mines if beside[mine] != 1)
                return [Inference(Kind.TOTAL, tuple(sorted(cited)), premises, safe)]
        return []

    def argument(self, last: Inference) -> list[Inference]:
        """`last`, after the inferences that its premises need and no others."""
        steps = [last]
        wanted = set(last.premises)
        for proofs in reversed(self._rounds):
            for inference in _cover(wanted & proofs.keys(), proofs):
                steps.append(inference)
                wanted.difference_update(inference.settled)
                wanted |= inference.premises
        if last.kind.uses_total:
            # The player subtracts every mine that the proof has shown, even those it did not need.
            proven = frozenset(mine for inference in steps[1:] for mine in inference.mines)
            steps[0] = replace(last, premises=proven)
        return steps[::-1]

    def _record(self, inferences: Iterable[Inference]) -> list[int]:
        """Record one round of inferences, and return the cells that it newly settles."""
        proofs: dict[int, list[Inference]] = {}
        for inference in inferences:
            for cell in inference.settled:
                if cell not in self.mines and cell not in self._safe:
                    proofs.setdefault(cell, []).append(inference)
        self._rounds.append(proofs)
        for cell, (proof, *_) in proofs.items():
            (self.mines if proof.mines else self._safe).add(cell)
        return list(proofs)

    def _touching_any(self, cells: list[int]) -> list[Clue]:
        return list({clue: None for cell in cells for clue in self.touching[cell]})

    def _by_one_clue(self, clues: list[Clue]) -> list[Inference]:
        found = []
        for clue in clues:
            known = self.mines.intersection(clue.cells)
            if len(known) == clue.need < len(clue.cells):
                safe = tuple([cell for cell in clue.cells if cell not in known])
                found.append(Inference(Kind.ONE_CLUE, (clue,), frozenset(known), safe))
        return found

    def _by_two_clues(self, clues: list[Clue]) -> list[Inference]:
        """Find pairs where `high` must put into the shared cells all that `low` can take."""
        found = []
        mines, touching = self.mines, self.touching
        for low in clues:
            lows = set(low.cells)
            for high in {other: None for cell in lows - mines for other in touching[cell]}:
                own = lows.difference(high.cells)
                known = own & mines
                highs_own = len(high.cells) - len(lows) + len(own)
                # If `low` already has all its mines, the one-clue rule gives a simpler proof.
                if not high.need - highs_own == low.need - len(known) > 0:
                    continue
                premises = frozenset(known)
                if safe := tuple(sorted(own - known)):
                    found.append(Inference(Kind.TWO_CLUES, (high, low), premises, safe))
                if not mines.issuperset(rest := tuple(sorted(set(high.cells) - lows))):
                    found.append(Inference(Kind.TWO_CLUES, (high, low), premises, mines=rest))
        return found


def _cover(wanted: set[int], proofs: Mapping[int, list[Inference]]) -> list[Inference]:
    """A few inferences that between them prove the wanted cells, with none redundant."""
    chosen = []
    missing = set(wanted)
    for cell in sorted(wanted, key=lambda cell: (len(proofs[cell]), cell)):
        if cell in missing:
            best = min(
                proofs[cell],
                key=lambda proof: (
                    -len(missing.intersection(proof.settled)),
                    len(proof.premises),
                    len(proof.settled),
                ),
            )
            chosen.append(best)
            missing.difference_update(best.settled)
    if len(chosen) < 2:
        return chosen
    times_proven = Counter(cell for inference in chosen for cell in inference.settled)
    needed = []
    for inference in reversed(chosen):
        if all(times_proven[cell] > 1 for cell in wanted.intersection(inference.settled)):
            times_proven.subtract(inference.settled)
        else:
            needed.append(inference)
    return needed
