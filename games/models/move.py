from django.db import models

from games.engine.grid import Point
from games.engine.moves import Action, Move
from games.models.game import Game


class StoredMove(models.Model):
    """One move of a game. Rows are only added, until the game is deleted."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveIntegerField()  # from 1
    x = models.PositiveSmallIntegerField()
    y = models.PositiveSmallIntegerField()
    action = models.CharField(
        max_length=1, choices=[(action.value, action.name.lower()) for action in Action]
    )
    received_ms = models.PositiveBigIntegerField()  # the game's clock when the server got it
    played_ms = models.PositiveBigIntegerField()  # as the browser claims; only paces the replay
    # The version of the game that it led to. Null for old moves.
    version = models.PositiveIntegerField(null=True)
    author = models.PositiveSmallIntegerField(null=True)  # in a shared game: see `Game.crew`

    class Meta:
        db_table = "games_move"
        default_permissions = ()
        ordering = ["number"]
        constraints = [models.UniqueConstraint(name="move_in_order", fields=["game", "number"])]

    def __str__(self) -> str:
        return str(self.engine_move)

    @property
    def engine_move(self) -> Move:
        return Move(Point(self.x, self.y), Action(self.action))
