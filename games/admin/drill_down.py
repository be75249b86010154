"""Links to years, months and days, from the calendar between a table's first and last rows.

Django's own version reads the date of every row, which takes seconds on a million.
"""

from calendar import monthrange
from datetime import date
from typing import Any

from django.contrib.admin.views.main import ChangeList
from django.utils.dateformat import format as format_date

_PARTS = ("year", "month", "day")
_TITLES = ("Y", "F Y", "j F")

Span = tuple[int, ...]  # all dates, a year, a year and a month, or a whole date


def drill_down(changelist: ChangeList) -> dict[str, Any]:
    """The context for Django's `admin/date_hierarchy.html`."""
    field = str(changelist.date_hierarchy)
    moments = changelist.model._default_manager.values_list(field, flat=True)
    earliest, latest = moments.order_by(field).first(), moments.order_by(f"-{field}").first()
    if earliest is None or latest is None:
        return {}
    first, last = earliest.timetuple()[:3], latest.timetuple()[:3]

    def link(span: Span) -> dict[str, str]:
        chosen = {f"{field}__{part}": value for part, value in zip(_PARTS, span, strict=False)}
        return {"link": changelist.get_query_string(chosen, [f"{field}__"]), "title": _title(span)}

    span = _chosen_span(changelist.params, field)
    back = link(span[:-1]) if span else None
    if len(span) == len(_PARTS):
        return {"back": back, "choices": [{"title": _title(span)}]}
    inner = _spans_in(span, first, last)
    while not span and len(inner) == 1 and len(inner[0]) < len(_PARTS):  # no choice to make yet
        inner = _spans_in(inner[0], first, last)
    return {"back": back, "choices": [link(each) for each in inner]}


def _chosen_span(params: dict[str, Any], field: str) -> Span:
    """The list has already refused any that is not a date."""
    span: Span = ()
    for part in _PARTS:
        if f"{field}__{part}" not in params:
            break
        span += (int(params[f"{field}__{part}"]),)
    return span


def _spans_in(span: Span, first: Span, last: Span) -> list[Span]:
    if not span:
        numbers = range(first[0], last[0] + 1)
    else:
        numbers = range(1, 1 + (12 if len(span) == 1 else monthrange(*span)[1]))
    depth = len(span) + 1
    return [(*span, n) for n in numbers if first[:depth] <= (*span, n) <= last[:depth]]


def _title(span: Span) -> str:
    if not span:
        return "All dates"
    year, month, day = (*span, 1, 1)[:3]
    return format_date(date(year, month, day), _TITLES[len(span) - 1])
