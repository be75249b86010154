"""Tells a fault in the site from failures that a player can be told about."""

import logging

from django.contrib.sessions.exceptions import SessionInterrupted
from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, IntegrityError, InterfaceError, OperationalError
from django.utils.translation import gettext as _

from minesweeper_site.common.refusals import NotFoundError, RefusedError, UnavailableError

RETRY_AFTER_SECONDS = 2

logger = logging.getLogger(__name__)


class Outages:
    """Counts database failures, so that work which was queued during one can fail at once."""

    count = 0


def refusal_behind(error: BaseException | None) -> RefusedError | None:
    if isinstance(error, RefusedError):
        return error
    if isinstance(error, SessionInterrupted) and error.__context__:
        error = error.__context__.__context__  # Django takes any failure to save for a sign-out
    if isinstance(error, OperationalError | InterfaceError):
        logger.error("The database is unavailable: %s", " ".join(str(error).split()))
        Outages.count += 1
        return outage()
    if isinstance(error, ObjectDoesNotExist) or _breaks_a_reference(error) or _saves_nothing(error):
        return NotFoundError(_("That has just been deleted."))
    return None


def outage() -> UnavailableError:
    return UnavailableError(
        _("The site cannot use its database just now. Your games are safe: try again in a moment."),
        retry_after=RETRY_AFTER_SECONDS,
    )


def our_fault() -> str:
    return _("Something broke on our side. Every move that you saw land is stored.")


def _breaks_a_reference(error: BaseException | None) -> bool:
    """A row was stored for an account, board or game that another request deleted meanwhile."""
    cause = error.__cause__ if isinstance(error, IntegrityError) else None
    return (
        getattr(cause, "sqlite_errorname", "") == "SQLITE_CONSTRAINT_FOREIGNKEY"
        or getattr(cause, "sqlstate", "") == "23503"  # PostgreSQL's foreign_key_violation
    )


def _saves_nothing(error: BaseException | None) -> bool:
    """A row was deleted between being read and being saved. Django has no class for this error."""
    return type(error) is DatabaseError and str(error).endswith("did not affect any rows.")
