"""The base class and registry of link previewers."""

from abc import ABC, abstractmethod
from functools import cache
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from django.utils.module_loading import autodiscover_modules

from games.previews import cards

T = TypeVar("T")

_PREVIEWERS: dict[str, "Previewer[Any]"] = {}


class Tags(NamedTuple):
    title: str
    description: str
    kind: str  # of the previewer that makes the picture's card
    key: str  # what that previewer needs for it; part of the picture's address


class Previewer(ABC, Generic[T]):
    """Subclass this in an app's module `previews`, which is imported when first needed."""

    kind: ClassVar[str]  # a slug, in its pictures' addresses
    subject: ClassVar[type]  # the type of object that its pages give to `{% link_preview %}`

    def __init_subclass__(cls) -> None:
        _PREVIEWERS[cls.kind] = cls()

    @abstractmethod
    def tags(self, subject: T) -> Tags | None:
        """The meta tags, or None if the subject is private. Runs on every view of its page."""

    @abstractmethod
    def card(self, key: str) -> cards.Card | None:
        """The picture's content, or None if it is private or missing. `key` is untrusted."""


@cache
def previewers() -> dict[str, Previewer[Any]]:
    """All previewers, by `kind`."""
    autodiscover_modules("previews")
    return _PREVIEWERS


def tags_for(subject: object) -> Tags:
    """The subject's tags, or the site's general ones if it has none."""
    for previewer in previewers().values():
        if isinstance(subject, previewer.subject) and (tags := previewer.tags(subject)):
            return tags
    return tags_for(None)
