"""Finding games, and deciding who may see what of them."""

from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from games.engine.layout import Layout
from games.engine.position import HIT, MARKED
from games.models import ALL_SIZES, Game, Move, PlayerStats, Span, Status
from games.players import Player
from minesweeper_site.common.refusals import ConflictError, ForbiddenError, NotFoundError

# What an ended board shows beyond a Position's cells.
MINE = "M"
WRONG_MARK = "W"


def no_such_game() -> NotFoundError:
    return NotFoundError("There is no such game, or it is not yours. Are you signed in?")


def own_game(player: Player, public_id: str) -> Game:
    try:
        return _listed(player).get(public_id=public_id)
    except Game.DoesNotExist:
        raise no_such_game() from None


def watchable_game(player: Player, public_id: str) -> Game:
    """The player's own game, or one whose replay is public."""
    games = Game.objects.select_related("board", "user")
    game = games.filter(public_id=public_id, is_deleted=False).first()
    if game is None or not (owns(player, game) or has_public_replay(game)):
        raise no_such_game()
    return game


def owns(player: Player, game: Game) -> bool:
    return player.ownership == {"user_id": game.user_id, "guest_key": game.guest_key}


def has_public_replay(game: Game) -> bool:
    if game.user and not game.user.is_active:
        return False
    return game.is_public or is_on_leaderboard(game)


def is_on_leaderboard(game: Game) -> bool:
    if not (game.ranked and game.user and game.user.is_public):
        return False
    today = timezone.now().date()
    return any(row.since == Span(row.span).first_day(today) for row in game.best_times.all())


def layout_to_show(game: Game) -> Layout:
    if layout := game.shown_layout:
        return layout
    if game.has_ended:
        raise ForbiddenError("Today's board keeps its secrets until the day ends (UTC).")
    raise ForbiddenError("That would give the mines away, so it waits until the game has ended.")


def require_cells(game: Game) -> None:
    if game.status == Status.PAUSED:
        raise ConflictError("The board is hidden while the game is paused. Choose Play to go on.")


def shown_cells(game: Game) -> str:
    """The cells as a page draws them: with the mines and wrong marks, if those may be shown."""
    require_cells(game)
    layout = game.shown_layout
    return game.cells if layout is None else with_mines(game.cells, layout)


def with_mines(cells: str, layout: Layout) -> str:
    return "".join(
        (cell if cell in (MARKED, HIT) else MINE)
        if mined
        else (WRONG_MARK if cell == MARKED else cell)
        for cell, mined in zip(cells, layout.mined, strict=True)
    )


def paced(moves: QuerySet[Move]) -> list[tuple[int, Move]]:
    """Moves with the times at which to replay them, which never run backwards."""
    latest, timed = 0, []
    for move in moves:
        latest = max(latest, move.played_ms)
        timed.append((latest, move))
    return timed


def wins_of(player: Player) -> int:
    if player.user_id:
        stats = PlayerStats.objects.filter(user_id=player.user_id, size=ALL_SIZES)
        return stats.aggregate(total=Sum("wins"))["total"] or 0
    return Game.objects.filter(player.games, status=Status.WON, counted_on__isnull=False).count()


def _listed(player: Player) -> QuerySet[Game]:
    return Game.objects.filter(player.games, is_deleted=False).select_related("board")


def unfinished_games(player: Player) -> QuerySet[Game]:
    """Saved games, then the rest, each with the last played first."""
    games = _listed(player).filter(ended_at=None).alias(unsaved=Q(name=""))
    return games.order_by("unsaved", "-updated_at", "-pk")


def game_to_continue(player: Player) -> Game | None:
    return unfinished_games(player).filter(clicks__gt=0).order_by("-updated_at").first()


def ended_games(player: Player, **filters: str) -> QuerySet[Game]:
    chosen = {name: value for name, value in filters.items() if value}
    return _listed(player).filter(ended_at__isnull=False, **chosen).order_by("-ended_at", "-pk")
