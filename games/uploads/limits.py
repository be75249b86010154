from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from minesweeper_site.common.limits import Limit

MAX_REPLAYS_BYTES = 32 * 1024 * 1024  # in one request
REPLAYS = Limit("replays", 40_000, timedelta(minutes=10), _("Too many replays in a short time."))
