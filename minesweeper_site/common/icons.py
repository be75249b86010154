"""The `icon` tag, which any app's templates can load."""

from functools import cache

from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag
@cache  # a game's page has two dozen, and finding the file's address is most of their cost
def icon(name: str) -> SafeString:
    """One of the symbols in icons.svg. It is decoration: the text beside it says what it means."""
    address = f"{static('img/icons.svg')}#{name}"
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}"/></svg>', address)
