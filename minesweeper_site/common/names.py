"""What the site and its time zone are called."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from minesweeper_site.common.zones import utc_offset


def site_name() -> str:
    return settings.SITE_NAME or _("Minesweeper")


def zone_name() -> str:
    """The zone's offset at the coming midnight, which pages use to say when the day ends."""
    tomorrow = timezone.localtime(timezone=timezone.get_default_timezone()) + timedelta(days=1)
    return utc_offset(tomorrow.replace(hour=0, minute=0))
