"""The unguessable IDs in public URLs."""

from django.utils.crypto import get_random_string, salted_hmac

ID_LENGTH = 14
ID_PATTERN = f"[a-z0-9]{{{ID_LENGTH}}}"
_ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789"


def random_id() -> str:
    """A random ID of about 72 bits."""
    return get_random_string(ID_LENGTH, _ALPHABET)


def derived_id(text: str) -> str:
    """An ID that is always the same for one text, and unguessable without the secret key."""
    digest = salted_hmac("games.derived_id", text, algorithm="sha256").digest()
    return "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in digest[:ID_LENGTH])
