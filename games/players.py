"""Who is playing: an account, a guest with a cookie, or a visitor who has neither yet."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q


@dataclass(frozen=True, slots=True)
class Player:
    user_id: int | None = None
    guest_key: str = ""
    address: str = ""

    @property
    def ownership(self) -> dict[str, Any]:
        """The owner fields to store on this player's games."""
        return {"user_id": self.user_id, "guest_key": "" if self.user_id else self.guest_key}

    def as_account(self, user_id: int) -> "Player":
        return Player(user_id, "", self.address)

    @property
    def key(self) -> str:
        """A string that identifies the player, as in `Game.crew` and `Presence`."""
        return f"user {self.user_id}" if self.user_id else f"guest {self.guest_key}"

    @staticmethod
    def user_id_in(key: str) -> int | None:
        return int(key.removeprefix("user ")) if key.startswith("user ") else None

    @property
    def games(self) -> Q:
        """A filter for this player's rows, in any model with `user` and `guest_key`."""
        if self.user_id:
            return Q(user_id=self.user_id)
        return Q(user=None, guest_key=self.guest_key) if self.guest_key else Q(pk__in=[])

    @property
    def client(self) -> str:
        """The key for rate limits. A guest's is their IP address, as new cookies are free."""
        return f"user {self.user_id}" if self.user_id else self.address
