"""Opening a room, finding it and getting in."""

import re
from types import SimpleNamespace

import pytest
import segno
from ifaddr import IP

from games.rooms import codes, limits
from games.rooms.models import MAX_PLAYERS, Room
from minesweeper_site.common import links
from tests.rooms.party import Party
from tests.views.reading import everything_stored, words
from tests.visitors import BROWSER, Visitor

pytestmark = pytest.mark.usefixtures("time", "db")

TERMS = ("size", "start", "rules", "full_health", "minutes")


@pytest.mark.parametrize(
    ("fields", "terms"),
    [
        ({"kind": "race"}, ("small", "no-guess", "health", 3, 10)),
        ({"kind": "co-op"}, ("small", "no-guess", "health", 3, None)),
        (
            {
                "kind": "co-op",
                "size": "expert",
                "start": "random",
                "rules": "classic",
                "minutes": 5,
            },
            ("expert", "safe", "classic", 1, 5),
        ),
    ],
)
def test_a_room_opens_on_the_terms_given_with_its_host_not_yet_playing(guest, fields, terms):
    url = guest.post("/rooms/new/", fields).url
    assert re.fullmatch(r"/rooms/[^01ILO]{6}/", url)
    assert Room.objects.values_list(*TERMS).get() == terms
    state = guest.get(url + "state.json").json()
    assert [state[key] for key in ("status", "round", "game", "players")] == ["lobby", 0, None, []]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"kind": "duel"},
        {"kind": "race", "size": "huge"},
        {"kind": "race", "size": "square", "side": 9, "mines": 70},
        *({"kind": "race", "minutes": minutes} for minutes in (0, 181, "soon", "1" * 5000)),
    ],
)
def test_bad_terms_open_nothing(guest, fields):
    assert guest.post("/rooms/new/", fields).status_code == 400
    assert not Room.objects.exists()


def test_a_code_that_is_taken_is_not_given_again(time, monkeypatch):
    first = Party(time)
    drawn = iter([first.code, "CCCCCC"])
    monkeypatch.setattr(codes, "random_code", lambda: next(drawn))
    assert Party(time).code == "CCCCCC"


def test_a_code_is_read_in_any_case_and_with_spaces(race, guest):
    typed = f" {race.code[:3].lower()}-{race.code[3:]} "
    assert guest.get("/rooms/", {"code": typed}).url == race.url
    assert guest.get(f"/rooms/{race.code.lower()}/state.json").json()["status"] == "lobby"


@pytest.mark.parametrize("typed", ["CCCCCC", "CCCC", "O0O0O0", "<script>", "ж" * 500])
def test_a_mistyped_code_says_so_and_stays_in_the_field(guest, typed):
    by_form, by_link = guest.get("/rooms/", {"code": typed}), guest.get(f"/rooms/{typed}/")
    for response in (by_form, by_link):
        assert (response.status_code, "No room has that code" in response.text) == (404, True)
    assert f'value="{typed.replace("<", "&lt;").replace(">", "&gt;")}"' in by_form.text


def test_guests_are_marked_and_accounts_use_their_own_name(race, member):
    race.do("join/", member, nickname="ignored")
    assert race.table("guest") == [("Ann", True), ("Bo", True), ("Cy", True), ("member", False)]
    page = race.host.text(race.url)
    assert re.findall(r'<bdi>(\w+)</bdi><i class="account-mark"', page) == ["member"]


@pytest.mark.parametrize("nickname", ["bo", " BO ", "Ｂｏ", "B\u200bo", "Bo\u3164", "\u202eBo"])
def test_a_nickname_that_looks_like_another_is_taken(race, guest, nickname):
    response = race.post("join/", guest, BROWSER, nickname=nickname)
    assert (response.status_code, "has that name" in response.text) == (409, True)
    assert len(race.table()) == 3


@pytest.mark.parametrize("nickname", ["", "  ", "\u200b", "\u200d", "\0", "x" * 21])
def test_a_nickname_must_be_seen_and_short(race, guest, nickname):
    assert race.post("join/", guest, nickname=nickname).status_code == 400
    assert "errorlist" in race.post("join/", guest, BROWSER, nickname=nickname).text


def test_an_account_takes_its_name_from_a_guest_who_had_it(race):
    race.join("bo 2"), race.do("join/", Visitor.signed_in("BO"))
    assert [name for (name,) in race.table()] == ["Ann", "Bo 3", "Cy", "bo 2", "BO"]


def test_joining_twice_is_joining_once(race):
    race.do("lock/").do("join/", race["Bo"], nickname="Other")
    assert race.table() == [("Ann",), ("Bo",), ("Cy",)]


def test_a_browser_goes_on_to_a_blank_board_which_stores_no_game(race, guest):
    board = race.post("join/", guest, BROWSER, nickname="Di").url
    before = everything_stored()
    assert "The host starts the round" in guest.text(board)
    assert everything_stored() == before
    assert Visitor().get(board).url == race.url
    race.do("start/")
    assert guest.get(board).url == race.state(guest)["game"]


def refusals(room, visitor):
    """What a program is told, which a browser must be told too."""
    plain, page = (room.post("join/", visitor, each, nickname="Di") for each in (None, BROWSER))
    assert plain.status_code == page.status_code
    assert plain.text in words(page)
    assert plain.text in words(visitor.get(room.url))
    return plain.status_code, plain.text


def test_a_locked_room_says_so_and_can_still_be_watched(race, guest):
    race.do("lock/")
    assert refusals(race, guest) == (403, "This room is locked. Ask its host to unlock it.")
    assert guest.get(race.url + "screen/").status_code == 200
    race.do("lock/", locked="off").join("Di", guest)


@pytest.mark.slow
def test_a_school_behind_one_address_fills_a_room_which_then_says_so(time, guest):
    room = Party(time)
    for number in range(MAX_PLAYERS):
        assert guest.get(f"/rooms/CCC{number}/").status_code == 404
        room.join(f"Pupil {number}")
    assert refusals(room, guest) == (409, "This room is full: it has 200 players.")
    room.do("leave/", room["Pupil 7"]).join("Di", guest)


def test_a_closed_room_says_so(time, race, guest):
    time.passes(days=31)
    assert refusals(race, guest) == (409, "This room is closed.")
    assert "This room is closed." in guest.get("/rooms/", {"code": race.code}).text


def test_after_too_many_wrong_codes_a_right_one_tells_nothing_but_members_stay(time, race, guest):
    limits.WRONG_CODES.spend("127.0.0.1", limits.WRONG_CODES.most - 1)
    assert guest.get("/rooms/CCCCCC/").status_code == 404
    for code in (race.code, "CCCCCC"):
        routes = ("", "state.json", "screen/", "news/", "board/", "results.csv", "rounds/1/")
        answers = [guest.get(f"/rooms/{code}/{route}") for route in routes]
        answers += [guest.post(f"/rooms/{code}/{route}/") for route in ("join", "start", "point")]
        answers.append(guest.get("/rooms/", {"code": code}))
        assert {each.status_code for each in answers} == {429}
    assert race.state(race["Bo"])["status"] == "lobby"
    time.passes(minutes=10)
    race.join("Di", guest)


def test_opening_rooms_is_limited(guest):
    limits.NEW_ROOMS.spend("127.0.0.1", limits.NEW_ROOMS.most)
    assert guest.post("/rooms/new/", {"kind": "race"}).status_code == 429


def test_the_front_page_lists_a_room_only_while_it_is_listed_open_and_in_use(time, race, guest):
    def is_listed():
        return race.url in guest.text("/")

    assert not is_listed()
    race.do("list/")
    assert f"Race {race.code} 16 × 16, 40 mines · 3 players" in words(guest.text("/"))
    race.do("lock/")
    assert not is_listed()
    race.do("lock/", locked="off")
    assert is_listed()
    time.passes(minutes=31)
    assert not is_listed()
    assert race.url in race["Bo"].text("/rooms/")


def adapters(*addresses):
    return [SimpleNamespace(ips=[IP(each, 24, "")]) for each in addresses]


@pytest.mark.parametrize(
    ("public_url", "listens_on", "asked_as", "site"),
    [
        ("https://mines.example.org", "", "localhost:8000", "https://mines.example.org"),
        ("", "0.0.0.0", "127.0.0.1:8000", "http://192.168.1.20:8000"),
        ("", "::", "[::1]:8000", "http://192.168.1.20:8000"),
        ("", "0.0.0.0", "0.0.0.0:8000", "http://192.168.1.20:8000"),
        ("", "10.1.2.3", "localhost", "http://10.1.2.3"),
        ("", "0.0.0.0", "10.9.9.9:81", "http://10.9.9.9:81"),
    ],
)
def test_the_link_and_its_qr_code_work_from_other_devices(
    race, settings, monkeypatch, public_url, listens_on, asked_as, site
):
    settings.PUBLIC_URL, settings.LISTENS_ON, settings.ALLOWED_HOSTS = public_url, listens_on, ["*"]
    found = adapters("127.0.0.1", "169.254.1.1", "172.17.0.1", "192.168.1.20")
    monkeypatch.setattr(links.ifaddr, "get_adapters", lambda: found)
    page = race.host.text(race.url, headers={"Host": asked_as})
    assert f">{site}{race.url}</textarea>" in page
    drawn = segno.make_qr(site + race.url, error="m").svg_inline()
    assert re.findall(r' d="([^"]+)"', drawn)[-1] in page
    assert "Only this computer" not in page


@pytest.mark.parametrize("route", ["", "screen/"])
def test_a_server_on_loopback_says_how_to_let_others_in(race, route):
    page = race.host.text(race.url + route, headers={"Host": "127.0.0.1:8000"})
    assert "serve --host 0.0.0.0" in page
    assert 'class="qr"' not in page
