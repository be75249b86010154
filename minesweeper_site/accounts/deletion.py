"""Deleting an account: one short step that cannot be undone, and then many that erase its data."""

import logging
import threading

from django.contrib.admin.models import LogEntry
from django.db import Error, connection, transaction
from django.utils.translation import gettext as _

from minesweeper_site.accounts import registry
from minesweeper_site.accounts.locks import lock_account
from minesweeper_site.accounts.models import PendingDeletion, User
from minesweeper_site.common.refusals import ConflictError

SECONDS_BETWEEN_TRIES = 10

logger = logging.getLogger(__name__)


def delete_account(user: User) -> None:
    """If the first step fails, nothing has changed. After it, the deletion always completes."""
    with transaction.atomic():
        lock_account(user.pk)
        if user.is_superuser:
            superusers = User.objects.select_for_update(no_key=True).order_by("pk")
            list(superusers.filter(is_superuser=True))  # so that two cannot both leave at once
            require_successor(user)
        if not User.objects.filter(pk=user.pk).update(is_active=False):
            return  # another tab was quicker
        PendingDeletion.objects.get_or_create(user=user)
    _erase_or_try_later(user)


def require_successor(user: User) -> None:
    """Refuse to delete the site's last active superuser."""
    others = User.objects.filter(is_superuser=True, is_staff=True, is_active=True)
    if user.is_superuser and not others.exclude(pk=user.pk).exists():
        raise ConflictError(
            _("You are the only superuser here. Make someone else one before you go.")
        )


def finish_deletions() -> None:
    """Finish the deletions that were interrupted when a server stopped."""
    for user in list(User.objects.filter(pending_deletion__isnull=False)):
        registry.erase(user)


def _erase_or_try_later(user: User) -> None:
    try:
        registry.erase(user)
    except Error as error:
        logger.warning("The deletion of user %s will be tried again: %s", user.pk, error)
        timer = threading.Timer(SECONDS_BETWEEN_TRIES, _try_again, [user])
        timer.daemon = True
        timer.start()


def _try_again(user: User) -> None:
    try:
        _erase_or_try_later(user)
    finally:
        connection.close()


def keep_staff_history(user: User) -> None:
    """Move their admin log entries to a placeholder account, so that the audit trail survives."""
    if (history := LogEntry.objects.filter(user=user)).exists():
        stand_in = User.objects.create_user(
            f"Deleted account {user.pk}",
            is_active=False,
            is_stand_in=True,
            date_joined=user.date_joined,
        )
        history.update(user=stand_in)
