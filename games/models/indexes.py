"""Indexes on games. They avoid the columns that a move writes, so that a move updates no index."""

from django.db.models import Index, Q

_COUNTED = Q(counted_on__isnull=False)

GAME_INDEXES = [
    Index(name="game_of_user", fields=["user", "ended_at"]),
    Index(name="game_of_guest", fields=["guest_key", "ended_at"], condition=Q(user=None)),
    Index(name="game_of_challenge", fields=["challenge"], condition=Q(challenge__isnull=False)),
    Index(name="game_of_team", fields=["team"], condition=Q(team__isnull=False)),
    # Covers the admin's list and its filters, so that filtering need not read the games' rows.
    Index(
        name="game_created",
        fields=[
            *("created_at", "id", "size", "board_kind", "rules", "origin"),
            *("ranked", "moderation", "user"),
        ],
    ),
    Index(name="game_held", fields=["moderation", "created_at"], condition=Q(moderation="held")),
    # Each of these covers one query of the statistics, with its columns in GROUP BY order.
    Index(
        name="result_by_day", fields=["counted_on", "user", "winning_seconds"], condition=_COUNTED
    ),
    Index(
        name="result_by_guest",
        fields=["guest_key", "counted_on"],
        condition=_COUNTED & Q(guest_key__gt=""),
    ),
    Index(
        name="result_by_kind",
        fields=["size", "rules", "winning_seconds", "counted_on"],
        condition=_COUNTED,
    ),
    Index(
        name="result_by_user",
        fields=["user", "counted_on", "guest_key", "winning_seconds", "ranked", "moderation"],
        condition=_COUNTED,
    ),
]
