"""Nonsense in each field gets a 4xx and changes nothing, or else does no harm."""

from urllib.parse import quote

import pytest
from django.utils.html import escape

from tests.boards import A
from tests.views.reading import everything_stored, words
from tests.visitors import BROWSER, JSON, PASSWORD, Visitor

MARKUP = "<script>alert(1)</script>\"'><b>"
NONSENSE = ["\0", "1\0", "9" * 5000, "-1", "1e400", "²", "\u202e💣\ufffe", "ﷺ" * 100, MARKUP]

CUSTOM = {"size": "custom", "width": 8, "height": 8, "mines": 10}
SIGN_UP = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}
LOOKS = {"theme": "dark", "cell_size": "auto", "hold_ms": 350}

# The route, a sound request, and the fields to spoil one at a time.
FORMS = [
    ("/games/new/", CUSTOM, "size width height mines rules health start"),
    ("/games/new/", {"size": "square", "side": 5, "mines": 4}, "side mines"),
    ("/games/import/", {"text": "*.\n.."}, "text rules health"),
    ("{playing}moves/", {"moves": "3 3 m"}, "moves cell version"),
    ("{playing}moves/", {"moves": "3 3 m", "tab": "a", "number": 1}, "number"),
    ("{playing}overlay/", {}, "show"),
    ("{ended}publish/", {}, "public"),
    ("{ended}practice/", {"move": 1}, "move"),
    ("/preferences/", LOOKS, "theme cell_size hold_ms"),
    ("/preferences/mode/", {"mode": "mark"}, "mode"),
    ("/accounts/signup/", SIGN_UP, "email password2"),
    ("/accounts/email/", {"password": PASSWORD}, "email"),
    ("/accounts/login/", {"username": "member", "password": PASSWORD}, "username"),
]


@pytest.fixture
def games(member):
    return {
        "playing": member.imported(A, "8 1 r").url,
        "ended": member.imported(A, "8 1 r").lose().url,
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("route", "sound", "field"),
    [
        pytest.param(route, sound, field, id=f"{route} {field}")
        for route, sound, fields in FORMS
        for field in fields.split()
    ],
)
def test_a_spoilt_field_is_refused_and_changes_nothing(member, games, route, sound, field):
    url, before = route.format(**games), everything_stored()
    for value in NONSENSE:
        response = member.post(url, {**sound, field: value}, headers=BROWSER)
        assert response.status_code == 400, value[:20]
        assert MARKUP not in response.text
    assert everything_stored() == before
    assert member.post(url, sound).status_code == 302


@pytest.mark.slow
@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("{playing}map.txt?show=", 400),
        ("{ended}export/?format=", 400),
        ("{ended}replay/?move=", 400),
        ("/games/history/?status=", 400),
        ("/games/history/?size=", 400),
        ("/games/history/?rules=", 400),
        ("/leaderboard/?size=", 400),
        ("/leaderboard/?start=", 400),
        ("/leaderboard/?period=", 400),
        ("/players/{{}}/", 404),
        ("/games/{{}}/", 404),
        ("/daily/{{}}/", 404),
        ("/challenges/{{}}/", 404),
        ("{playing}?hint=", 200),
        ("/games/?page=", 200),
        ("/games/history/?page=", 200),
        ("/leaderboard/?page=", 200),
        ("/leaderboard/wins/?page=", 200),
        ("/daily/?page=", 200),
        ("/preferences/?next=", 200),
        ("/accounts/signup/?next=/", 200),
        ("/accounts/login/?next=/", 200),
    ],
)
def test_nonsense_in_an_address(member, games, address, status):
    pattern = address.format(**games)
    for value in NONSENSE:
        url = pattern.format(quote(value)) if "{}" in pattern else pattern + quote(value)
        response = member.get(url, headers=BROWSER)
        assert response.status_code == status, value[:20]
        assert MARKUP not in response.text


def test_nonsense_in_a_reset_link_opens_no_form(guest, member):
    for value in ["AA", "LTE", "OTk5" * 30, "_w", "%00"]:
        response = guest.get(f"/accounts/reset/{value}/{value}-{value}/")
        assert (response.status_code, "no longer works" in words(response)) == (400, True)


@pytest.mark.parametrize("day", ["0000-01-01", "0001-01-01", "2031-02-30", "9999-12-31"])
def test_a_day_with_no_board_is_not_found(guest, day):
    url = f"/daily/{day}/"
    assert (guest.get(url).status_code, guest.post(url).status_code) == (404, 404)


def test_nonsense_in_the_timings_is_ignored(member):
    game = member.imported(A, "8 1 r")
    for value in NONSENSE:
        assert game.send("3 3 m; 3 3 m", ages=f"{value},{value},{value}").status_code == 200


@pytest.mark.parametrize("cookie", ["guest", "preferences", "sessionid", "messages"])
def test_a_spoilt_cookie_counts_as_none(guest, cookie):
    for value in ["", "x", "a:b:c", "é" * 43, "9" * 5000]:
        guest.cookies[cookie] = value
        assert guest.new().score["status"] == "ready"
        assert guest.get("/games/new/").status_code == 200


@pytest.mark.parametrize("route", ["save/", "rename/"])
@pytest.mark.parametrize("name", ["a\0b", "x" * 61], ids=["NUL", "too long"])
def test_a_bad_name_for_a_game_is_refused(guest, route, name):
    game = guest.new()
    assert game.post(route, name=name).status_code == 400
    assert (game.stored.name, game.score["status"]) == ("", "ready")


@pytest.mark.parametrize("name", [MARKUP, "{x} {{ user }} %s", "Ünï 💣 名前"])
def test_a_games_name_is_shown_as_text_everywhere(guest, name):
    game = guest.imported(A, "8 1 r").then("save/", name=name).then("resume/")
    pages = [guest.text(url) for url in ("/", "/games/")]
    game.lose()
    routes = ("", "print/", "rename/", "delete/", "replay/")
    pages += [guest.text("/games/history/"), *(guest.text(game.url + route) for route in routes)]
    for page in pages:
        assert MARKUP not in page
        assert escape(name) in page


def test_text_that_is_not_unicode_is_refused(guest):
    game = guest.new()
    body = b'--b\r\nContent-Disposition: form-data; name="name"\r\n\r\n+2AA-\r\n--b--\r\n'
    kind = "multipart/form-data; boundary=b; charset=utf-7"  # in which that is half a character
    assert guest.generic("POST", f"{game.url}save/", body, kind).status_code == 400


@pytest.mark.parametrize(
    ("headers", "kind"), [(BROWSER, "text/html"), (JSON, "application/json"), (None, "text/plain")]
)
def test_a_refusal_gives_its_reason_in_the_form_asked_for(guest, headers, kind):
    response = guest.new().seen_by(Visitor()).get(headers=headers)
    assert response["Content-Type"].startswith(kind)
    assert "There is no such game" in response.text
