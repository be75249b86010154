from typing import Any

from django import template
from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest
from django.template import Context
from django.urls import reverse
from django.utils.translation import get_language

from games.previews import cards
from games.previews.base import tags_for
from minesweeper_site.common.names import site_name

register = template.Library()


@register.inclusion_tag("partials/link_preview.html", takes_context=True)
def link_preview(context: Context, subject: object = None) -> dict[str, Any]:
    """The Open Graph tags of a page about `subject`, or else the site's own."""
    tags, language = tags_for(subject), cards.language_for_pictures(get_language())
    query = {} if language == "en" else {"language": language}
    path = reverse("preview", args=[tags.kind, tags.key], query=query)
    origin = _origin(context.get("request"))
    return {"tags": tags, "brand": site_name(), "image": origin and origin + path}


def _origin(request: HttpRequest | None) -> str:
    """Return the site's scheme and host, or "" if the request's host is not allowed."""
    if settings.PUBLIC_URL or request is None:
        return settings.PUBLIC_URL.rstrip("/")
    try:
        return f"{request.scheme}://{request.get_host()}"
    except DisallowedHost:
        return ""
