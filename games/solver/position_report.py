"""The analysis board's results for a position that a player has set up, which may be impossible."""

from contextlib import suppress
from typing import NamedTuple

from games.engine.position import Position
from games.phrases import Phrase, ngettext
from games.phrases import gettext as _
from games.solver.conflicts import Conflict, conflict_in
from games.solver.errors import ContradictionError, NothingToRevealError
from games.solver.hints import Hint, hint
from games.solver.probabilities import Analysis, analyse
from games.solver.reasons import Number
from games.solver.wording.terms import number_list


class PositionReport(NamedTuple):
    analysis: Analysis
    hint: Hint | None  # None if there is nothing to reveal


class Impossible(NamedTuple):
    text: Phrase
    clues: list[int]


def report_on(position: Position) -> PositionReport | Impossible:
    try:
        analysis = analyse(position)
    except ContradictionError as error:
        conflict = conflict_in(position)
        if conflict and conflict.clues:
            return Impossible(_in_words(conflict, position), conflict.clues)
        return Impossible(error.args[0], [])
    with suppress(NothingToRevealError):
        return PositionReport(analysis, hint(position, analysis))
    return PositionReport(analysis, None)


def _in_words(conflict: Conflict, position: Position) -> Phrase:
    numbers = number_list(Number.at(cell, position) for cell in conflict.clues)
    if conflict.needs_total:
        return ngettext(
            "This position is impossible: no layout with a total of %(count)s mine fits "
            "%(numbers)s.",
            "This position is impossible: no layout with a total of %(count)s mines fits "
            "%(numbers)s.",
            position.mine_count,
            numbers=numbers,
        )
    return _("This position is impossible: no layout of mines fits %(numbers)s.", numbers=numbers)
