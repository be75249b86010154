"""For the admin and the commands, which are not translated. Players' words go through gettext."""

from django.template.defaultfilters import pluralize


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{pluralize(count)}"
