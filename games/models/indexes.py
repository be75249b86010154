"""Indexes on games. Most are partial, so that a move in play has none of them to update."""

from django.db.models import Index, Q

GAME_INDEXES = [
    Index(name="game_of_user", fields=["user", "ended_at"]),
    Index(name="game_of_guest", fields=["guest_key", "ended_at"], condition=Q(user=None)),
    Index(name="game_of_challenge", fields=["challenge"], condition=Q(challenge__isnull=False)),
    Index(name="game_created", fields=["created_at"]),
]
