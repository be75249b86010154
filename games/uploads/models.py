from django.db import models

from games.formats.replays.signatures import Format
from games.models import Game

# A game from a set is an EVF like any other.
FORMAT_CHOICES = [(each.value, each.value) for each in Format if each is not Format.EVFS]


class Upload(models.Model):
    """Where an uploaded game came from. Neither the file nor any name in it is kept."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="upload")
    # The game's owner as a `Player.key`, here so that the database can refuse a second copy.
    owner = models.CharField(max_length=40)
    fingerprint = models.CharField(max_length=32)
    format = models.CharField(max_length=5, choices=FORMAT_CHOICES)
    is_dated = models.BooleanField()  # if False, `ended_at` is the time of the upload
    is_aided = models.BooleanField()  # the board was known, or the program helped

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(name="upload_once", fields=["owner", "fingerprint"])]

    def __str__(self) -> str:
        return f"{self.format} replay of game {self.game_id}"
