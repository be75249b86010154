"""Keeps a player's writes apart from their sign-in and from their deletion.

Whatever adds rows for a player first takes that player's lock, and a sign-in or a deletion takes it
too. So the write comes wholly before, and is moved or erased with the rest, or wholly after, and
finds out what happened. Take the lock inside a transaction, before any row's.
"""

from collections.abc import Collection

from django.db import connection
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from minesweeper_site.accounts.models import ClaimedGuest, User
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.refusals import NotFoundError


def lock_guest(guest_key: str) -> int | None:
    """Returns the id of the account that the guest has just signed in to, if any."""
    _lock(f"guest {guest_key}")
    return account_of_guest(guest_key)


def account_of_guest(guest_key: str) -> int | None:
    claimed = ClaimedGuest.objects.current().filter(pk=guest_key)
    return claimed.values_list("user", flat=True).first()


def lock_account(user_id: int) -> None:
    _lock(f"user {user_id}")


def lock_open_account(user_id: int) -> None:
    """Refuses an account that is deactivated, being deleted or gone."""
    lock_account(user_id)
    if not _open_accounts(user_id).count():
        raise NotFoundError(_("This account has just been closed."))


@compiled
def _open_accounts(user_id: int) -> QuerySet[User]:
    return User.objects.filter(pk=user_id, is_active=True, pending_deletion=None)


def try_lock_guests(guest_keys: Collection[str]) -> set[str]:
    """Never waits. Returns those that it locked, less any who have just signed in."""
    locked = _try_lock("guest", guest_keys)
    claimed = ClaimedGuest.objects.current().filter(pk__in=locked)
    return locked.difference(claimed.values_list("pk", flat=True))


def try_lock_accounts(user_ids: Collection[int]) -> set[int]:
    """Never waits. Returns those that it locked, less any that are closed."""
    locked = _try_lock("user", [str(each) for each in user_ids])
    still_open = User.objects.filter(pk__in=locked, is_active=True, pending_deletion=None)
    return set(still_open.values_list("pk", flat=True))


def _try_lock(kind: str, keys: Collection[str]) -> set[str]:
    if connection.vendor != "postgresql" or not keys:
        return set(keys)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT key FROM unnest(%s::text[]) AS key "
            "WHERE pg_try_advisory_xact_lock(hashtextextended(%s::text || key, 0))",
            [list(keys), f"{kind} "],
        )
        return {key for (key,) in cursor.fetchall()}


def _lock(name: str) -> None:
    """Take a PostgreSQL advisory lock, as a new guest has no row. SQLite has one writer anyway."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [name])
