"""Tables on the staff's statistics page."""

from html import escape

from django import template
from django.utils.safestring import SafeString

from games.drawing.sheets import Sheet

register = template.Library()


@register.filter
def first_rows(sheet: Sheet, count: int) -> SafeString:
    """As HTML, joined here because a template's loop costs several times as much."""
    rows = []
    for heading, *figures in sheet.rows[:count]:
        cells = "".join(f"<td>{_text(figure)}</td>" for figure in figures)
        rows.append(f'<tr><th scope="row">{_text(heading)}</th>{cells}</tr>')
    return SafeString("".join(rows))


def _text(value: object) -> str:
    if value is None:
        return "–"
    return f"{value:,}" if isinstance(value, int) else escape(str(value))
