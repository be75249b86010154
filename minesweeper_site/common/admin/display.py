"""Formatting that several admin pages share."""

from datetime import datetime

from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timezone import localtime

NOTHING = "–"


def moment(when: datetime | None) -> str:
    return f"{localtime(when):%Y-%m-%d %H:%M %Z}" if when else NOTHING


def list_link(route: str, text: str, **lookups: object) -> SafeString:
    url = reverse(f"admin:{route}_changelist", query={k: str(v) for k, v in lookups.items()})
    return format_html('<a href="{}">{}</a>', url, text)
