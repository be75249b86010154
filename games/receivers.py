"""What happens to a player's games when something happens to their account."""

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.services.owners import claim_guest_games, erase_games
from minesweeper_site.accounts.cookies import guest_key
from minesweeper_site.accounts.models import User


def bring_guest_games(request: HttpRequest, user: User, **signal: object) -> None:
    key = guest_key(request)
    for entry in claim_guest_games(key, user) if key else ():
        warning = _(
            "Your entry for “%(game)s” is held until staff have looked at it: before it began, "
            "this browser had explored the same board as a guest."
        )
        messages.warning(request, warning % {"game": entry})


def erase_account_games(user: User, **signal: object) -> None:
    erase_games(user.games.all())
