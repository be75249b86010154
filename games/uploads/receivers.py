from django.http import HttpRequest

from games.uploads.services import claim_guest_uploads
from minesweeper_site.accounts.cookies import guest_key
from minesweeper_site.accounts.models import User


def bring_guest_along(request: HttpRequest, user: User, **signal: object) -> None:
    if key := guest_key(request):
        claim_guest_uploads(key, user)
