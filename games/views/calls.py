"""The call on every page, and the route that a page polls while it has no socket."""

from functools import cached_property

from django import db
from django.http import HttpRequest, HttpResponse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from games.calls import Joined
from games.drawing.calls import DrawnCall, call_message, drawn_calls
from games.services.presence import check_in
from games.views.common import player_of, private


@private
@require_safe
def call(request: HttpRequest) -> HttpResponse:
    return HttpResponse(call_message(check_in(player_of(request))))


class PageCalls:
    """The calls for one request's page. It makes no query until a template asks."""

    def __init__(self, request: HttpRequest) -> None:
        self._request = request

    @cached_property
    def joined(self) -> list[Joined]:
        try:
            return check_in(player_of(self._request))
        except db.OperationalError:
            return []  # a page that needs no database should still load

    @property
    def message(self) -> SafeString:
        return call_message(self.joined)

    @cached_property
    def shown(self) -> DrawnCall | None:
        return next((each for each in drawn_calls(self.joined) if not self._is_at(each.link)), None)

    def _is_at(self, link: str) -> bool:
        """Whether this is that page. Without JavaScript, a form under its path returns it too."""
        path = self._request.path
        return path.startswith(link) if self._request.method == "POST" else path == link


def calls(request: HttpRequest) -> dict[str, PageCalls]:
    """A context processor."""
    return {"calls": PageCalls(request)}
