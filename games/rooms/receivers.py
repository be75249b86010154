from django.http import HttpRequest

from games.rooms.services import accounts
from minesweeper_site.accounts.cookies import guest_key
from minesweeper_site.accounts.models import User


def bring_guest_along(request: HttpRequest, user: User, **signal: object) -> None:
    if key := guest_key(request):
        accounts.sign_in(key, user)


def rename_account(user: User, old_name: str, **signal: object) -> None:
    accounts.rename(user, old_name)


def forget_account(user: User, **signal: object) -> None:
    accounts.forget(user)
