from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from games.models.board import Board, Size
from games.models.game import RULE_CHOICES, Game, GameQuerySet
from games.models.ids import ID_LENGTH, random_id


class Challenge(models.Model):
    """An invitation to play a board from one first cell. It outlives the game that it came from."""

    public_id = models.CharField("ID", max_length=ID_LENGTH, unique=True, default=random_id)
    source = models.OneToOneField(Game, models.SET_NULL, null=True, related_name="issued_challenge")
    board = models.ForeignKey(Board, models.PROTECT, related_name="challenges")
    first_cell = models.PositiveSmallIntegerField()
    size = models.CharField(max_length=8, choices=Size)
    rules = models.CharField(max_length=8, choices=RULE_CHOICES)
    full_health = models.PositiveSmallIntegerField()
    created_at = models.DateTimeField("created", default=timezone.now)

    def __str__(self) -> str:
        return f"Challenge {self.public_id}"

    def get_absolute_url(self) -> str:
        return reverse("challenge", args=[self.public_id])

    @property
    def entrants(self) -> GameQuerySet:
        """The games in its table, which it shares with challenges of the same board and cell."""
        links = Challenge.objects.filter(board=self.board_id, first_cell=self.first_cell)
        return Game.objects.filter(challenge__in=links)


class SeenBoard(models.Model):
    """A player saw these mines without playing them, so cannot enter a challenge on them."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="seen_by", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    guest_key = models.CharField(max_length=32, blank=True, db_index=True)
    seen_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        indexes = [models.Index(name="seen_board_of_player", fields=["board", "user", "guest_key"])]

    def __str__(self) -> str:
        return f"Board {self.board_id}, seen"
