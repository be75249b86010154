"""A list's rows, with the markup that Django's `result_list` tag gives them.

Django works out again for every cell what its column is, and for every row how to link to it, which
is half of a list's cost. Here that is done once. Editable columns and pop-ups are not supported.
"""

from collections.abc import Callable
from functools import cache, partial
from html import escape
from operator import attrgetter
from typing import Any

from django.contrib.admin.templatetags.admin_urls import add_preserved_filters, admin_urlname
from django.contrib.admin.utils import display_for_field, display_for_value
from django.contrib.admin.views.main import ChangeList
from django.db import models
from django.urls import reverse
from django.utils.safestring import SafeData, SafeString

_UNWRAPPED_FIELDS = (models.DateField, models.TimeField, models.ForeignKey)
_SAMPLE_KEY = "PRIMARY-KEY"


def table_rows(changelist: ChangeList) -> list[list[SafeString]]:
    """For Django's `admin/change_list_results.html`. Each row is one piece of HTML."""
    options: Any = changelist.opts
    page = reverse(admin_urlname(options, SafeString("change")), args=[_SAMPLE_KEY])
    context: Any = {"preserved_filters": changelist.preserved_filters, "opts": options}
    before_key, after_key = escape(add_preserved_filters(context, page)).split(_SAMPLE_KEY, 1)
    links = [name for name in changelist.list_display if name in changelist.list_display_links]
    columns = [(name, *_column(changelist, str(name))) for name in changelist.list_display]
    rows = []
    for row in changelist.result_list:
        cells = []
        for name, classes, read in columns:
            value = read(row)
            content = value if isinstance(value, SafeData) else escape(str(value))
            if name in links:
                content = f'<a href="{before_key}{row.pk}{after_key}">{content}</a>'
            tag = "th" if [name] == links[:1] else "td"
            cells.append(f'<{tag} class="{classes}">{content}</{tag}>')
        rows.append([SafeString("".join(cells))])
    return rows


def _column(changelist: ChangeList, name: str) -> tuple[str, Callable[[Any], Any]]:
    """Its cells' classes, and what gives a row's value. `name` is a field or an admin's method."""
    empty = changelist.model_admin.get_empty_value_display()
    classes = "action-checkbox" if name == "action_checkbox" else f"field-{name}"
    field = next((each for each in changelist.opts.concrete_fields if each.name == name), None)
    if field is None:
        method = getattr(changelist.model_admin, name)
        boolean = getattr(method, "boolean", False)
        return classes, lambda row: display_for_value(method(row), empty, boolean)
    classes += " nowrap" * isinstance(field, _UNWRAPPED_FIELDS)
    read = attrgetter(name)
    if field.is_relation:
        return classes, lambda row: read(row) or empty
    display = cache(partial(display_for_field, field=field, empty_value_display=empty))
    return classes, lambda row: display(read(row))
