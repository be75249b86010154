"""The six characters by which people find a room."""

import re
import unicodedata

from django.utils.crypto import get_random_string

LENGTH = 6
# No two of these look alike from a distance, and without vowels they spell no words.
ALPHABET = "234679CDFGHJKMNPQRTVWXY"

_LINK = re.compile(r"/ROOMS/(?:\?CODE=)?(\w+)", re.ASCII)


def random_code() -> str:
    return get_random_string(LENGTH, ALPHABET)


def read_code(typed: str) -> str | None:
    """The code in typed text, or None if it cannot hold one.

    It accepts any case, full-width letters, spaces, dashes and a room's whole link.
    """
    text = unicodedata.normalize("NFKC", typed).upper()
    link = _LINK.search(text)
    code = re.sub(r"[\Wー]", "", link[1] if link else text)
    return code if len(code) == LENGTH and set(code) <= set(ALPHABET) else None
