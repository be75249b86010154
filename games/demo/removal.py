"""Telling demonstration data from real players' data, and removing it."""

from django.db.models import Q, QuerySet

from games.demo.population import PREFIX
from games.models import Board, Challenge, Game
from games.rooms.models import Member, Room
from games.rooms.services.pruning import erase_room
from games.rooms.services.rooms import close_room
from games.services.owners import erase_games
from games.training.models import StoredPuzzle
from minesweeper_site.accounts.deletion import delete_account
from minesweeper_site.accounts.models import User


def has_real_players() -> bool:
    """Staff who have never played do not count, since every site starts with a staff account."""
    accounts = User.objects.filter(is_demo=False, is_staff=False, is_stand_in=False)
    by_demo = Q(user__is_demo=True) | Q(guest_key__startswith=PREFIX)
    # A shared game belongs to a team, whose room has a member for each real player in it.
    games, members = Game.objects.filter(team=None), Member.objects.exclude(user=None, guest_key="")
    return accounts.exists() or games.exclude(by_demo).exists() or members.exclude(by_demo).exists()


def remove_all() -> tuple[int, int]:
    """Remove the demonstration, and return how many accounts and games were deleted.

    Accounts that were made staff are kept, as someone may sign in with them. So are rooms,
    challenges and puzzles that a real player has taken part in.
    """
    users = User.objects.filter(is_demo=True, is_staff=False, is_superuser=False)
    user_count, games_before = users.count(), Game.objects.count()
    # Find these before deleting the accounts, which are all that marks them as demonstration data.
    challenges = list(Challenge.objects.filter(source__user__in=users).values_list("pk", flat=True))
    served = StoredPuzzle.objects.filter(attempts__learner__user__in=users).distinct()
    puzzles = list(served.values_list("pk", flat=True))
    rooms = list(Room.objects.filter(members__number=1, members__user__in=users))
    unshared = [room for room in rooms if not room.members.exclude(user__in=users).exists()]

    for room in unshared:
        close_room(room.pk)
    for user in list(users):
        delete_account(user)
    erase_games(Game.objects.filter(guest_key__startswith=PREFIX))
    for room in unshared:
        erase_room(room)
    _erase_challenges(Challenge.objects.filter(pk__in=challenges, board__games=None))
    StoredPuzzle.objects.filter(pk__in=puzzles, attempts=None).delete()
    return user_count, games_before - Game.objects.count()


def _erase_challenges(challenges: QuerySet[Challenge]) -> None:
    boards = list(challenges.values_list("board", flat=True))
    challenges.delete()
    Board.objects.filter(pk__in=boards, challenges=None, day=None).delete()
