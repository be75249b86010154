from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.safestring import SafeString

from games import access
from games.admin.drawn_board import board_context
from games.admin.filters import ModeFilter, OwnerFilter, ResultFilter
from games.drawing.words import duration
from games.engine.moves import Action
from games.models import Game, GameQuerySet, Moderation
from games.modes import mode_of
from games.players import Player
from games.services.results import pass_result, void_result
from minesweeper_site.accounts.likeness import fold_name
from minesweeper_site.accounts.models import User
from minesweeper_site.common.admin.display import NOTHING, moment
from minesweeper_site.common.admin.lists import ReadOnlyListAdmin
from minesweeper_site.common.english import counted

MOVES_ON_A_PAGE = 500
MOST_VOIDED_AT_ONCE = 200

_MOVE_COLUMNS = ("number", "x", "y", "action", "received_ms", "played_ms")


def _move_rows(moves: Iterable[tuple[Any, ...]], *, with_cells: bool) -> SafeString:
    """Joined here, because a template's loop over them costs more than the rest of the page."""
    rows = []
    for number, x, y, action, *times in moves:
        cells = [x, y] * with_cells + [Action(action).name.lower(), *map(duration, times)]
        data = "".join(f"<td>{cell}</td>" for cell in cells)  # no text here is a player's
        rows.append(f'<tr><th scope="row">{number}</th>{data}</tr>')
    return SafeString("".join(rows))


def _judged(games: list[Game], judge: Callable[..., list[int]]) -> list[Game]:
    """Return the games that `judge` changed. It runs once for each player, to recount once."""
    by_player = defaultdict(list)
    for game in games:
        by_player[game.user_id, game.guest_key].append(game.pk)
    changed = {pk for game_ids in by_player.values() for pk in judge(*game_ids)}
    return [game for game in games if game.pk in changed]


@admin.register(Game)
class GameAdmin(ReadOnlyListAdmin[Game]):
    """No column or field gives mines away. Only `games.access` may hand such data out."""

    list_display = [
        "public_id",
        "player",
        "board_title",
        "rules",
        "status",
        "time",
        "standing",
        "created",
    ]
    list_filter = [
        "moderation",
        ResultFilter,
        "size",
        "board_kind",
        "rules",
        ModeFilter,
        "ranked",
        OwnerFilter,
    ]
    list_fields = (
        *("public_id", "name", "size", "board_kind", "rules", "status", "created_at", "ended_at"),
        *("first_cell", "elapsed_ms", "moderation", "scouted_at", "too_lucky", "ranked"),
        *("daily_entry", "user__username", "team__name", "board__day"),
    )
    linked_lookups = ("user__exact", "board__exact")
    links_to = {"user": ["accounts.user"], "board": ["games.board"]}
    date_hierarchy = "created_at"
    ordering = ["-created_at"]
    sortable_by = ["created"]
    search_fields = ["public_id"]
    search_help_text = "A game's ID, or a player's whole name."
    actions = ["pass_results", "void_results"]
    view_on_site = False
    fieldsets = [
        (
            "Result",
            {"fields": ["status", "standing", "time", "progress", "health", "clicks", "aids"]},
        ),
        (
            "Game",
            {
                "fields": [
                    "public_id",
                    "user",
                    "board",
                    "mode",
                    "rules",
                    "created",
                    "scouted",
                    "ended",
                ]
            },
        ),
    ]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Game], search_term: str
    ) -> tuple[QuerySet[Game], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        user = User.objects.filter(folded_name=fold_name(term)).first()
        return queryset.filter(Q(public_id=term.lower()) | (Q(user=user) if user else Q())), False

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        game = context["original"]
        view = access.staff_view_of_game(Player(request.user.pk), game)
        context |= board_context(game.board, view, game.cells)
        context |= {"title": f"{self.player(game)}: {game}", "subtitle": None}
        context["may_moderate"] = access.may_judge(request.user, game)
        if view.shows_moves:
            # Leave out moves that were made after the access check above.
            moves = game.moves.filter(number__lte=game.move_count).values_list(*_MOVE_COLUMNS)
            page = Paginator(moves, MOVES_ON_A_PAGE).get_page(request.GET.get("moves"))
            context["moves"] = page
            context["move_rows"] = _move_rows(page, with_cells=bool(context["rows"]))
        return super().render_change_form(request, context, *args, **kwargs)

    def has_moderate_permission(self, request: HttpRequest) -> bool:
        return access.may_moderate(request.user)

    @admin.action(description="Pass selected held results", permissions=["moderate"])
    def pass_results(self, request: HttpRequest, games: GameQuerySet) -> None:
        if self._may_judge_all(request, results := list(games.held())):
            passed = _judged(results, pass_result)
            self._report(request, passed, "Passed", "None of those results is held.")

    @admin.action(description="Void selected results", permissions=["moderate"])
    def void_results(self, request: HttpRequest, games: GameQuerySet) -> HttpResponse | None:
        results = list(games.counted()[: MOST_VOIDED_AT_ONCE + 1])
        if len(results) > MOST_VOIDED_AT_ONCE:
            refusal = f"Void at most {MOST_VOIDED_AT_ONCE} results at a time."
            self.message_user(request, refusal, messages.ERROR)
            return None
        if not self._may_judge_all(request, results):
            return None
        if results and "confirmed" not in request.POST:
            title = f"Void {counted(len(results), 'result')}?"
            context = {**self.admin_site.each_context(request), "title": title, "games": results}
            return TemplateResponse(request, "admin/games/game/void.html", context)
        voided = _judged(results, void_result)
        self._report(request, voided, "Voided", "None of those games has a result that counts.")
        return None

    def _may_judge_all(self, request: HttpRequest, games: list[Game]) -> bool:
        may = all(access.may_judge(request.user, game) for game in games)
        if not may:
            refusal = "Nothing was changed: only a superuser can pass or void their own result."
            self.message_user(request, refusal, messages.ERROR)
        return may

    def _report(self, request: HttpRequest, games: list[Game], verb: str, if_none: str) -> None:
        self.log_changes(request, games, f"{verb} the result.")
        if games:
            self.message_user(request, f"{verb} {counted(len(games), 'result')}.", messages.SUCCESS)
        else:
            self.message_user(request, if_none, messages.WARNING)

    def player(self, game: Game) -> str:
        return str(game.user or game.team or "A guest")

    @admin.display(description="Board")
    def board_title(self, game: Game) -> str:
        return f"Daily, {game.board.day}" if game.board.day else game.title

    @admin.display(description="Kind")
    def mode(self, game: Game) -> str:
        return mode_of(game).label

    def time(self, game: Game) -> str:
        return duration(game.elapsed_ms) if game.has_started else NOTHING

    def standing(self, game: Game) -> str:
        if game.is_held and game.scouted_at:
            return "Held: scouted"
        if game.is_held and game.too_lucky:
            return "Held: too lucky"
        if game.moderation != Moderation.NONE:
            return game.get_moderation_display()
        if not game.has_ended:
            return NOTHING
        return "Ranked" if game.ranked else "Daily table" if game.daily_entry else "Unranked"

    @admin.display(description="Created", ordering="created_at")
    def created(self, game: Game) -> str:
        return moment(game.created_at)

    @admin.display(description="Explored as a guest")
    def scouted(self, game: Game) -> str:
        return moment(game.scouted_at)

    @admin.display(description="Ended")
    def ended(self, game: Game) -> str:
        return moment(game.ended_at)

    @admin.display(description="Cleared")
    def progress(self, game: Game) -> str:
        return f"{game.progress}%"

    def health(self, game: Game) -> str:
        return f"{game.health} of {game.full_health}"

    @admin.display(description="Hints and pauses")
    def aids(self, game: Game) -> str:
        used = ["a hint"] * game.hinted + ["a pause"] * game.interrupted
        return " and ".join(used).capitalize() or "None"
