"""Telling the demonstration from real players, and taking it away."""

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
    """Staff who have never played do not count: theirs is the first account on any site."""
    accounts = User.objects.filter(is_demo=False, is_staff=False, is_stand_in=False)
    by_demo = Q(user__is_demo=True) | Q(guest_key__startswith=PREFIX)
    # A shared game belongs to a team, whose room has a member for each real player in it.
    games, members = Game.objects.filter(team=None), Member.objects.exclude(user=None, guest_key="")
    return accounts.exists() or games.exclude(by_demo).exists() or members.exclude(by_demo).exists()


def remove_all() -> tuple[int, int]:
    """Returns how many accounts and how many games went.

    An account that was made staff is somebody's way in, and stays. So does a room, a challenge or
    a puzzle that anyone else has taken part in.
    """
    users = User.objects.filter(is_demo=True, is_staff=False, is_superuser=False)
    user_count, games_before = users.count(), Game.objects.count()
    # The accounts are all that marks these as the demonstration's.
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
