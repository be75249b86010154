from django.utils.crypto import get_random_string

ID_LENGTH = 14
ID_PATTERN = f"[a-z0-9]{{{ID_LENGTH}}}"


def random_id() -> str:
    """About 72 bits: an address that nobody can guess or count up to."""
    return get_random_string(ID_LENGTH, "abcdefghijklmnopqrstuvwxyz0123456789")
