"""Noting who has a page of the site open."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from django import db
from django.utils import timezone

from games.calls import Joined, joined_by
from games.models import Presence
from games.players import Player
from games.selectors.presence import last_seen
from games.services.bulk import erase_in_parts
from minesweeper_site.accounts.locks import try_lock_accounts, try_lock_guests
from minesweeper_site.common import prepared
from minesweeper_site.common.unsynced import unsynced_transaction

NOTED_EVERY = timedelta(seconds=10)
KEPT_FOR = timedelta(days=1)


def check_in(player: Player) -> list[Joined]:
    """Return what the player has joined. If that is anything, note them as present."""
    if joined := joined_by([player]).get(player.key, []):
        with suppress(db.OperationalError):  # a busy or full database can still be read
            note_presence([player])
    return joined


def note_presence(players: Collection[Player]) -> None:
    """Costs one read, and one write for all who were not noted lately.

    It skips anyone whose sign-in or deletion is under way or has just finished.
    """
    now = timezone.now()
    known = [player for player in players if player.user_id or player.guest_key]
    fresh = {key for key, at in last_seen(known).items() if now - NOTED_EVERY < at <= now}
    if not (due := [player for player in known if player.key not in fresh]):
        return
    with unsynced_transaction():
        guests = try_lock_guests({each.guest_key for each in due if not each.user_id})
        accounts = try_lock_accounts({each.user_id for each in due if each.user_id})
        owners = [*(Player(guest_key=key) for key in guests), *map(Player, accounts)]
        _store([owner.key for owner in owners], now)


def claim_presence(guest: Player, account: Player) -> None:
    """Move a guest's presence to the account that they have signed in to."""
    if seen := last_seen([guest, account]):
        forget_presence(guest)
        _store([account.key], max(seen.values()))


def forget_presence(player: Player) -> None:
    Presence.objects.filter(owner=player.key).delete()


def prune_presence() -> None:
    erase_in_parts(Presence.objects.filter(seen_at__lt=timezone.now() - KEPT_FOR))


def _store(keys: Iterable[str], seen_at: datetime) -> None:
    rows = [(key, seen_at) for key in sorted(keys)]  # sorted, so that writers cannot deadlock
    prepared.insert_rows(Presence, ("owner", "seen_at"), rows, unique_fields=("owner",))
