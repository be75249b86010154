"""Every page in every language: it passes axe, fits any screen, and has no English."""

import json
import re
from contextlib import ExitStack, suppress
from functools import cache
from urllib.parse import urlsplit

import pytest
from django.urls import Resolver404, resolve

from games.models.ids import random_id
from games.rooms.codes import ALPHABET
from tests.browser.conftest import LOCALES, NO_SPEED_LIMITS
from tests.browser.inspection import faults_on_any_screen
from tests.browser.tour import (
    CLUB_SETTINGS,
    ROUTES,
    TOURS,
    a_clubs_pages,
    a_crowded_site,
    the_admin,
)
from tests.language.pseudo import english_on_page, our_messages
from tests.servers import SeededServer
from tests.views.test_http_doc import ROWS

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
# They answer a GET with a part of a page, or with a file.
NOT_PAGES = {"call", "export", "loss", "risks", "room_news", "turning_point", "zini"}
SAMPLES = {"ID": random_id(), "DAY": "2031-03-12"}  # for the parts of routes that "1" will not fit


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
            site = SeededServer(folder, MINESWEEPER_SPEED_LIMITS=NO_SPEED_LIMITS, **settings)
            return cleanup.enter_context(site)

        yield site_for


@pytest.fixture(scope="module")
def crowded(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("crowd")
    with SeededServer(folder, MINESWEEPER_SPEED_LIMITS=NO_SPEED_LIMITS) as site:
        filled = site.command("shell", "-v0", "-c", "from tests.browser.crowd import fill; fill()")
        assert filled.returncode == 0, filled.stderr
        yield site, json.loads(filled.stdout)


def test_the_check_finds_english(tab, messages):
    tab.open("/help/")
    for tab.language in ("es", "zh-hans"):
        assert "How to play" in english_left(tab, messages)


def inspect(tab, stops, messages):
    """Fails with the faults of all the stops. Returns the names of the routes that it saw."""
    page, faults, routes = tab.page, [], set()
    for turn, stop in enumerate(stops, list(LOCALES).index(tab.language)):
        assert page.locator("html").get_attribute("lang") == tab.language
        if tab.language != "en":
            faults += [(stop, text) for text in english_left(tab, messages)]
        faults += [(stop, *fault) for fault in faults_on_any_screen(page, turn).items()]
        with suppress(Resolver404):
            routes.add(resolve(urlsplit(page.url).path).url_name)
    assert faults == [], "\n".join(map(str, faults))
    return routes


@pytest.mark.tour
@pytest.mark.parametrize("tour", [*TOURS, a_clubs_pages])
@pytest.mark.parametrize("language", LOCALES)
def test_every_page_passes_axe_and_fits_the_window(visit, fresh_sites, messages, language, tour):
    site = fresh_sites(language, **(CLUB_SETTINGS if tour is a_clubs_pages else {}))
    tab = visit(site, language, reduced_motion="reduce")
    assert inspect(tab, tour(tab), messages) >= ROUTES.get(tour, set())


@pytest.mark.tour
@pytest.mark.parametrize("language", LOCALES)
def test_pages_hold_the_longest_names_times_and_counts(visit, crowded, messages, language):
    site, paths = crowded
    tab = visit(site, language, reduced_motion="reduce")
    inspect(tab, a_crowded_site(tab, paths), messages)


@pytest.mark.tour
def test_the_admin_holds_the_longest_names_times_and_counts(visit, crowded, messages):
    tab = visit(crowded[0], reduced_motion="reduce")
    inspect(tab, the_admin(tab), messages)


def test_some_tour_stops_at_every_page():
    """docs/http.md says which routes answer a GET, and another test holds it to the code."""
    pages = {
        resolve(re.sub("[A-Z]+", lambda part: SAMPLES.get(part[0], "1"), route)).url_name
        for route, (methods, _) in ROWS.items()
        if "GET" in methods and route.endswith("/")
    }
    assert pages - NOT_PAGES == set().union(*ROUTES.values())


@pytest.mark.parametrize("language", LOCALES)
def test_the_header_has_room_for_sign_in_on_any_phone(visit, language):
    page = visit(language=language).open("/help/").page
    for width in (320, 360, 390, 421, 501, 621, 700):
        page.set_viewport_size({"width": width, "height": 664})
        assert page.locator(".who").evaluate("link => link.scrollWidth <= link.clientWidth"), width
