from django.utils.crypto import get_random_string, salted_hmac

ID_LENGTH = 14
ID_PATTERN = f"[a-z0-9]{{{ID_LENGTH}}}"
_ALPHABET = "abcdefghijklmnopqrstuvwxyz0123456789"


def random_id() -> str:
    """About 72 bits: an address that nobody can guess or count up to."""
    return get_random_string(ID_LENGTH, _ALPHABET)


def derived_id(text: str) -> str:
    """As hard to guess without the site's secret, but always the same for one text."""
    digest = salted_hmac("games.derived_id", text, algorithm="sha256").digest()
    return "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in digest[:ID_LENGTH])
