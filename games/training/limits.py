from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from minesweeper_site.common.limits import Limit

TRAINING = Limit(
    "puzzles and lessons", 40_000, timedelta(minutes=10), _("Too many puzzles in a short time.")
)
