"""What every page knows of the site."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import get_language

from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.names import site_name, zone_name
from minesweeper_site.hosting.models import Announcement


@compiled
def _announcements(language: str | None, now: datetime) -> QuerySet[Announcement]:
    is_in_time = Q(ends_at=None) | Q(ends_at__gt=now)
    return Announcement.objects.filter(is_in_time, language__in=["", language])


def site(request: HttpRequest) -> dict[str, Any]:
    # Not "site_name", which Django's sign-in view fills with the name of the host.
    return {
        "brand": site_name(),
        "zone": zone_name(),
        "has_own_name": bool(settings.SITE_NAME),
        "announcements": lambda: _announcements(get_language(), timezone.now()),
    }
