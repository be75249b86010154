"""What is drawn over the cells: the start cell, a hint's cells, the risks and their authors."""

import statistics
from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from games.drawing.cells import signature
from games.engine.figures import percentage
from games.engine.position import HIT, MARKED, NUMBERS
from games.models import Game
from games.solver.hints import Hint


def whole_percent(risk: float) -> int:
    """Rounded, but 0 and 100 only for a certainty."""
    percent = int(percentage(risk))
    return percent if risk in (0, 1) else min(max(percent, 1), 99)


def hint_roles(hint: Hint) -> dict[int, str]:
    roles = {cell: "mine" for step in hint.steps for cell in step.mines}
    roles |= {cell: "clue" for step in hint.steps for cell in step.clues}
    return {**roles, hint.cell: "guess" if hint.risk else "safe"}


class HeatMap(NamedTuple):
    percents: dict[int, int]
    interior: frozenset[int]  # the cells that touch no number, which share one figure
    interior_percent: int | None
    bands: tuple[int, ...] = (0, 10, 20, 35, 60, 99, 100)  # their tops; heat.css colours them

    def heat(self, index: int) -> str:
        """The cell's `data-heat`: its band of colour, and whether it is in the interior."""
        band = str(bisect_left(self.bands, self.percents[index]))
        return f"{band} interior" if index in self.interior else band

    @property
    def interior_heat(self) -> str:
        return self.heat(min(self.interior))


def heat_map(game: Game, risks: dict[int, float]) -> HeatMap:
    percents = {index: whole_percent(risk) for index, risk in risks.items()}
    cells, around = game.cells, game.board.grid.neighbours
    far = [i for i in percents if not any(cells[other] in NUMBERS for other in around(i))]
    # Nearly always they are all alike. One that differs, as a promised first cell does, says so.
    usual = statistics.mode(percents[index] for index in far) if far else None
    return HeatMap(percents, frozenset(i for i in far if percents[i] == usual), usual)


def signatures(cells: str, authors: str | None) -> dict[int, str]:
    """For a shared game's marks and hits. A reveal shows its author only as it is made."""
    signs = enumerate(authors or "")
    return {index: signature(sign) for index, sign in signs if cells[index] in (MARKED, HIT)}


def cell_attributes(game: Game, hint: Hint | None, risks: HeatMap | None) -> dict[int, str]:
    attributes: dict[int, str] = defaultdict(str)
    if game.start_cell is not None and not game.has_started:
        attributes[game.start_cell] += " data-start"
    attributes |= signatures(game.cells, game.authors)
    for index, role in hint_roles(hint).items() if hint else ():
        attributes[index] += f' data-hint="{role}"'
    if risks:
        for index, percent in risks.percents.items():
            attributes[index] += f' data-risk="{percent}" data-heat="{risks.heat(index)}"'
    return attributes
