"""Translatable text for code that cannot import Django: the engine, the formats and the solver.

A `Phrase` is a `str` with the English text. It also keeps its message and values separately, so
that `games.translation` can translate it later, in a request. The two functions that create one
are named after gettext's, so that `makemessages` finds their messages.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Protocol

_PLACEHOLDER = re.compile(r"%\((\w+)\)s")


class Translations(Protocol):
    """Such as the standard library's `GNUTranslations`, or `django.utils.translation`."""

    def gettext(self, message: str, /) -> str: ...

    def ngettext(self, singular: str, plural: str, count: int, /) -> str: ...


class Phrase(str):
    message: str
    plural: str = ""
    values: Mapping[str, object]  # a plural's form is chosen by the value named `count`


def gettext(message: str, /, **values: object) -> Phrase:
    phrase = Phrase(message % values)
    phrase.message, phrase.values = message, values
    return phrase


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> Phrase:
    phrase = gettext(singular if count == 1 else plural, count=count, **values)
    phrase.message, phrase.plural = singular, plural
    return phrase


def listing(items: Sequence[object]) -> object:
    """Join items as "a, b and c"."""
    *earlier, last = items
    if not earlier:
        return last
    # Translators: Joins the items of a list, all but the last.
    first = reduce(lambda so_far, item: gettext("%(a)s, %(b)s", a=so_far, b=item), earlier)
    # Translators: Joins the last item of a list to those before it.
    return gettext("%(a)s and %(b)s", a=first, b=last)


def paragraph(parts: Iterable[Phrase]) -> Phrase:
    """Join sentences into one phrase."""
    # Translators: Joins two sentences.
    return reduce(lambda so_far, more: gettext("%(a)s %(b)s", a=so_far, b=more), parts)


def sentences(text: Phrase) -> list[Phrase]:
    """Undoes `paragraph`."""
    if text.message != "%(a)s %(b)s":
        return [text]
    parts = [part for part in text.values.values() if isinstance(part, Phrase)]
    return [sentence for part in parts for sentence in sentences(part)]


def pieces(text: object, translations: Translations) -> Iterator[object]:
    """Translate a phrase, yielding its runs of text and its unformatted values in order.

    Anything that is not a phrase is yielded as it is.
    """
    if not isinstance(text, Phrase):
        yield text
        return
    if text.plural:
        count = text.values["count"]
        assert isinstance(count, int)
        message = translations.ngettext(text.message, text.plural, count)
    else:
        message = translations.gettext(text.message)
    for place, part in enumerate(_PLACEHOLDER.split(message)):
        if place % 2:
            yield from pieces(text.values[part], translations)
        else:
            yield part.replace("%%", "%")


def reason_of(error: Exception) -> str:
    """An error's message. Unlike `str(error)`, this keeps a `Phrase` translatable."""
    return error.args[0] if error.args and isinstance(error.args[0], Phrase) else str(error)
