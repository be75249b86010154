"""Removing the games of guests who cannot, or plainly will not, come back for them."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.models import Game, GameQuerySet, SeenBoard, StoredMove
from games.modes import New, games_whose_mode
from games.services.bulk import erase_moves
from games.services.owners import erase_games
from minesweeper_site.accounts import cookies, registry

UNPLAYED_GAME_LIFETIME = timedelta(days=30)
# A guest's cookie is renewed only as they store something. The margin is for clocks.
GUEST_LIFETIME = cookies.LIFETIME + timedelta(days=7)


def lapse_time() -> datetime:
    """A cookie that was last renewed before this has expired."""
    return timezone.now() - GUEST_LIFETIME


def prune_guest_games() -> int:
    """Returns how many games it removed."""
    _finish_deleting()
    SeenBoard.objects.filter(user=None).exclude(registry.recent_guest()).delete()
    return erase_games(_of_lapsed_guests()) + erase_games(_never_played())


def recent_player() -> Q:
    """The core's share of `registry.recent_guest`."""
    lapsed = lapse_time()
    seen = SeenBoard.objects.filter(user=None, guest_key=OuterRef("guest_key"), seen_at__gte=lapsed)
    # Returning to one of these renews the cookie and leaves no trace, so the guest may be here.
    reopenable = games_whose_mode(lambda mode: mode.is_reopened_by_link)
    may_be_here = Exists(_of_same_guest().unfinished().filter(reopenable))
    has_saves = Exists(_of_same_guest().exclude(name=""))
    has_played = Exists(_of_same_guest().filter(updated_at__gte=lapsed))
    return Q(has_played) | Q(may_be_here, has_saves) | Q(Exists(seen))


def _finish_deleting() -> None:
    """A server that was stopped in the middle of deleting a game has left some of its moves."""
    # A practice game also passes for deleted, in the moment in which its moves are copied.
    a_while_ago = timezone.now() - timedelta(hours=1)
    deleted = Game.objects.filter(is_deleted=True, updated_at__lt=a_while_ago)
    unfinished = deleted.filter(Exists(StoredMove.objects.filter(game=OuterRef("pk"))))
    for game_id in list(unfinished.values_list("pk", flat=True)):
        erase_moves([game_id])


def _of_same_guest() -> GameQuerySet:
    return Game.objects.filter(user=None, guest_key=OuterRef("guest_key"))


def _of_lapsed_guests() -> QuerySet[Game]:
    lapsed = lapse_time()
    # Its challenge would outlive it, but the table would lose the result to beat.
    is_challenging_others = Exists(
        Game.objects.filter(challenge__source=OuterRef("pk"), updated_at__gte=lapsed)
    )
    old = Game.objects.filter(user=None, team=None, updated_at__lt=lapsed)
    return old.exclude(registry.recent_guest()).exclude(is_challenging_others)


def _never_played() -> QuerySet[Game]:
    """All but a guest's latest game, which tells when their cookie was last renewed."""
    stale = timezone.now() - UNPLAYED_GAME_LIFETIME
    return Game.objects.filter(
        Exists(_of_same_guest().filter(updated_at__gt=OuterRef("updated_at"))),
        New.games(),
        user=None,
        name="",
        clicks=0,
        updated_at__lt=stale,
    )
