"""Named places in the core's pages, which apps fill with templates of their own.

A page says `{% slot "profile.sections" %}`. An app has a module `slots`, which is imported at
start-up and calls `fill("profile.sections", "its/template.html")`. The template is rendered as if
the page included it. So the page names no app, and works when nothing fills the slot.
"""

from typing import Any, NamedTuple

from django import template
from django.template import Context
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

register = template.Library()


class Part(NamedTuple):
    template_name: str
    order: int


SLOTS: dict[str, list[Part]] = {}


def fill(name: str, template_name: str, order: int = 0) -> None:
    """Add a template to a slot. Lower orders come first, and equal ones follow INSTALLED_APPS."""
    parts = SLOTS.setdefault(name, [])
    parts.append(Part(template_name, order))
    parts.sort(key=lambda part: part.order)


@register.simple_tag(takes_context=True)
def slot(context: Context, name: str, /, **values: Any) -> SafeString:
    """Render a slot's templates with the page's context and these values."""
    assert context.template
    html = ""
    for part in SLOTS.get(name, ()):
        with context.push(values):  # so that what one part sets reaches no other
            html += context.template.engine.get_template(part.template_name).render(context)
    return SafeString(html.strip())


def texts(name: str) -> list[str]:
    """Render each template of a slot that holds plain sentences, for use outside a page."""
    return [render_to_string(part.template_name).strip() for part in SLOTS.get(name, ())]
