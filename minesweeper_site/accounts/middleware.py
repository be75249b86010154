from collections.abc import Callable

from django import db
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import translation
from django.utils.cache import patch_vary_headers

from minesweeper_site.accounts import preferences
from minesweeper_site.accounts.cookies import set_lasting_cookie
from minesweeper_site.common.responses import answer_to


class PreferencesMiddleware:
    """Activates the player's language, and drops the guest's preferences cookie on sign-in."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        self.admin_path = reverse("admin:index")

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Reading an account can fail, and that refusal needs a language too.
        translation.activate(translation.get_language_from_request(request))
        try:
            was_signed_in = request.user.is_authenticated
        except db.Error as error:
            return answer_to(request, error)
        remembered = request.COOKIES.pop(settings.LANGUAGE_COOKIE_NAME, "")
        # The admin would otherwise be half Django's translation and half our English.
        language = "en" if request.path.startswith(self.admin_path) else language_of(request)
        translation.activate(language)

        response = self.get_response(request)
        response["Content-Language"] = language
        patch_vary_headers(response, ["Accept-Language"])
        if was_signed_in or request.user.is_authenticated:
            preferences.forget_cookie(request, response)
        # Copy the language to a cookie, for error pages that cannot read the account.
        if (chosen := _chosen_language(request)) != remembered:
            if chosen:
                set_lasting_cookie(response, settings.LANGUAGE_COOKIE_NAME, chosen)
            else:
                response.delete_cookie(settings.LANGUAGE_COOKIE_NAME)
        return response


def language_of(request: HttpRequest) -> str:
    return _chosen_language(request) or translation.get_language_from_request(request)


def _chosen_language(request: HttpRequest) -> str:
    language = preferences.read(request).language
    return language if language in dict(settings.LANGUAGES) else ""
