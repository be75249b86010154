"""The six characters by which people find a room."""

import re

from django.utils.crypto import get_random_string

LENGTH = 6
# None looks like another from the back of a room, and without vowels they spell no words.
ALPHABET = "234679CDFGHJKMNPQRTVWXY"


def random_code() -> str:
    return get_random_string(LENGTH, ALPHABET)


def read_code(typed: str) -> str | None:
    """In any case, and with spaces or hyphens. None if it cannot be a code."""
    code = re.sub(r"[\s-]", "", typed).upper()
    return code if len(code) == LENGTH and set(code) <= set(ALPHABET) else None
