"""The rate limits that rooms add."""

from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from minesweeper_site.common.limits import Limit

NEW_ROOMS = Limit("new rooms", 400, timedelta(hours=1), _("Too many new rooms in a short time."))
WRONG_CODES = Limit(
    "wrong room codes", 400, timedelta(minutes=10), _("Too many wrong room codes in a short time.")
)
