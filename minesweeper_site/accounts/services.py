from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from minesweeper_site.accounts import preferences
from minesweeper_site.accounts.models import User


def adopt_preferences(request: HttpRequest, user: User, **signal: object) -> None:
    """An account takes the guest's preferences if it has none, and the language likewise."""
    chosen, unchosen = preferences.from_cookie(request), preferences.Preferences.language
    adopted = user.preferences or chosen
    if "language" in chosen and adopted.get("language", unchosen) == unchosen:
        adopted = adopted | {"language": chosen["language"]}
    if adopted != user.preferences:
        user.preferences = adopted
        user.save(update_fields=["preferences"])


def reset_link(user: User, site_url: str) -> str:
    """A link that sets a new password once. `site_url` stands in for an unset public URL."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    token = default_token_generator.make_token(user)
    # Only this app's routes, so that the command `reset_link` need not import every view.
    path = reverse("password_reset_confirm", "minesweeper_site.accounts.urls", [uid, token])
    return (settings.PUBLIC_URL or site_url).rstrip("/") + path
