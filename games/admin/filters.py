"""The lists' filters."""

from typing import Any

from django.db.models import Q
from django.http import HttpRequest

from games.engine.laying import Logic
from games.engine.sizes import PRESETS
from games.models import Size, Status
from games.modes import MODES
from minesweeper_site.common.admin.filters import ConditionFilter


class ResultFilter(ConditionFilter):
    title = parameter_name = "result"
    conditions = {
        "won": Q(status=Status.WON),
        "lost": Q(status=Status.LOST),
        "given-up": Q(status=Status.GIVEN_UP),
        "unfinished": Q(ended_at=None),
    }


class ModeFilter(ConditionFilter):
    title, parameter_name = "kind", "origin__exact"

    @property
    def conditions(self) -> dict[str, Q]:  # type: ignore[override]
        return {origin: mode.games() for origin, mode in MODES.items()}

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(origin, mode.label) for origin, mode in MODES.items()]


class OwnerFilter(ConditionFilter):
    title = parameter_name = "player"
    # Not `user=None`, for which SQLite would fetch and sort every guest's games.
    conditions = {
        "account": Q(guest_key="", team=None),
        "guest": ~Q(guest_key=""),
        "team": Q(team__isnull=False),
    }


_PRESET_BOARDS = {
    size: Q(width=grid.width, height=grid.height, mine_count=mine_count)
    for size, (grid, mine_count, _) in PRESETS.items()
}
_PRESET_BOARDS[Size.EVIL] &= Q(logic=Logic.DEEP)  # Evil is more than a shape


class BoardSizeFilter(ConditionFilter):
    title = parameter_name = "size"
    conditions = {**_PRESET_BOARDS, "other": Q(*(~each for each in _PRESET_BOARDS.values()))}


class BoardSourceFilter(ConditionFilter):
    title = parameter_name = "source"
    conditions = {
        "new-game": Q(day=None) & ~Q(start=""),
        "daily": Q(day__isnull=False),
        "imported": Q(start=""),
    }
