"""How a ranked win compares with the player's best, in words."""

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.drawing.words import duration
from games.models import BoardKind, Size
from games.selectors.tables import Leaderboard
from games.selectors.wins import Placing

_MARGINS = {
    "first": _("Your first ranked time."),
    "level": _("Level with your best."),
    "faster": _("%(time)s under your old best."),
    "slower": _("%(time)s behind your best."),
}
_NO_FLAG_MARGINS = {
    "first": _("Your first no-flag time."),
    "level": _("Level with your no-flag best."),
    "faster": _("%(time)s under your old no-flag best."),
    "slower": _("%(time)s behind your no-flag best."),
}


def margin(placing: Placing) -> str:
    texts = _NO_FLAG_MARGINS if placing.leaderboard.no_flag else _MARGINS
    ms = placing.margin_ms
    if ms is None:
        return str(texts["first"])
    if abs(ms) < 10:  # times show hundredths
        return str(texts["level"])
    return texts["faster" if ms < 0 else "slower"] % {"time": duration(abs(ms))}


def table_address(board: Leaderboard, by: str = "") -> str:
    query = {"size": board.size}
    if board.board_kind != BoardKind.ORDINARY and board.size != Size.EVIL:
        query["start"] = board.board_kind
    if board.no_flag:
        query["flags"] = "none"
    if by:
        query["by"] = by
    return reverse("leaderboard", query=query)
