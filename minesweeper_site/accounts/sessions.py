"""Django's database sessions and sign-in, with the two look-ups of every request prepared."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from minesweeper_site.accounts.models import User
from minesweeper_site.common import prepared

BACKEND = f"{__name__}.AccountBackend"  # stored in each session: to move it signs everyone out


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        stored = prepared.find(Session, self.session_key or "")
        if stored is None or stored.expire_date <= timezone.now():
            return super().load()  # which also forgets the key
        return self.decode(stored.session_data)


class AccountBackend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        user = prepared.find(User, user_id)
        return user if user and self.user_can_authenticate(user) else None
