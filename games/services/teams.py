"""Games that several people play at once. Call these inside a transaction."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db.models import F
from django.utils import timezone

from games import authors
from games.models import Board, Game, GameQuerySet, StoredMove, Team
from games.modes import Mode
from games.players import Player
from games.services.starting import unsaved_game


def create_shared_game(
    team: Team,
    crew: Mapping[Player, int],
    mode: type[Mode],
    board: Board,
    opens_at: datetime,
    **terms: Any,
) -> Game:
    """`crew` holds each player's author number. The game opens as those of `timed_games` do."""
    game = unsaved_game(Player(), mode, board, timezone.now(), team=team, due_at=opens_at, **terms)
    game.crew = {player.key: number for player, number in crew.items()}
    game.authors = authors.unsigned(board.grid.area)
    game.save()
    return game


def set_crew_member(games: GameQuerySet, number: int, player: Player | None) -> None:
    """Give an author number in these games to a player, or with None take it away."""
    for pk, before in games.select_for_update().order_by("pk").values_list("pk", "crew"):
        crew = {key: each for key, each in (before or {}).items() if each != number}
        if player:
            crew.setdefault(player.key, number)
        if crew != before:
            Game.objects.filter(pk=pk).update(crew=crew, version=F("version") + 1)


def reassign_moves(games: GameQuerySet, number: int, new_number: int) -> None:
    """Give the cells and moves of one author number to another."""
    for pk, signs in games.select_for_update().order_by("pk").values_list("pk", "authors"):
        signs = authors.reassigned(signs or "", number, new_number)
        Game.objects.filter(pk=pk).update(authors=signs, version=F("version") + 1)
    StoredMove.objects.filter(game__in=games, author=number).update(author=new_number)
