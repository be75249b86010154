"""The pages for errors that no view handles. The settings and URLs name these."""

import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from minesweeper_site.common.failures import our_fault, refusal_behind
from minesweeper_site.common.responses import error_response, refusal_response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if refusal := refusal_behind(exception):
        return refusal_response(request, refusal)
    if isinstance(exception, DisallowedHost):
        message = _(
            "The site does not go by that name. Its operator can set MINESWEEPER_PUBLIC_URL."
        )
        return error_response(request, 400, message)
    if isinstance(exception, TooManyFilesSent):
        most = {"most": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
        return error_response(request, 413, _("Send at most %(most)s files at a time.") % most)
    return error_response(request, 400, _("The site could not read that request."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 403, _("You do not have permission to see this page."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_response(
        request,
        403,
        _(
            "The form's security (CSRF) token is missing or out of date, so nothing was changed. "
            "Go back, reload the page and try again. The site needs cookies."
        ),
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 404, _("There is no page at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    if refusal := refusal_behind(sys.exception()):  # outside a view, no middleware hears of it
        return refusal_response(request, refusal)
    return error_response(request, 500, our_fault())
