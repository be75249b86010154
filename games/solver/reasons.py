"""A short reason why a cell is safe, as plain data to store now and put into words later."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from games.engine.grid import Point
from games.engine.position import HIT, NUMBERS, Position
from games.solver.frontier import Clue
from games.solver.inference import Inference, Kind


class Number(NamedTuple):
    """A clue as the player sees it."""

    number: int
    clue: Point

    @classmethod
    def at(cls, cell: int, position: Position) -> Self:
        return cls(NUMBERS.index(position.cells[cell]), position.grid.point(cell))


@dataclass(frozen=True, slots=True)
class SafeReason:
    """The last step of the argument for `safe`."""

    safe: Point
    kind: Kind
    numbers: tuple[Number, ...] = ()
    # For one clue, its mines. For two or three, the shared cells that hold the last clue's mines.
    cells: tuple[Point, ...] = ()
    mine_count: int = 0  # among those cells

    @classmethod
    def of(cls, safe: int, last: Inference, position: Position) -> Self:
        point = position.grid.point
        if last.kind.uses_total:
            return cls(point(safe), last.kind)
        numbers = tuple(Number.at(clue.cell, position) for clue in last.clues)
        if last.kind is Kind.CASES:
            return cls(point(safe), last.kind, numbers)
        *others, clue = last.clues
        if others:
            cells = {cell for other in others for cell in other.cells if cell in clue.cells}
            mine_count = clue.need - len(last.premises)
        else:
            cells = {*last.premises, *hits_around(clue, position)}
            mine_count = len(cells)
        return cls(point(safe), last.kind, numbers, points(cells, position), mine_count)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """Undoes `dataclasses.asdict` and a trip through JSON."""
        return cls(
            Point(*data["safe"]),
            Kind(data["kind"]),
            tuple(Number(number, Point(*clue)) for number, clue in data["numbers"]),
            tuple(Point(*cell) for cell in data["cells"]),
            data["mine_count"],
        )


def hits_around(clue: Clue, position: Position) -> list[int]:
    return [cell for cell in position.grid.neighbours(clue.cell) if position.cells[cell] == HIT]


def points(cells: Collection[int], position: Position) -> tuple[Point, ...]:
    """In reading order."""
    return tuple(map(position.grid.point, sorted(cells)))
