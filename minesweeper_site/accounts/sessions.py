"""Django's database sessions and sign-in, with the two look-ups of every request prepared."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.contrib.auth.backends import AllowAllUsersModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.utils import timezone

from minesweeper_site.accounts.models import User
from minesweeper_site.common import limits, prepared
from minesweeper_site.common.addresses import client_address

BACKEND = f"{__name__}.AccountBackend"  # stored in each session: to move it signs everyone out


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        stored = prepared.find(Session, self.session_key or "")
        if stored is None or stored.expire_date <= timezone.now():
            return super().load()  # which also forgets the key
        return self.decode(stored.session_data)


class AccountBackend(AllowAllUsersModelBackend):
    """Accepts a deactivated account's password, so that the form can say what is wrong."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **others: Any,
    ) -> User | None:
        if request is not None:  # hashing is dear, and the lock-out counts for one name only
            limits.PASSWORD_CHECKS.spend(client_address(request))
        return super().authenticate(request, username, password, **others)

    def get_user(self, user_id: int) -> User | None:
        user = prepared.find(User, user_id)
        return user if user and user.is_active else None


class SignIn(NamedTuple):
    """Identifies a sign-in, so that a long-lived socket can check whether it has ended."""

    session_key: str
    user_id: int
    password_hash: str
    deactivations: int


def sign_in_of(request: HttpRequest) -> SignIn | None:
    if not isinstance(user := request.user, User):
        return None
    return SignIn(request.session.session_key or "", user.pk, user.password, user.deactivations)


def ended_sign_ins(sign_ins: Collection[SignIn]) -> set[SignIn]:
    """Those whose session has gone, or whose account has a new password, is inactive or is gone."""
    sessions = Session.objects.filter(
        pk__in={each.session_key for each in sign_ins}, expire_date__gt=timezone.now()
    )
    users = User.objects.filter(pk__in={each.user_id for each in sign_ins}, is_active=True)
    keys = set(sessions.values_list("pk", flat=True))
    accounts = set(users.values_list("pk", "password", "deactivations"))
    return {each for each in sign_ins if each.session_key not in keys or each[1:] not in accounts}
