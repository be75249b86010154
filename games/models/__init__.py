from games.models.board import Board, BoardKind, Size
from games.models.challenge import Challenge, SeenBoard
from games.models.game import Game, GameQuerySet, Moderation, Status
from games.models.move import StoredMove
from games.models.presence import Presence
from games.models.records import (
    ALL_SIZES,
    MASTERY_ATTEMPTS,
    BestTime,
    CleanRecord,
    PlayerStats,
    Span,
)
from games.models.review import StoredReview
from games.models.team import Team
from games.models.zones import ZoneChange

__all__ = [
    "ALL_SIZES",
    "MASTERY_ATTEMPTS",
    "BestTime",
    "Board",
    "BoardKind",
    "Challenge",
    "CleanRecord",
    "Game",
    "GameQuerySet",
    "Moderation",
    "PlayerStats",
    "Presence",
    "SeenBoard",
    "Size",
    "Span",
    "Status",
    "StoredMove",
    "StoredReview",
    "Team",
    "ZoneChange",
]
