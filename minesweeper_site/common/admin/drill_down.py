"""Links to years, months and days, from the calendar between a table's first and last rows.

Django's own version reads the date of every row, which takes seconds on a million.
"""

from calendar import monthrange
from datetime import date
from typing import Any

from django.contrib.admin.views.main import ChangeList
from django.utils.dateformat import format as format_date
from django.utils.timezone import localtime

_PARTS = ("year", "month", "day")
_TITLES = ("Y", "F Y", "j F")

DateParts = tuple[int, ...]  # all dates, a year, a year and a month, or a whole date


def drill_down(changelist: ChangeList) -> dict[str, Any]:
    """The context for Django's `admin/date_hierarchy.html`."""
    field = str(changelist.date_hierarchy)
    moments = changelist.model._default_manager.values_list(field, flat=True)
    earliest, latest = moments.order_by(field).first(), moments.order_by(f"-{field}").first()
    if earliest is None or latest is None:
        return {}
    first, last = localtime(earliest).timetuple()[:3], localtime(latest).timetuple()[:3]

    def link(parts: DateParts) -> dict[str, str]:
        chosen = {f"{field}__{part}": value for part, value in zip(_PARTS, parts, strict=False)}
        return {"link": changelist.get_query_string(chosen, [f"{field}__"]), "title": _title(parts)}

    parts = _chosen_parts(changelist.params, field)
    back = link(parts[:-1]) if parts else None
    if len(parts) == len(_PARTS):
        return {"back": back, "choices": [{"title": _title(parts)}]}
    inner = _narrower(parts, first, last)
    while not parts and len(inner) == 1 and len(inner[0]) < len(_PARTS):  # skip a single choice
        inner = _narrower(inner[0], first, last)
    return {"back": back, "choices": [link(each) for each in inner]}


def _chosen_parts(params: dict[str, Any], field: str) -> DateParts:
    """`StrictChangeList` has already refused values that are not a date."""
    parts: DateParts = ()
    for part in _PARTS:
        if f"{field}__{part}" not in params:
            break
        parts += (int(params[f"{field}__{part}"]),)
    return parts


def _narrower(parts: DateParts, first: DateParts, last: DateParts) -> list[DateParts]:
    if not parts:
        numbers = range(first[0], last[0] + 1)
    else:
        numbers = range(1, 1 + (12 if len(parts) == 1 else monthrange(*parts)[1]))
    depth = len(parts) + 1
    return [(*parts, n) for n in numbers if first[:depth] <= (*parts, n) <= last[:depth]]


def _title(parts: DateParts) -> str:
    if not parts:
        return "All dates"
    year, month, day = (*parts, 1, 1)[:3]
    return format_date(date(year, month, day), _TITLES[len(parts) - 1])
