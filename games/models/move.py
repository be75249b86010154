from django.db import models

from games.engine import moves
from games.engine.grid import Point
from games.models.game import Game


class Move(models.Model):
    """Append-only, until its game is deleted."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveIntegerField()  # from 1
    x = models.PositiveSmallIntegerField()
    y = models.PositiveSmallIntegerField()
    action = models.CharField(
        max_length=1, choices=[(action.value, action.name.lower()) for action in moves.Action]
    )
    received_ms = models.PositiveBigIntegerField()  # the game's clock when the server got it
    played_ms = models.PositiveBigIntegerField()  # by the client's word; only paces the replay

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(name="move_in_order", fields=["game", "number"])]

    def __str__(self) -> str:
        return str(self.engine_move)

    @property
    def engine_move(self) -> moves.Move:
        return moves.Move(Point(self.x, self.y), moves.Action(self.action))
