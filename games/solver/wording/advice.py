"""What a hint says beside its proof, or in place of one."""

from collections.abc import Sequence

from games.engine.grid import Point
from games.phrases import Phrase, ngettext
from games.phrases import gettext as _
from games.solver.wording.terms import cell_list, percent


def wrong_marks(marks: Sequence[Point], target: Point) -> Phrase:
    values = {"marks": cell_list(marks), "cell": target}
    if target in marks:
        return ngettext(
            "Your mark at %(marks)s is wrong: remove it, then reveal %(cell)s.",
            "Your marks at %(marks)s are wrong: remove them, then reveal %(cell)s.",
            len(marks),
            **values,
        )
    return ngettext(
        "Your mark at %(marks)s is wrong: remove it.",
        "Your marks at %(marks)s are wrong: remove them.",
        len(marks),
        **values,
    )


def guess(cell: Point, risk: float, is_exact: bool) -> Phrase:
    if is_exact:
        return _(
            "No cell is certain to be safe, so you have to guess. The best guess is %(cell)s: "
            "its risk of a mine is %(risk)s.",
            cell=cell,
            risk=percent(risk),
        )
    return _(
        "This position is too tangled to work out in full, and no safe cell was found. "
        "The best guess seems to be %(cell)s: its estimated risk of a mine is %(risk)s.",
        cell=cell,
        risk=percent(risk),
    )


def unproven_mark(cell: Point) -> Phrase:
    return _("Nothing proves your mark at %(cell)s: remove it to try that cell.", cell=cell)
