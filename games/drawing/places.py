"""The places where a player spent clicks beyond need, as the replay's page shows them."""

from typing import Any

from django.utils.html import format_html
from django.utils.translation import gettext as _

from games.drawing.markup import cell_id
from games.drawing.reviews import move_text
from games.engine.grid import Grid
from games.engine.spare_clicks import Place


def places_context(places: list[Place], chosen: Place | None) -> dict[str, Any]:
    return {
        "places": [(_link(place), place.spent, place.needed) for place in places],
        "place_note": _note(chosen) if chosen else "",
    }


def with_place_lit(attributes: dict[int, str], grid: Grid, place: Place | None) -> dict[int, str]:
    """Add to the HTML attributes of a board's cells."""
    cells = map(grid.index, place.points if place else [])
    return attributes | {cell: attributes.get(cell, "") + " data-in-place" for cell in cells}


def _link(place: Place) -> str:
    return format_html(
        '<a href="?move={0}&amp;ahead=on&amp;place=on" data-seek="{0}" data-place="{1}" '
        'data-note="{2}">{3}. {4}</a>',
        place.number - 1,
        " ".join(map(cell_id, place.points)),
        _note(place),
        place.number,
        move_text(place.move),
    )


def _note(place: Place) -> str:
    note = _("Clicks on the lit cells: %(spent)s spent, %(needed)s needed.")
    return note % {"spent": place.spent, "needed": place.needed}
