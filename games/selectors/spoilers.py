"""Finds the games whose player saw their mines before they had ended."""

from datetime import UTC, datetime

from django.db.models import Exists, OuterRef, Q, Value
from django.db.models.functions import Coalesce

from games.models import Game, SeenBoard

_NEVER = Value(datetime(9999, 1, 1, tzinfo=UTC))


def spoilt() -> Q:
    """Match games whose player chose to see the mines, or ended another game on them, mid-game."""
    same_owner = Q(user=OuterRef("user")) | Q(user=None, guest_key=OuterRef("guest_key"))
    own, end = same_owner & Q(board=OuterRef("board")), Coalesce(OuterRef("ended_at"), _NEVER)
    seen = SeenBoard.objects.filter(own, seen_at__lt=end)
    ended = Game.objects.filter(own, ended_at__gt=OuterRef("created_at"), ended_at__lt=end)
    return Q(Exists(seen)) | Q(Exists(ended))
