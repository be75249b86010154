from django.db import models


class Usage(models.Model):
    """How much of one limit one client has used. In the database, so all workers share it."""

    key = models.CharField(primary_key=True, max_length=100)
    used = models.PositiveIntegerField()
    resets_at = models.DateTimeField()

    class Meta:
        app_label = "hosting"  # the app whose migrations made its table

    def __str__(self) -> str:
        return self.key
