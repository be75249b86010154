"""Keeping a fair board's promise through a batch of moves. It stores nothing."""

from games.engine.minefield import Minefield
from games.players import Player
from games.services.solver_calls import decide_for
from games.services.step import DecisionNeeded, Decisions
from games.solver.fairness import needs_deciding


def decide_guesses(player: Player, needed: DecisionNeeded) -> Decisions:
    """Play the batch ahead, and move the mines where a guess calls for it.

    The last layout fits every position on the way, so the whole batch can then be made on it.
    """
    setup, cells, moves = needed
    assert setup.layout is not None
    layout, rulings = setup.layout, {}
    field = Minefield(setup.grid, setup.mine_count, setup.rules, layout, cells)
    for place, move in enumerate(moves):
        if needs_deciding(layout, field, move, setup.is_strict):
            targets = field.aimed_at(move)
            layout, ruling = decide_for(player, layout, field.cells, targets, setup.is_strict)
            field = Minefield(setup.grid, setup.mine_count, setup.rules, layout, field.cells)
            if ruling:
                rulings[place] = ruling
        field.apply(move)
        if field.ended:
            break
    return Decisions(needed, layout, rulings)
