"""The account itself, and what Django and django-axes keep beside it."""

from collections.abc import Iterable, Mapping

from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.contrib.sessions.models import Session
from django.db import transaction

from minesweeper_site.accounts import deletion, registry
from minesweeper_site.accounts.lockout import forget_wrong_passwords
from minesweeper_site.accounts.locks import lock_account
from minesweeper_site.accounts.models import ClaimedGuest, FailedMail, PendingDeletion, User
from minesweeper_site.accounts.sessions import SessionStore
from minesweeper_site.common import limits
from minesweeper_site.common.limits import Usage


@registry.register
class AccountData(registry.PlayerData):
    order = registry.Order.ACCOUNT
    models = (
        *(User, ClaimedGuest, PendingDeletion, FailedMail, LogEntry),
        *apps.get_app_config("axes").get_models(),
        *(Session, Usage),  # these know an account only by its number, and expire
    )

    def rename(self, user: User, old_name: str) -> None:
        forget_wrong_passwords(old_name)

    @transaction.atomic
    def erase(self, user: User) -> None:
        lock_account(user.pk)
        account = User.objects.select_for_update().filter(pk=user.pk)
        if stored := account.first():
            forget_wrong_passwords(stored.username)  # they hold the name and its addresses
            deletion.keep_staff_history(stored)
            stored.delete()

    def export(self, user: User) -> Mapping[str, registry.Section]:
        account: dict[str, object] = {
            "name": user.username,
            "email": user.email,
            "joined": user.date_joined,
            "last_sign_in": user.last_login,
            "hidden": user.is_hidden,
            "preferences": user.preferences,
        }
        return {"account": account}

    def prune(self) -> Iterable[str]:
        deletion.finish_deletions()
        ClaimedGuest.objects.exclude(pk__in=ClaimedGuest.objects.current()).delete()
        SessionStore.clear_expired()
        limits.forget_past_usage()
        return ()
