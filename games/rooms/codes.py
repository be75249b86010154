"""The six characters by which people find a room."""

import re
import unicodedata

from django.utils.crypto import get_random_string

LENGTH = 6
# None looks like another from the back of a room, and without vowels they spell no words.
ALPHABET = "234679CDFGHJKMNPQRTVWXY"

_LINK = re.compile(r"/ROOMS/(?:\?CODE=)?(\w+)", re.ASCII)


def random_code() -> str:
    return get_random_string(LENGTH, ALPHABET)


def read_code(typed: str) -> str | None:
    """In any case or width, with spaces or dashes, or in a link. None if it cannot be a code."""
    text = unicodedata.normalize("NFKC", typed).upper()
    link = _LINK.search(text)
    code = re.sub(r"[\Wー]", "", link[1] if link else text)
    return code if len(code) == LENGTH and set(code) <= set(ALPHABET) else None
