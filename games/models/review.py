from django.db import models

from games.models.game import Game


class Review(models.Model):
    """The solver's verdicts on an ended game, kept so that they are computed once."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="review")
    moves = models.JSONField()
    loss = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Review of game {self.game_id}"
