from django.db import models


class Team(models.Model):
    """The owner of games that several people play at once. Each game's `crew` says who they are."""

    name = models.CharField(max_length=60)  # for staff

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name
