"""What is drawn over the cells: the start cell, a hint's cells, the risks and their authors."""

import json
import statistics
from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from games.drawing.cells import signature
from games.drawing.lighting import Lighting
from games.drawing.markup import cell_id
from games.engine.figures import percentage
from games.engine.grid import Grid
from games.engine.position import HIT, MARKED, NUMBERS, Position
from games.models import Game
from games.solver.probabilities import Analysis


def whole_percent(risk: float) -> int:
    """Rounded, but 0 and 100 only for a certainty."""
    percent = int(percentage(risk))
    return percent if risk in (0, 1) else min(max(percent, 1), 99)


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
    def has_safe_cell(self) -> bool:
        return 0 in self.percents.values()

    @property
    def has_guess(self) -> bool:
        return any(0 < percent < 100 for percent in self.percents.values())

    @property
    def interior_heat(self) -> str:
        return self.heat(min(self.interior))

    @property
    def attributes(self) -> dict[int, str]:
        return {
            index: f' data-risk="{percent}" data-heat="{self.heat(index)}"'
            for index, percent in self.percents.items()
        }

    def for_script(self, grid: Grid) -> str:
        cells = self.percents.items()
        return json.dumps({cell_id(grid.point(i)): [percent, self.heat(i)] for i, percent in cells})


def heat_map(position: Position, risks: dict[int, float]) -> HeatMap:
    percents = {index: whole_percent(risk) for index, risk in risks.items()}
    cells, around = position.cells, position.grid.neighbours
    far = [i for i in percents if not any(cells[other] in NUMBERS for other in around(i))]
    # Interior cells nearly always share one risk. One that differs gets its own label.
    usual = statistics.mode(percents[index] for index in far) if far else None
    return HeatMap(percents, frozenset(i for i in far if percents[i] == usual), usual)


def signatures(cells: str, authors: str | None) -> dict[int, str]:
    """Attributes that name the author of each mark and hit in a shared game."""
    signs = enumerate(authors or "")
    return {index: signature(sign) for index, sign in signs if cells[index] in (MARKED, HIT)}


def cell_attributes(game: Game, lighting: Lighting | None, risks: HeatMap | None) -> dict[int, str]:
    attributes: dict[int, str] = defaultdict(str)
    if game.start_cell is not None and not game.has_started:
        attributes[game.start_cell] += " data-start"
    attributes |= signatures(game.cells, game.authors)
    return joined(attributes, *(each.attributes for each in (lighting, risks) if each))


def joined(*layers: dict[int, str]) -> dict[int, str]:
    attributes: dict[int, str] = defaultdict(str)
    for layer in layers:
        for index, more in layer.items():
            attributes[index] += more
    return attributes


def risks_as_json(grid: Grid, analysis: Analysis) -> dict[str, object]:
    risks = list(map(analysis.risk.get, range(grid.area)))
    rows = [risks[start : start + grid.width] for start in range(0, grid.area, grid.width)]
    return {"risk": rows} if analysis.complete else {"risk": rows, "complete": False}
