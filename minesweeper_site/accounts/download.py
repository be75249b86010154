"""Everything that the site holds about an account, as JSON."""

from collections.abc import Iterator

from django.core.serializers.json import DjangoJSONEncoder

from minesweeper_site.accounts import registry
from minesweeper_site.accounts.models import User

_ENCODER = DjangoJSONEncoder()


def account_json(user: User) -> Iterator[str]:
    """Stream the download, so that a long record never has to fit in memory."""
    yield '{"format": 1'
    for name, section in registry.export(user):
        yield f',\n"{name}": '
        if isinstance(section, dict):
            yield as_json(section)
            continue
        yield "["
        for number, row in enumerate(section):
            yield (",\n" if number else "\n") + as_json(row)
        yield "]"
    yield "}\n"


def as_json(value: object) -> str:
    if isinstance(value, registry.EncodedRow):
        return value
    return _ENCODER.encode(value)
