from django.db import models


class ZoneChange(models.Model):
    """A change of the site's time zone. Earlier moments keep their dates: see games.days."""

    at = models.DateTimeField()
    zone = models.CharField(max_length=64)
    earliest_day = models.DateField()  # the site's date never goes back before this one

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.zone
