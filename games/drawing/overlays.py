"""What is drawn over the cells: the start cell, a hint's cells and the risks."""

from collections import defaultdict

from games.engine.figures import percentage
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


def cell_attributes(game: Game, hint: Hint | None, risks: dict[int, float]) -> dict[int, str]:
    attributes: dict[int, str] = defaultdict(str)
    if game.start_cell is not None and not game.has_started:
        attributes[game.start_cell] += " data-start"
    for index, role in hint_roles(hint).items() if hint else ():
        attributes[index] += f' data-hint="{role}"'
    for index, risk in risks.items():
        attributes[index] += f' data-risk="{whole_percent(risk)}"'
    return attributes
