"""Pieces that several admin pages print."""

from datetime import datetime
from typing import Any

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.drawing.cells import board_rows
from games.models import Board
from games.selectors.inspection import Sight

NOTHING = "–"


def moment(when: datetime | None) -> str:
    return f"{when:%Y-%m-%d %H:%M}" if when else NOTHING


def list_link(route: str, text: str, **lookups: object) -> SafeString:
    url = reverse(f"admin:{route}_changelist", query={k: str(v) for k, v in lookups.items()})
    return format_html('<a href="{}">{}</a>', url, text)


def board_context(board: Board, sight: Sight) -> dict[str, Any]:
    """For `admin/partials/board.html`."""
    rows = board_rows("still", board.grid, sight.cells) if sight.cells else []
    return {"board": board, "rows": rows, "sight": sight}
