from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from games.services.owners import claim_guest_games, erase_games
from minesweeper_site.accounts import preferences
from minesweeper_site.accounts.cookies import guest_key
from minesweeper_site.accounts.lockout import forget_wrong_passwords
from minesweeper_site.accounts.models import User


def welcome(request: HttpRequest, user: User, **_: object) -> None:
    """Bring what someone did as a guest into the account that they have just entered."""
    if key := guest_key(request):
        claim_guest_games(key, user)
    if not user.preferences and (chosen := preferences.from_cookie(request)):
        user.preferences = chosen
        user.save(update_fields=["preferences"])


@transaction.atomic
def delete_account(user: User) -> None:
    erase_games(user.games.all())
    forget_wrong_passwords(user)  # they hold the name and its addresses
    user.delete()


def reset_link(user: User, site_url: str) -> str:
    """A link that sets a new password once. `site_url` stands in for an unset public URL."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    path = reverse("password_reset_confirm", args=[uid, default_token_generator.make_token(user)])
    return (settings.PUBLIC_URL or site_url).rstrip("/") + path
