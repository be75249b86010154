"""Finding a player's games, and what a page draws of them."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet

from games import access
from games.engine.layout import Layout
from games.engine.position import HIT, MARKED
from games.models import ALL_SIZES, Game, GameQuerySet, PlayerStats
from games.modes import games_whose_mode, mode_of
from games.players import Player
from games.selectors.lookup import find_game
from minesweeper_site.common.compiled import compiled

# What an ended board shows beyond a Position's cells.
MINE = "M"
WRONG_MARK = "W"


def _current_game(public_id: str) -> Game | None:
    """Load a game after applying anything overdue, such as a deadline. No scheduler does that."""
    game = find_game(public_id)
    if game is None or not (mode := mode_of(game)).is_due:
        return game
    mode.catch_up()
    return find_game(public_id)


def own_game(player: Player, public_id: str) -> Game:
    game = _current_game(public_id)
    if game is None or not access.may_play(player, game):
        raise access.no_such_game()
    return game


def watchable_game(player: Player, public_id: str) -> Game:
    game = _current_game(public_id)
    if game is None or not access.may_watch(player, game):
        raise access.no_such_game()
    if not access.may_play(player, game):
        access.require_no_spoiler(player, game.board, game.first_cell)
    return game


def shown_cells(game: Game) -> str:
    """The cells as a page draws them: with the mines and wrong marks, if those may be shown."""
    access.require_cells(game)
    layout = access.shown_layout(game)
    return game.cells if layout is None else with_mines(game.cells, layout)


def with_mines(cells: str, layout: Layout) -> str:
    return "".join(
        (cell if cell in (MARKED, HIT) else MINE)
        if mined
        else (WRONG_MARK if cell == MARKED else cell)
        for cell, mined in zip(cells, layout.mined, strict=True)
    )


def wins_of(player: Player) -> int:
    return sum(_stored_wins(player.user_id)) if player.user_id else _wins(player).count()


@compiled
def _stored_wins(user_id: int) -> QuerySet[PlayerStats, int]:
    stats = PlayerStats.objects.filter(user_id=user_id, size=ALL_SIZES)
    return stats.values_list("wins", flat=True)


@compiled
def _wins(player: Player) -> GameQuerySet:
    return Game.objects.filter(player.games).counted_wins()


def listed_games(player: Player) -> GameQuerySet:
    return Game.objects.filter(player.games).kept().select_related("board")


def unfinished_games(player: Player) -> GameQuerySet:
    """Saved games, then the rest, each with the last played first. An untouched one is left out."""
    games = listed_games(player).unfinished().exclude(clicks=0, name="").alias(unsaved=Q(name=""))
    return games.order_by("unsaved", "-updated_at", "-pk")


def game_to_continue(player: Player) -> Game | None:
    return _games_to_continue(player).first()


@compiled
def _games_to_continue(player: Player) -> GameQuerySet:
    return unfinished_games(player).filter(clicks__gt=0).order_by("-updated_at")


def leftovers() -> Q:
    """Games that are neither saved, nor a daily board or a challenge attempt."""
    return Q(name="") & games_whose_mode(lambda mode: not mode.is_reopened_by_link)


def in_pieces(wanted: QuerySet[Game], source: QuerySet[Game], size: int) -> Iterator[list[Game]]:
    """The `wanted` games in their order, as `source` loads them.

    Each piece is a query, so that a long list fills no memory and holds no cursor open.
    """
    ids = list(wanted.values_list("pk", flat=True))
    for start in range(0, len(ids), size):
        piece = ids[start : start + size]
        found = source.in_bulk(piece)
        yield [found[pk] for pk in piece if pk in found]
