"""Phrases from the engine, the formats and the solver, in the language of the request."""

from django.utils import translation

from games.phrases import pieces


def told(text: str) -> str:
    return "".join(map(str, pieces(text, translation)))
