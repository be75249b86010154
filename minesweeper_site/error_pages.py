"""One way to say no: a page for a browser, JSON or a line of text for a program."""

import sys

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers

from minesweeper_site.accounts import preferences
from minesweeper_site.hosting.outages import outage_behind
from minesweeper_site.refusals import RefusedError

_TITLES = {
    400: "That did not work",
    403: "Not allowed",
    404: "Nothing here",
    408: "That took too long",
    409: "Not now",
    413: "Too large",
    429: "Slow down a little",
    500: "We hit a mine",
    503: "Back in a moment",
}


def wants_page(request: HttpRequest) -> bool:
    return "text/html" in request.headers.get("Accept", "") and "HX-Request" not in request.headers


def wants_json(request: HttpRequest) -> bool:
    return "application/json" in request.headers.get("Accept", "")


def error_response(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if wants_page(request):
        context = {"status": status, "title": _TITLES[status], "message": message}
        if status < 500 and hasattr(request, "user"):
            page = render_to_string("error.html", context, request)
        else:  # looking up the user may be the very thing that failed
            page = render_to_string("error.html", {**context, "prefs": preferences.peek(request)})
        response = HttpResponse(page, status=status)
    elif wants_json(request):
        response = JsonResponse({"error": message}, status=status)
    else:
        response = HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    add_never_cache_headers(response)
    return response


def refusal_response(request: HttpRequest, refusal: RefusedError) -> HttpResponse:
    response = error_response(request, refusal.status, str(refusal))
    if refusal.retry_after is not None:
        response["Retry-After"] = refusal.retry_after
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if outage := outage_behind(exception):
        return refusal_response(request, outage)
    if isinstance(exception, DisallowedHost):
        message = "The site does not go by that name. Its operator can set MINESWEEPER_PUBLIC_URL."
        return error_response(request, 400, message)
    return error_response(request, 400, "The site could not read that request.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 403, "You do not have permission to see this page.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return error_response(
        request,
        403,
        "The form's security (CSRF) token is missing or out of date, so nothing was changed. "
        "Go back, reload the page and try again. The site needs cookies.",
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, 404, "There is no page at this address.")


def server_error(request: HttpRequest) -> HttpResponse:
    if outage := outage_behind(sys.exception()):  # outside a view, where no middleware hears of it
        return refusal_response(request, outage)
    return error_response(
        request, 500, "Something broke on our side. Every move that you saw land is stored."
    )
