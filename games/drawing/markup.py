"""Small pieces of HTML that are built outside templates."""

import re
from collections.abc import Callable

from django.utils import translation
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from games.engine.grid import Point
from games.modes import Mode
from games.phrases import pieces

_BREAK_BETWEEN_TAGS = re.compile(r">\s*\n\s*<")
_BREAK = re.compile(r"\s*\n\s*")
_INDENT = re.compile(r"\n\s+")


def cell_id(point: Point) -> str:
    return f"c-{point.x}-{point.y}"


def named_cell(point: Point) -> SafeString:
    """A cell in a sentence. Pointing at it lights that cell on the board."""
    return format_html('<span class="point" data-cell="{}">{}</span>', cell_id(point), point)


def lettered_cell(point: Point, letter: str, role: str) -> SafeString:
    """A cell in a sentence, shown by its letter and colour. Screen readers get its coordinates."""
    return format_html(
        '<span class="point as-{}" data-cell="{}">'
        '<b aria-hidden="true">{}</b><span class="unseen">{}</span></span>',
        role,
        cell_id(point),
        letter,
        point,
    )


def marked_up(phrase: str, name: Callable[[Point], SafeString] = named_cell) -> SafeString:
    """A phrase in the request's language, with the cells that it names marked."""
    return SafeString(
        "".join(
            name(piece) if isinstance(piece, Point) else escape(piece)
            for piece in pieces(phrase, translation)
        )
    )


def template_for(mode: Mode, name: str) -> list[str]:
    """Return the template names to try for a part of the game's page, the mode's own first."""
    return [f"{mode.templates}/{name}", f"games/{name}"]


def compact(html: str) -> str:
    """Remove the line breaks and indentation from a fragment that is sent with each move."""
    return _BREAK.sub(" ", _BREAK_BETWEEN_TAGS.sub("><", html.strip()))


def unindented(html: str) -> str:
    """Remove the indentation from a whole page, on which `compact` would be slow."""
    return _INDENT.sub(" ", html)
