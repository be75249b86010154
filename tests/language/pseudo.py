"""A made-up language with no Latin letters, in which whatever is still English stands out.

Its catalogue holds the messages that gettext's tools would find in our source, and Django's own.
"""

import re
from html.parser import HTMLParser
from io import BytesIO
from pathlib import Path

import django
from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from django.utils.translation.template import templatize

from tests.servers import ROOT

CODE = "xx"

_KEYWORDS = DEFAULT_KEYWORDS | {
    f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ("gettext", "ngettext", "pgettext")
}
_NOT_WORDS = re.compile(r"(%\(\w+\)\w|%\w|\{\w*\}|<[^>]+>|&\w+;)")
_FULL_WIDTH = {code: code + 0xFEE0 for code in (*range(65, 91), *range(97, 123))}
_ENGLISH = re.compile(r"[A-Za-z]{2,}")
# Addresses, what a player typed, and the names of formats and time zones.
_NOT_OURS = re.compile(r"https?://\S+|“.*?”|\b(?:AVF|EVFS?|RMV|MVF|RAWVF|Metasweeper|Tatham|UTC)\b")


def python_files():
    files = [*(ROOT / "games").rglob("*.py"), *(ROOT / "minesweeper_site").rglob("*.py")]
    return [path for path in files if "migrations" not in path.parts]


def players_templates():
    folder = ROOT / "templates"
    return [
        path for path in sorted(folder.rglob("*.*")) if not path.is_relative_to(folder / "admin")
    ]


def our_messages():
    """Each as its text, or its singular and plural, and its context."""
    sources = [path.read_text() for path in python_files()]
    for path in players_templates():
        sources.append(re.sub(r"(?m)^ +", "", templatize(path.read_text())))
    for source in sources:
        for _, message, _, context in extract("python", BytesIO(source.encode()), _KEYWORDS):
            yield message, context


def _djangos_messages():
    for app in ("conf", "contrib/auth"):
        path = Path(django.__file__).parent / app / "locale/en/LC_MESSAGES/django.po"
        with path.open("rb") as file:
            yield from ((message.id, message.context) for message in read_po(file) if message.id)


def translated(text):
    parts = enumerate(_NOT_WORDS.split(text))
    return "".join(part if place % 2 else part.translate(_FULL_WIDTH) for place, part in parts)


def write_catalogue(folder):
    catalogue = Catalog(locale="en", fuzzy=False)
    for message, context in (*our_messages(), *_djangos_messages()):
        text = translated(message) if isinstance(message, str) else tuple(map(translated, message))
        catalogue.add(message, text, context=context)
    (folder / CODE / "LC_MESSAGES").mkdir(parents=True)
    with (folder / CODE / "LC_MESSAGES/django.mo").open("wb") as file:
        write_mo(file, catalogue)


def english_in(text):
    return _ENGLISH.findall(_NOT_OURS.sub("", text))


def english_on_page(html):
    page = _Page()
    page.feed(html)
    page.close()
    return [text.strip() for text in page.texts if english_in(text)]


class _Page(HTMLParser):
    """Collects what a person reads or hears, but not maps, nor the data of scripts."""

    _SPOKEN = {"alt", "aria-label", "aria-valuetext", "placeholder", "title"}
    _SPOKEN |= {"data-said", "data-copied", "data-selected", "data-if-away"}

    def __init__(self):
        super().__init__()
        self.texts, self._is_skipping = [], False

    def handle_starttag(self, tag, attributes):
        self._is_skipping = tag in ("pre", "script")
        self.texts += [value or "" for name, value in attributes if name in self._SPOKEN]

    def handle_endtag(self, tag):
        self._is_skipping = False

    def handle_data(self, data):
        if not self._is_skipping:
            self.texts.append(data)
