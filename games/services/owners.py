"""What happens to all of one owner's games at once."""

from django.db import transaction
from django.db.models import QuerySet

from games.models import Board, Game
from games.players import Player
from games.services import stats
from minesweeper_site.accounts.models import User

_GAMES_AT_A_TIME = 500


def claim_guest_games(guest_key: str, user: User) -> None:
    """Move a guest's games and wins into an account. A second call finds nothing left to move."""
    games = Game.objects.filter(Player(guest_key=guest_key).games)
    if not games.exists():
        return
    with transaction.atomic():
        stats.lock_record(user.pk)
        games.filter(board__games__user=user).update(first_attempt=False)
        games.update(user=user, guest_key="")
        stats.rebuild(user.pk)


def erase_games(games: QuerySet[Game]) -> int:
    """Delete games for good, with the boards that nobody else plays on. Returns how many."""
    erased = 0
    while boards_by_game := dict(games.values_list("pk", "board_id")[:_GAMES_AT_A_TIME]):
        with transaction.atomic():
            games.filter(pk__in=boards_by_game).delete()
            Board.objects.filter(pk__in=boards_by_game.values(), day=None, games=None).delete()
        erased += len(boards_by_game)
    return erased
