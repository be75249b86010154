from django.db import models

from games.models.game import Game


class StoredReview(models.Model):
    """The solver's verdicts on an ended game. It holds data, never words in any language."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="review")
    solver_version = models.PositiveSmallIntegerField(default=0)  # see games.solver.review.VERSION
    moves = models.JSONField()
    loss = models.JSONField(null=True)  # a games.solver.verdicts.Loss

    class Meta:
        db_table = "games_review"
        default_permissions = ()

    def __str__(self) -> str:
        return f"Review of game {self.game_id}"
