"""Drawing, caching and rationing the previews' pictures."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from io import BytesIO
from itertools import islice
from threading import Event
from types import SimpleNamespace

import pytest
from PIL import Image, ImageChops, ImageFont

from games.previews import cards, painting, pictures
from games.previews.cards import Card
from tests.previews.crawler import fetch_picture
from tests.servers import ROOT
from tests.views.reading import everything_stored
from tests.visitors import Visitor

HOME = "/previews/site/home.png"


@pytest.fixture(autouse=True)
def nothing_drawn_yet():
    pictures._kept.clear()
    pictures._drawn_at.clear()
    yield
    pictures._kept.clear()


@pytest.fixture
def painted(monkeypatch):
    """The brand and card of each picture, which is not really drawn."""
    calls = []

    def paint(*call):
        calls.append(call)
        return repr(call).encode()

    monkeypatch.setattr(painting, "paint", paint)
    return calls


@pytest.mark.parametrize("png", [lambda: fetch_picture(HOME).content, pictures.fallback_picture])
def test_a_picture_is_a_small_png_of_the_size_that_chats_want(db, png):
    image = Image.open(BytesIO(png()))
    assert (image.format, image.size) == ("PNG", (1200, 630))
    assert len(png()) < 100_000


def test_a_crawler_gets_no_cookie_stores_nothing_and_can_revalidate(member):
    before = everything_stored()
    response = fetch_picture("/previews/player/member.png")
    assert (response["Content-Type"], response.cookies) == ("image/png", {})
    assert response["Cache-Control"] == "public, max-age=300"
    again = fetch_picture(
        "/previews/player/member.png", headers={"If-None-Match": response["ETag"]}
    )
    assert (again.status_code, again.content) == (304, b"")
    assert everything_stored() == before


def test_only_the_address_chooses_the_language(member, painted):
    member.post("/preferences/language/", {"language": "es"})
    english = fetch_picture(HOME).content
    assert member.get(HOME, headers={"Accept-Language": "es"}).content == english
    assert b"Buscaminas" in fetch_picture(HOME + "?language=es").content
    for language in ("zh-hans", "xx", "", "../"):
        assert fetch_picture(f"{HOME}?language={language}").content == english
    assert len(painted) == 2


@pytest.mark.parametrize(
    "path",
    [
        *("nothing/home", "site/other", "replay/aaaaaaaaaaaaaa", "challenge/x", "player/nobody"),
        *("daily/2031-03-13", "daily/0001-01-01", "daily/2031-02-30", "daily/x"),
        *("room/race", "room/race.huge", "room/other.small"),
    ],
)
def test_a_key_that_names_nothing_draws_nothing(time, db, painted, path):
    assert (fetch_picture(f"/previews/{path}.png").status_code, painted) == (404, [])


def test_a_name_that_the_font_lacks_is_left_out(db, settings, painted):
    settings.SITE_NAME = "扫雷俱乐部"
    Visitor.signed_in("小明")
    fetch_picture("/previews/player/小明.png")
    ((brand, card),) = painted
    assert (brand, card.headline, card.label) == ("Minesweeper", "Player", "")


def test_the_font_has_every_character_that_is_said_to_be_drawable():
    path = ROOT / "static/fonts/inter.woff2"
    font = ImageFont.truetype(path, 20, layout_engine=ImageFont.Layout.BASIC)

    def glyph(character):
        return bytes(font.getmask(character)), font.getlength(character)

    drawable = list(filter(cards.can_draw, map(chr, range(0x3000))))
    assert {*"ñé×·…"} < {*drawable}
    assert [each for each in drawable if glyph(each) == glyph("雷")] == []


def test_the_colours_are_the_themes():
    theme = (ROOT / "static/css/system/theme.css").read_text()
    colours = re.findall(r'"(#[0-9a-f]{3,6})"', (ROOT / "games/previews/painting.py").read_text())
    assert [colour for colour in colours if not re.search(rf"{colour}\b", theme)] == []


def test_the_longest_words_stay_clear_of_the_board():
    def board_side(brand, card):
        image = Image.open(BytesIO(painting.paint(brand, card)))
        return image.convert("RGB").crop((painting.MARGIN + painting.TEXT_WIDTH + 24, 0, 1200, 630))

    figures = (("Victorias", "1234567"), ("Mediano", "600:00,00"), ("Experto", "600:00,00"))
    longest = Card("W" * 150, "W" * 60, "word " * 60, figures)
    difference = ImageChops.difference(board_side("W" * 60, longest), board_side("A", Card("A")))
    assert difference.convert("L").getextrema()[1] < 48  # their palettes differ a little


def test_the_cache_is_bounded(painted):
    for number in range(3 * pictures.MOST_KEPT):
        pictures._drawn_at.clear()
        pictures.picture_of(Card(str(number)))
    assert len(pictures._kept._cache) <= pictures.MOST_KEPT


def test_past_its_ration_a_worker_serves_what_it_has_and_a_stock_picture(
    guest, painted, monkeypatch
):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(pictures, "time", clock)
    drawn = guest.get(HOME).content
    for number in range(2 * pictures.MOST_A_MINUTE):
        pictures.picture_of(Card(str(number)))
    assert len(painted) == pictures.MOST_A_MINUTE
    assert guest.get(HOME).content == drawn
    stock = guest.get(HOME + "?language=es")
    assert (stock.content, stock["Cache-Control"]) == (pictures.fallback_picture(), "no-store")
    clock.monotonic = lambda: 60
    assert b"Buscaminas" in guest.get(HOME + "?language=es").content


def test_a_flood_holds_few_threads_and_a_card_is_drawn_once(monkeypatch):
    calls, may_finish, threads = [], Event(), 12

    def paint(*call):
        calls.append(call)
        assert may_finish.wait(30)
        return b"png"

    monkeypatch.setattr(painting, "paint", paint)
    with ThreadPoolExecutor(threads) as pool:
        answers = as_completed(
            [pool.submit(pictures.picture_of, Card("A")) for _ in range(threads)]
        )
        turned_away = [each.result() for each in islice(answers, threads - pictures.MOST_WAITING)]
        may_finish.set()
        assert set(turned_away) == {None}
        assert [each.result() for each in answers] == [b"png"] * pictures.MOST_WAITING
    assert len(calls) == 1


def test_without_pillow_a_public_subject_gets_the_stock_picture(member, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    monkeypatch.delitem(sys.modules, painting.__name__)
    assert fetch_picture("/previews/player/member.png").content == pictures.fallback_picture()
    assert fetch_picture("/previews/player/nobody.png").status_code == 404


@pytest.mark.slow
def test_pages_do_not_load_pillow(tmp_path, monkeypatch):
    monkeypatch.setenv("MINESWEEPER_DATA_DIR", str(tmp_path))
    code = (
        "import sys; from django.template import Context, Template;"
        "Template('{% load previews %}{% link_preview %}').render(Context());"
        "assert 'games.previews.pictures' in sys.modules and 'PIL' not in sys.modules"
    )
    subprocess.run([sys.executable, "manage.py", "shell", "-c", code], cwd=ROOT, check=True)
