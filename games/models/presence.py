from django.db import models


class Presence(models.Model):
    """When a player last had a page of the site open. Kept only for those who joined something."""

    owner = models.CharField(primary_key=True, max_length=38)  # a `Player.key`
    seen_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.owner}, last seen {self.seen_at}"
