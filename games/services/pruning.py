"""Removes the games of guests whose cookies have expired, and games that were never played."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.models import Game, GameQuerySet, SeenBoard, StoredMove
from games.modes import New, games_whose_mode
from games.services.bulk import erase_moves
from games.services.owners import erase_games
from minesweeper_site.accounts import cookies, registry

UNPLAYED_GAME_LIFETIME = timedelta(days=30)
# A guest's cookie is renewed whenever they store something. The extra week allows for clock skew.
GUEST_LIFETIME = cookies.LIFETIME + timedelta(days=7)


def lapse_time() -> datetime:
    """Return the cutoff: a guest's cookie that was last renewed before it has expired."""
    return timezone.now() - GUEST_LIFETIME


def prune_guest_games() -> int:
    """Returns how many games it removed."""
    _finish_deleting()
    SeenBoard.objects.filter(user=None).exclude(registry.recent_guest()).delete()
    return erase_games(_of_lapsed_guests()) + erase_games(_never_played())


def recent_player() -> Q:
    """Match guests who have played recently. This is the core's part of `registry.recent_guest`."""
    lapsed = lapse_time()
    seen = SeenBoard.objects.filter(user=None, guest_key=OuterRef("guest_key"), seen_at__gte=lapsed)
    # Reopening such a game renews the cookie but stores nothing, so the guest may still be active.
    reopenable = games_whose_mode(lambda mode: mode.is_reopened_by_link)
    may_be_here = Exists(_of_same_guest().unfinished().filter(reopenable))
    has_saves = Exists(_of_same_guest().exclude(name=""))
    has_played = Exists(_of_same_guest().filter(updated_at__gte=lapsed))
    return Q(has_played) | Q(may_be_here, has_saves) | Q(Exists(seen))


def _finish_deleting() -> None:
    """Delete the moves that were left behind when a server stopped while deleting a game."""
    # Skip recent games: a practice game is marked as deleted while its moves are being copied.
    a_while_ago = timezone.now() - timedelta(hours=1)
    deleted = Game.objects.filter(is_deleted=True, updated_at__lt=a_while_ago)
    unfinished = deleted.filter(Exists(StoredMove.objects.filter(game=OuterRef("pk"))))
    for game_id in list(unfinished.values_list("pk", flat=True)):
        erase_moves([game_id])


def _of_same_guest() -> GameQuerySet:
    return Game.objects.filter(user=None, guest_key=OuterRef("guest_key"))


def _of_lapsed_guests() -> QuerySet[Game]:
    lapsed = lapse_time()
    # Keep a game whose challenge is still played, or its table would lose the result to beat.
    is_challenging_others = Exists(
        Game.objects.filter(challenge__source=OuterRef("pk"), updated_at__gte=lapsed)
    )
    old = Game.objects.filter(user=None, team=None, updated_at__lt=lapsed)
    return old.exclude(registry.recent_guest()).exclude(is_challenging_others)


def _never_played() -> QuerySet[Game]:
    """Old untouched games, except each guest's latest, which dates their cookie."""
    stale = timezone.now() - UNPLAYED_GAME_LIFETIME
    return Game.objects.filter(
        Exists(_of_same_guest().filter(updated_at__gt=OuterRef("updated_at"))),
        New.games(),
        user=None,
        name="",
        clicks=0,
        updated_at__lt=stale,
    )
