from games.models.board import Board, Size
from games.models.challenge import Challenge
from games.models.game import Game, Moderation, Origin, Status
from games.models.move import Move
from games.models.records import ALL_SIZES, BestTime, PlayerStats, Span
from games.models.review import Review

__all__ = [
    "ALL_SIZES",
    "BestTime",
    "Board",
    "Challenge",
    "Game",
    "Moderation",
    "Move",
    "Origin",
    "PlayerStats",
    "Review",
    "Size",
    "Span",
    "Status",
]
