"""What happens to a player's games when something happens to their account."""

from django.http import HttpRequest

from games.services.owners import claim_guest_games, erase_games
from minesweeper_site.accounts.cookies import guest_key
from minesweeper_site.accounts.models import User


def bring_guest_games(request: HttpRequest, user: User, **_: object) -> None:
    if key := guest_key(request):
        claim_guest_games(key, user)


def erase_account_games(user: User, **_: object) -> None:
    erase_games(user.games.all())
