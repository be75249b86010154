"""The design system's components. Their markup is in templates/components.html."""

from typing import Any
from zlib import crc32

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from games.drawing.scoreboard import MEDALS
from games.models.participant import COLOURS
from minesweeper_site.accounts.models import User

register = template.Library()


@register.inclusion_tag("components.html#figure")
def figure(label: str, value: object, id: str = "") -> dict[str, Any]:
    """A labelled number, for a `<dl class="figures">`."""
    return {"label": label, "value": value, "id": id}


@register.inclusion_tag("components.html#tab")
def tab(label: str, url: str, this: object = True, chosen: object = False) -> dict[str, Any]:
    """A link in tabs, segments or a filter. It is the current one if `this` equals `chosen`."""
    return {"label": label, "url": url, "is_current": this == chosen}


@register.simple_block_tag
def filter_menu(content: str, label: str, choice: str) -> SafeString:
    """One filter in a `<div class="filters">`. It shows `choice`, and holds a tab per option."""
    context = {"options": content, "label": label, "choice": choice}
    return render_to_string("components.html#filter_menu", context)


@register.simple_block_tag
def empty_state(content: str, title: str, drawing: str = "##### ##1## #####") -> SafeString:
    """What a list shows when it has nothing: a small board, a title, and what to do about it."""
    context = {"content": content, "title": title, "drawing": drawing}
    return render_to_string("components.html#empty_state", context)


@register.inclusion_tag("components.html#player_name")
def player_name(account: User, link: bool = True) -> dict[str, Any]:
    """An account's name, after its initial on a colour that the name decides."""
    name = account.username
    return {
        "name": name,
        "initial": next(filter(str.isalnum, name.upper()), name[:1]),
        "colour": crc32(name.encode()) % COLOURS,
        "url": account.get_absolute_url() if link else "",
    }


@register.inclusion_tag("components.html#place")
def place(number: int) -> dict[str, Any]:
    """A place in a table. The first three are medals."""
    return {"number": number, "medal": MEDALS.get(number, "")}
