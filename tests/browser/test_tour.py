"""Every page in every language: it passes axe, fits any screen, and has no English."""

import re
from contextlib import ExitStack
from functools import cache

import pytest

from games.rooms.codes import ALPHABET
from tests.browser.conftest import LOCALES, NO_SPEED_LIMITS
from tests.browser.inspection import faults_on_any_screen
from tests.browser.tour import CLUB_SETTINGS, TOURS, a_clubs_pages
from tests.language.pseudo import english_on_page, our_messages
from tests.servers import Server

# What no language changes: the tour's own names, codes and addresses, keys, formats and programs.
KEPT = re.compile(
    rf"W{{9,}}|newcomer|form-filler|learner|collector|member|Ann|\b[{ALPHABET}]{{6}}\b|\.avf"
    r"|127\.0\.0\.1\S*|America/Argentina/Buenos Aires|English|Español|serve --host|\dx\dx\d[\s\dm]+"
    r"|\b(3BV|CSV|JSON|MBF|ID|MB|QR|CSRF|Cookie)\b"
    r"|\b(Shift|Enter|Ctrl|Alt|Cmd|Esc|Tab|Home|End|PgUp|PgDn)\b"
    r"|JSMinesweeper|\.mine|Simon Tatham|Mines|Minegauler"
    r"|JavaScript|ZiNi|LlamaSweeper|Arbiter|Viennasweeper|Minesweeper (Clone|X)"
)
# Latin letters tell nothing in Spanish, so there it is these words, or a whole message.
ENGLISH_WORDS = re.compile(r"\b(the|and|your?|is|are|of|to|with|this|for|game|board|cell)\b", re.I)


def english_left(tab, messages):
    texts = [" ".join(KEPT.sub("", text).split()) for text in english_on_page(tab.page.content())]
    if tab.language == "zh-hans":
        return [text for text in texts if english_on_page(text)]
    return [
        text
        for text in texts
        if ENGLISH_WORDS.search(text) or (text in messages and tab.says(text) != text)
    ]


@pytest.fixture(scope="module")
def messages():
    return {text for text, _ in our_messages()}


@pytest.fixture(scope="module")
def fresh_sites(browser, tmp_path_factory):
    """One for each language. Its tables are empty until a tour fills them."""
    with ExitStack() as cleanup:

        @cache
        def site_for(language, **settings):
            folder = tmp_path_factory.mktemp("tour")
            site = Server(folder, MINESWEEPER_SPEED_LIMITS=NO_SPEED_LIMITS, **settings)
            return cleanup.enter_context(site)

        yield site_for


def test_the_check_finds_english(tab, messages):
    tab.open("/help/")
    for tab.language in ("es", "zh-hans"):
        assert "How to play" in english_left(tab, messages)


@pytest.mark.parametrize("tour", [*TOURS, a_clubs_pages])
@pytest.mark.parametrize("language", LOCALES)
def test_every_page_passes_axe_and_fits_the_window(visit, fresh_sites, messages, language, tour):
    site = fresh_sites(language, **(CLUB_SETTINGS if tour is a_clubs_pages else {}))
    tab, faults = visit(site, language, reduced_motion="reduce"), []
    page = tab.page
    for turn, stop in enumerate(tour(tab), list(LOCALES).index(language)):
        assert page.locator("html").get_attribute("lang") == language
        if language != "en":
            faults += [(stop, text) for text in english_left(tab, messages)]
        faults += [(stop, *fault) for fault in faults_on_any_screen(page, turn).items()]
    assert faults == [], "\n".join(map(str, faults))


@pytest.mark.parametrize("language", LOCALES)
def test_the_header_has_room_for_sign_in_on_any_phone(visit, language):
    page = visit(language=language).open("/help/").page
    for width in (320, 360, 390, 421, 501, 621, 700):
        page.set_viewport_size({"width": width, "height": 664})
        assert page.locator(".who").evaluate("link => link.scrollWidth <= link.clientWidth"), width
