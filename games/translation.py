"""Phrases from the engine, the formats and the solver, in the language of the request."""

from django.utils import translation
from django.utils.formats import localize

from games.phrases import pieces


def translate(text: str) -> str:
    return "".join(str(localize(piece)) for piece in pieces(text, translation))
