"""The parts of lists of games. Those of every row are built here, as a template is too slow."""

from datetime import datetime
from typing import Any

from django import template
from django.forms import BoundField, ChoiceField
from django.template import Context
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from minesweeper_site.common.icons import icon
from minesweeper_site.common.zones import utc_offset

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
    return format_html(
        '<details class="row-menu dropdown" name="row-menu">\n'
        '<summary aria-label="{}">\n{}\n</summary>\n<div class="card">{}</div>\n</details>',
        _("More for %(name)s") % {"name": name},
        icon("more"),
        content,
    )


@register.simple_tag
def moment(when: datetime) -> SafeString:
    """A date and time in the site's time zone."""
    local = timezone.localtime(when)
    text = format_date(local, _("j M Y, H:i"))
    return format_html(
        '<time datetime="{}">{} {}</time>', local.isoformat(), text, utc_offset(local)
    )
