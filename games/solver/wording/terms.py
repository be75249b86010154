"""Percentages and lists of cells, as values for the sentences' placeholders."""

from collections.abc import Iterable

from games.engine.figures import percentage
from games.engine.grid import Point
from games.phrases import Phrase, listing, ngettext
from games.phrases import gettext as _
from games.solver.reasons import Number

_MOST_LISTED = 8
_LISTED_OF_MANY = 4


def percent(chance: float) -> Phrase:
    """A whole percentage, except that an uncertain chance never shows as 0% or 100%."""
    if 0 < chance < 0.01:
        return _("under %(percent)s%%", percent=1)
    if 0.99 < chance < 1:
        return _("over %(percent)s%%", percent=99)
    return _("%(percent)s%%", percent=int(percentage(chance)))


def cell_list(points: Iterable[Point]) -> object:
    names: list[object] = [*points]
    if len(names) > _MOST_LISTED:
        rest = len(names) - _LISTED_OF_MANY
        names[_LISTED_OF_MANY:] = [ngettext("%(count)s more cell", "%(count)s more cells", rest)]
    return listing(names)


def number_list(numbers: Iterable[Number]) -> object:
    # Translators: A revealed number and its cell, as an item of a list within a sentence.
    names = [_("the %(number)s at %(clue)s", **number._asdict()) for number in numbers]
    if len(names) > _MOST_LISTED:
        rest = len(names) - _LISTED_OF_MANY
        names[_LISTED_OF_MANY:] = [
            ngettext("%(count)s more number", "%(count)s more numbers", rest)
        ]
    return listing(names)
