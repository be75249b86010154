"""The controls of lists of games. Their markup is in templates/partials/lists.html."""

from typing import Any

from django import template
from django.forms import BoundField, ChoiceField
from django.template import Context
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

register = template.Library()


@register.inclusion_tag("partials/lists.html#field_filter", takes_context=True)
def field_filter(context: Context, field: BoundField, anchor: str = "") -> dict[str, Any]:
    """A menu with a link for each of a field's choices. It shows the label until one is chosen."""
    assert isinstance(field.field, ChoiceField)
    query = context["request"].GET.copy()
    query.pop("page", None)
    options, choice = [], field.label
    chosen = field.value() or ""
    for value, label in field.field.widget.choices:
        query[field.name] = value
        if not value:
            del query[field.name]
        elif value == chosen:
            choice = label
        options.append((label, f"?{query.urlencode()}{anchor}", value))
    return {"label": field.label, "choice": choice, "chosen": chosen, "options": options}


@register.simple_block_tag
def row_menu(content: str, name: object) -> SafeString:
    """A list row's menu of less common actions. `name` labels it for screen readers."""
    return render_to_string("partials/lists.html#row_menu", {"items": content, "name": name})
