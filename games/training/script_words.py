"""The analysis board's messages for its scripts, in addition to the game's."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext


def for_analysis() -> dict[str, object]:
    def board(count: int) -> str:
        size = ngettext(
            "%(width)s × %(height)s, %(count)s mine",
            "%(width)s × %(height)s, %(count)s mines",
            count,
        )
        return _("Minefield, %(board)s") % {"board": size}

    return {
        "boardWithOneMine": board(1),
        "boardWithMines": board(2),
        "badSides": _("The width and the height are each from %(least)s to %(most)s."),
        "badMines": _("A board of %(width)s × %(height)s holds from 1 to %(most)s mines."),
        "notOpened": _("%(name)s was not opened. %(reason)s"),
        "tooLarge": _("The file is over %(size)s kB, which is too large for a position."),
        "undone": _("Undone."),
        "redone": _("Redone."),
    }
