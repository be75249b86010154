"""What happens to all of one owner's games at once."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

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
        games.update(user=user, guest_key="")
        # Where the guest and the account played the same mines, only the earlier go was a first.
        earlier = user.games.filter(board=OuterRef("board"), pk__lt=OuterRef("pk"))
        repeats = user.games.filter(Exists(earlier), first_attempt=True)
        repeats.update(first_attempt=False, daily_entry=False)
        stats.rebuild(user.pk)  # locks the record after the games, as a move does: no deadlock


def erase_games(games: QuerySet[Game]) -> int:
    """Delete games for good, with the boards that nobody else plays on. Returns how many."""
    erased = 0
    while boards_by_game := dict(games.values_list("pk", "board_id")[:_GAMES_AT_A_TIME]):
        with transaction.atomic():
            games.filter(pk__in=boards_by_game).delete()
            Board.objects.filter(pk__in=boards_by_game.values(), day=None, games=None).delete()
        erased += len(boards_by_game)
    return erased
