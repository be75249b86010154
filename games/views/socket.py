"""The opening of the socket. From then on, `games.live` serves it."""

from django.conf import settings
from django.contrib.auth.middleware import get_user
from django.http import HttpRequest, HttpResponse
from django.utils.translation import get_language, override
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from games.live import guards
from games.live.messages import CLIENTS
from games.live.session import SocketSession
from games.views.common import player_of
from minesweeper_site.accounts.sessions import sign_in_of
from minesweeper_site.common.refusals import RefusedError, UpgradeRequiredError
from minesweeper_site.common.sockets import Socket, SocketResponse, asks_for_socket


@require_GET
def live(request: HttpRequest) -> HttpResponse:
    if not asks_for_socket(request):
        raise UpgradeRequiredError(
            _("This address takes a WebSocket. A proxy must pass the Upgrade header on.")
        )
    guards.require_own_origin(request)
    player, sign_in = player_of(request), sign_in_of(request)
    # A page names its own language, so that patches match it even if the preference has changed.
    named = request.GET.get("language", "")
    language = named if named in dict(settings.LANGUAGES) else get_language()
    if (client_class := CLIENTS.get(request.GET.get("format", "html"))) is None:
        raise RefusedError(_("The socket's format is html or json."))
    client = client_class(request, player, language)
    guards.require_capacity(player)

    async def converse(socket: Socket) -> None:
        _break_cycles(request)
        with override(language):
            await SocketSession(client, socket).run(sign_in)

    return SocketResponse(converse)


def _break_cycles(request: HttpRequest) -> None:
    """Drop the middleware's references back to the request, which a socket does not need.

    A closed socket's memory is then freed at once, and not at the next full garbage collection.
    """
    request.user = get_user(request)
    for name in ("auser", "_messages"):
        delattr(request, name)
