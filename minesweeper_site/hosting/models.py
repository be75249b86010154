from uuid import uuid4

from django.conf import settings
from django.db import models


def language_choices() -> list[tuple[str, str]]:
    return [("", "Any"), *settings.LANGUAGES]


class Announcement(models.Model):
    text = models.TextField(max_length=500, help_text="Plain text. Web addresses become links.")
    language = models.CharField(
        max_length=16,
        blank=True,
        choices=language_choices,
        help_text="Show it only to those who read the site in this language.",
    )
    ends_at = models.DateTimeField(
        "ends", null=True, blank=True, help_text="Empty means that it stays until you delete it."
    )

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.text


class BackupReceipt(models.Model):
    """Says that a backup was made of this database, or of one that it was restored from."""

    token = models.UUIDField(default=uuid4, unique=True)
    database = models.TextField()  # where the database was that the backup was made of

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.token)
