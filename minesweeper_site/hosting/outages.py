"""Tells a database that is locked, down or full from a fault in the site."""

import logging

from django.contrib.sessions.exceptions import SessionInterrupted
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext as _

from minesweeper_site.common.refusals import UnavailableError

RETRY_AFTER_SECONDS = 2

logger = logging.getLogger(__name__)


def outage_behind(error: BaseException | None) -> UnavailableError | None:
    if isinstance(error, SessionInterrupted) and error.__context__:
        error = error.__context__.__context__  # Django takes any failure to save for a sign-out
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    logger.error("The database is unavailable: %s", " ".join(str(error).split()))
    return UnavailableError(
        _("The site cannot use its database just now. Your games are safe: try again in a moment."),
        retry_after=RETRY_AFTER_SECONDS,
    )
