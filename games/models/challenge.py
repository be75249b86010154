from django.db import models
from django.urls import reverse
from django.utils import timezone

from games.models.game import Game
from games.models.ids import ID_LENGTH, random_id


class Challenge(models.Model):
    """An invitation to play an ended game's mines, under its rules, from its first cell."""

    public_id = models.CharField("ID", max_length=ID_LENGTH, unique=True, default=random_id)
    source = models.OneToOneField(Game, models.CASCADE, related_name="issued_challenge")
    created_at = models.DateTimeField("created", default=timezone.now)

    def __str__(self) -> str:
        return f"Challenge {self.public_id}"

    def get_absolute_url(self) -> str:
        return reverse("challenge", args=[self.public_id])
