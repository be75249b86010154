"""Removing players and letting them back, and the names that a host gives."""

import re

import pytest

from games.rooms import access
from games.rooms.services import members
from tests.admin.pages import page_of
from tests.rooms.party import Party, reveal
from tests.views.reading import everything_stored, table_rows, words
from tests.visitors import BROWSER, PASSWORD, Visitor

pytestmark = pytest.mark.usefixtures("time", "db")


def podium(room):
    steps = re.search(r'<ol class="podium".*?</ol>', room.host.text(room.url + "screen/"), re.S)[0]
    return [step[::-1] for step in re.findall(r"<bdi>(.*?)<.*?<b>(\d)<", steps, re.S)]


@pytest.mark.parametrize("when", ["during the round", "after it"])
def test_removing_the_winner_and_letting_them_back_works_every_place_out_again(race, member, when):
    race.join("member", member)
    race.begin().game("member").win()
    for count, name in enumerate(("Ann", "Cy", "Bo"), 1):
        reveal(race.game(name), count)
    before = race.table("place", "points")
    removal, readmission = (race.about("member", each) for each in ("remove/", "readmit/"))
    for route in ("end/", removal) if when == "after it" else (removal, "end/"):
        race.do(route)
    assert race.table("place", "points") == [("Bo", 1, 3), ("Cy", 2, 2), ("Ann", 3, 1)]
    assert podium(race) == [("1", "Bo"), ("2", "Cy"), ("3", "Ann")]
    assert "Races played 0" in words(member.text("/players/member/"))
    assert "member" not in words(race["Bo"].text(race.url))

    assert "Removed member Let back" in words(race.host.text(race.url))
    race.do("lock/").do(readmission).do(readmission)
    assert race.table("place", "points") == before
    assert podium(race) == [("1", "member"), ("2", "Bo"), ("3", "Cy")]
    assert "Races played 1 Races won 1" in words(member.text("/players/member/"))
    assert race.begin().game("member").score["status"] == "playing"


@pytest.mark.parametrize("kind", ["race", "co_op"])
def test_a_player_who_is_let_back_in_mid_round_plays_on(request, kind):
    room = request.getfixturevalue(kind).begin()
    game = reveal(room.game("Bo"), 1)
    room.do("players/2/remove/").do("players/2/readmit/")
    assert reveal(room.game("Bo"), 1).url == game.url
    assert room.table()[0] == ("Bo",)


def test_only_a_removed_player_is_let_back_and_only_into_a_room_with_space(race, monkeypatch):
    race.do("leave/", race["Cy"]).do("players/3/readmit/").do("players/2/remove/")
    assert race.table() == [("Ann",)]
    assert race.post("players/9/readmit/").status_code == 404
    assert race.post("players/2/readmit/", race["Bo"]).status_code == 403
    for module in (access, members):
        monkeypatch.setattr(module, "MAX_PLAYERS", 1)
    assert race.post("players/2/readmit/").status_code == 409


def test_a_name_that_was_taken_meanwhile_comes_back_with_a_number(race):
    race.do("players/2/remove/").join("bo")
    assert race.do("players/2/readmit/").table() == [("Ann",), ("Bo 2",), ("Cy",), ("bo",)]


def test_a_removed_account_leaves_no_name_when_it_is_deleted(race):
    race.join("vanishing", account := Visitor.signed_in("vanishing"))
    race.do(race.about("vanishing", "remove/"))
    account.post("/accounts/delete/", {"password": PASSWORD})
    assert "vanishing" not in str(everything_stored())
    assert "Let back" not in race.host.text(race.url)


def leave_and_join(room, visitor):
    room.do("leave/", visitor)
    assert 'name="nickname"' not in visitor.text(room.url)
    room.do("join/", visitor, nickname="Rude")


def sign_in_to_a_member(room, visitor):
    room.do("join/", Visitor.signed_in("rude"))
    visitor.sign_in("rude")


@pytest.mark.parametrize(
    "escape",
    [
        leave_and_join,
        sign_in_to_a_member,
        lambda room, visitor: room.do("lock/") and visitor.sign_up("rude"),
        lambda room, visitor: visitor.sign_up("rude") and leave_and_join(room, visitor),
        lambda room, _visitor: room.do("players/2/remove/").do("players/2/readmit/"),
    ],
)
def test_the_name_that_the_host_gave_holds(race, escape):
    race.do(race.about("Bo"), nickname="Robert")
    escape(race, race["Bo"])
    assert sorted(race.table()) == [("Ann",), ("Cy",), ("Robert",)]


def test_an_account_does_not_take_its_name_from_someone_who_was_given_it(race, member):
    race.do(race.about("Bo"), nickname="Member").do("join/", member)
    assert race.table() == [("Ann",), ("Member",), ("Cy",), ("member 2",)]


def test_a_name_that_staff_gave_holds_too(race, staff):
    staff.post(page_of(race.stored.members.get(number=2)), {"name": "Robert"})
    leave_and_join(race, race["Bo"])
    assert race.table()[1] == ("Robert",)


def test_a_host_who_signs_in_to_an_account_that_they_removed_leaves_the_room_a_host(race, member):
    race.join("member", member)
    race.do(race.about("member", "remove/")).host.sign_in("member")
    assert race.table("host") == [("Bo", True), ("Cy", False)]


@pytest.mark.parametrize(
    ("nickname", "initial"),
    [
        ("🇪🇸", "🇪🇸"),
        ("👩‍👩‍👧", "👩‍👩‍👧"),
        ("किम", "कि"),
        ("🙂 zoë", "Z"),
        ("ßa", "S"),
        ("李雷", "李"),
    ],
)
def test_an_initial_is_a_whole_character(co_op, nickname, initial):
    co_op.join(nickname)
    assert re.findall(r'data-initial="(.*?)"', co_op.host.text(co_op.url))[-1] == initial


@pytest.mark.parametrize("when", ["during the round", "after it"])
def test_a_removed_co_op_players_share_stays_under_a_sign_of_its_own(co_op, when):
    bo = co_op.begin().game("Bo")
    reveal(bo, 3).hit(2).play(f"{bo.mines[5]} set"), reveal(co_op.game("Ann"), 1)
    routes = ("players/2/remove/", "end/")
    for route in routes if when == "during the round" else reversed(routes):
        co_op.do(route)
    shares = [("A removed player", 3, 1, 2), ("Ann", 1, 0, 0), ("Cy", 0, 0, 0)]
    assert co_op.table("revealed", "marks", "hits") == shares
    assert [row["hits"] for row in co_op.csv()] == ["2", "0"]
    for route in ("", "screen/", "rounds/1/"):
        page = co_op.host.text(co_op.url + route)
        assert "A removed player 3 1 2" in words(page)
        assert 'data-initial="2" aria-hidden="true"></i><bdi>A removed player<' in page
        assert re.search(r'data-number="2"[^>]*data-initial="2"', page)
    assert " Bo " not in words(co_op["Cy"].text(co_op.url))


@pytest.mark.parametrize(
    ("route", "fields", "result"),
    [
        ("lock/", {}, "The room is locked."),
        ("lock/", {"locked": "off"}, "The room is unlocked."),
        ("list/", {}, "The room is listed"),
        ("list/", {"listed": "off"}, "no longer listed"),
        ("terms/", {"size": "expert"}, "The new size and rules hold"),
        ("players/2/", {"nickname": "<b>"}, "The player is now called <b>."),
        ("players/2/host/", {}, "Bo is now the host."),
        ("players/2/remove/", {}, "The player is removed."),
        ("players/2/readmit/", {}, "The player is back"),
    ],
)
def test_each_of_the_hosts_controls_says_what_it_did(race, route, fields, result):
    page = race.host.post(race.url + route, fields, headers=BROWSER, follow=True).text
    assert result in words(re.search(r'<p class="flash success".*?</p>', page)[0])


@pytest.mark.parametrize(
    "typed",
    [
        lambda code: "".join(chr(ord(each) + 0xFEE0) for each in code.lower()),
        lambda code: f"{code[:3]}\u3000–ー{code[3:]}\u200b",
        lambda code: f"http://192.168.1.7:8000/rooms/{code}/",
        lambda code: f"Join us: https://mines.example.org/rooms/{code.lower()}/screen/?x=1 now",
        lambda code: f"mines.example.org/rooms/?code={code}",
    ],
)
def test_a_code_is_read_in_full_width_letters_and_out_of_a_link(race, guest, typed):
    assert guest.get("/rooms/", {"code": typed(race.code)}).url == race.url


def test_the_front_page_leads_back_to_a_room_that_is_in_use(time, race, guest):
    def leads_back(visitor):
        return f"Back to Race {race.code}" in visitor.text("/")

    host = Party(time).host
    race.do("leave/", race["Cy"])
    assert list(map(leads_back, (race.host, race["Bo"], race["Cy"], guest))) == [1, 1, 0, 0]
    assert "Back to Race" in host.text("/")
    time.passes(hours=4)
    assert not leads_back(race["Bo"])


def test_a_table_has_no_line_for_a_removed_player(race):
    race.begin().all_move().do("end/").do("players/3/remove/")
    assert len(table_rows(race.host.text(race.url))) == 2


def test_nobody_can_put_a_name_back_on_a_deleted_accounts_results(race, member, staff):
    race.join("member", member)
    race.begin().all_move().do("end/")
    member.post("/accounts/delete/", {"password": PASSWORD})
    assert race.post("players/4/", nickname="member").status_code == 404
    erased = race.stored.members.get(number=4)
    assert staff.post(page_of(erased), {"name": "member"}).status_code == 403
