from contextlib import suppress
from datetime import date
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from games import access
from games.admin.drawn_board import board_context
from games.admin.filters import BoardSizeFilter, BoardSourceFilter
from games.engine.laying import Logic
from games.models import Board
from games.players import Player
from minesweeper_site.common.admin.display import NOTHING, list_link, moment
from minesweeper_site.common.admin.lists import ReadOnlyListAdmin
from minesweeper_site.common.english import counted


@admin.register(Board)
class BoardAdmin(ReadOnlyListAdmin[Board]):
    """No column or field shows the mines. Only `games.access` may hand them out."""

    list_display = ["number", "shape", "laid", "daily", "created"]
    list_display_links = ["number", "shape"]
    list_filter = [BoardSizeFilter, "start", BoardSourceFilter]
    links_to = {"played_in": ["games.game"]}
    date_hierarchy = "created_at"
    ordering = ["-created_at"]
    sortable_by = ["created"]
    search_fields = ["id"]
    search_help_text = "A board's number, a game's ID, or a daily board's day as YYYY-MM-DD."
    fieldsets = [
        ("Board", {"fields": ["number", "shape", "laid", "daily", "created", "played_in"]})
    ]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Board], search_term: str
    ) -> tuple[QuerySet[Board], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        with suppress(ValueError):
            return queryset.filter(pk=int(term)), False
        with suppress(ValueError):
            return queryset.filter(day=date.fromisoformat(term)), False
        return queryset.filter(games__public_id=term.lower()), False

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        board = context["original"]
        context |= board_context(board, access.staff_view_of_board(Player(request.user.pk), board))
        context |= {"title": f"Board {board.pk}", "subtitle": None}
        return super().render_change_form(request, context, *args, **kwargs)

    def number(self, board: Board) -> int:
        return board.pk

    @admin.display(description="Size")
    def shape(self, board: Board) -> str:
        return str(board)

    @admin.display(description="Start")
    def laid(self, board: Board) -> str:
        level = "" if board.logic == Logic.ANY else f", {board.logic}"
        return (board.get_start_display() or "Imported") + level

    @admin.display(description="Daily board of")
    def daily(self, board: Board) -> str:
        return str(board.day or NOTHING)

    @admin.display(description="Created", ordering="created_at")
    def created(self, board: Board) -> str:
        return moment(board.created_at)

    def played_in(self, board: Board) -> str:
        return list_link("games_game", counted(board.games.count(), "game"), board__exact=board.pk)
