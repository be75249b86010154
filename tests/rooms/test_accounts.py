"""Where rooms meet signing in, deleting an account, the download and pruning."""

import json
import re

import pytest
from django.core.management import call_command

from games.models import Game
from games.rooms.models import Room
from games.training.models import FinishedLesson
from tests.admin.pages import void
from tests.rooms.party import Party, reveal
from tests.training.lessons import finish
from tests.views.reading import everything_stored, table_rows, words
from tests.visitors import PASSWORD, Visitor

pytestmark = pytest.mark.usefixtures("time", "db")

both_kinds = pytest.mark.parametrize("kind", ["race", "co_op"])


def delete_account(visitor):
    assert visitor.post("/accounts/delete/", {"password": PASSWORD}).status_code == 302


@both_kinds
def test_a_host_who_signs_up_in_mid_round_plays_on_and_hosts_under_the_new_name(request, kind):
    room = request.getfixturevalue(kind).begin()
    game, as_guest = reveal(room.game("Ann"), 1), room.host.other_tab()
    room.host.sign_up("annabel")
    assert reveal(game, 1).url == room.game("Ann").url
    assert room.table("guest", "host")[0] == ("annabel", False, True)
    assert game.seen_by(as_guest).get().status_code == 404
    assert room.post("end/", as_guest).status_code == 403
    assert room.do("end/").csv()[0]["name"] == "annabel"


@both_kinds
def test_a_guest_who_signs_in_to_an_account_in_the_same_round_becomes_one_player(
    request, kind, member
):
    room = request.getfixturevalue(kind)
    room.join("member", member)
    own = room.begin().game("member")
    room["Bo"].sign_in("member")
    assert reveal(room.game("Bo"), 2).url == own.url
    assert room.table()[0] == ("member",)
    for name in ("Ann", "Cy", "member"):
        room.game(name).post("moves/", moves=";".join(f"{mine} r" for mine in own.mines))
    assert room.state()["status"] == "ended"
    assert room.begin().table() == [("Ann",), ("Cy",), ("member",)]


@both_kinds
def test_a_guest_who_signs_in_to_the_hosts_account_plays_on(time, kind, member):
    room = Party(time, kind.replace("_", "-"), host=member).joined_by("Bo", "Cy").begin()
    game = room.game("Bo")
    room["Bo"].sign_in("member")
    assert reveal(room.game("Bo"), 2).url == game.url
    assert room.table("host")[0] == ("member", True)


def test_signing_in_does_not_undo_a_removal(race):
    race.do(race.about("Bo", "remove/"))["Bo"].sign_up("robert")
    assert race.post("join/", race["Bo"]).status_code == 403


@both_kinds
def test_a_host_deletes_their_account_in_mid_round(time, kind):
    host = Visitor.signed_in("vanishing")
    room = Party(time, kind.replace("_", "-"), host=host)
    room.join("vanishing", host), room.joined_by("Bo", "Cy")
    reveal(room.begin().game("vanishing"), 3), reveal(room.game("Bo"), 1)
    before = room.do("end/").csv()
    reveal(room.begin().game("vanishing"), 1)
    delete_account(host)
    room.host = room["Bo"]
    assert "vanishing" not in str(everything_stored())
    assert f"user {host.user.pk}" not in str(everything_stored())
    room.game("Bo").win()
    assert room.do("end/").csv()[:2] == [before[0] | {"name": "A former player"}, *before[1:]]
    for route in ("", "screen/", "rounds/1/", "rounds/2/"):
        assert "Bo" in words(room.host.text(room.url + route))
    assert room.begin().table() == [("Bo",), ("Cy",)]


def test_a_round_whose_only_player_deleted_their_account_ends(time, member):
    race = Party(time)
    race.join("member", member)
    race.do("start/")
    delete_account(member)
    time.passes(seconds=3)
    assert (race.state()["status"], race.table()) == ("ended", [])
    for route in ("", "screen/", "rounds/1/"):
        race.host.text(race.url + route)


def test_the_download_holds_the_accounts_rooms_and_nobody_elses_results(race, co_op, member):
    for room in (race, co_op):
        room.join("member", member)
        game = reveal(room.begin().game("member"), 2)
        room.do("end/")
    text = member.get("/accounts/data.json").getvalue().decode()
    raced, shared = json.loads(text)["rooms"]
    assert (raced["code"], raced["rounds"][0]["points"]) == (race.code, 1)
    assert (shared["rounds"][0]["game"], shared["rounds"][0]["revealed"]) == (game.id, 2)
    assert '"Bo"' not in text


def test_prune_closes_an_idle_room_whose_members_keep_their_games_and_results(time, race, capsys):
    game = race.begin().game("Bo").win()
    visited, played = Party(time).joined_by("Bo"), Party(time, "co-op").joined_by("Bo").begin()
    shared = played.game("Bo")
    time.passes(days=20)
    visited.state(visited["Bo"]), reveal(shared, 1)
    time.passes(days=11)
    call_command("prune")
    assert "Idle rooms closed: 1." in capsys.readouterr().err
    assert [room.stored.is_closed for room in (race, visited, played)] == [True, False, False]
    assert game.get("replay/").status_code == 200
    assert race.csv(race["Bo"])[0]["points"] == "1"
    assert "This room is closed." in race["Bo"].text(race.url)


def test_prune_erases_a_closed_room_only_when_nobody_can_come_back_to_it(time, co_op, member):
    kept = Party(time, "co-op")
    kept.join("member", member)
    game = kept.begin().game("member").win()
    co_op.begin().game("Bo").win()
    for days in (31, 373):
        time.passes(days=days)
        call_command("prune")
    assert [room.code for room in Room.objects.all()] == [kept.code]
    assert [each.public_id for each in Game.objects.all()] == [game.id]


def test_prune_keeps_the_saves_of_a_guest_who_has_since_only_played_co_op(time, guest):
    save = guest.started().then("save/")
    time.passes(days=300)
    Party(time, "co-op").join("Bo", guest)
    time.passes(days=100)
    call_command("prune")
    assert save.score["status"] == "paused"


@pytest.mark.parametrize("when", ["during the round", "after it"])
@pytest.mark.parametrize("host_plays", [False, True])
def test_co_op_played_on_a_phone_as_a_guest_becomes_the_hosts(time, when, host_plays):
    host = Visitor.signed_in("vanishing")
    room = Party(time, "co-op", host=host).joined_by("Pocket", "Cy")
    if host_plays:
        room.join("vanishing", host)
    game = reveal(room.begin().game("Pocket"), 2).play(f"{room.game('Cy').mines[0]} m")
    room.all_move("Cy")
    if host_plays:
        reveal(room.game("vanishing"), 1)
    if when == "after it":
        room.do("end/")
    room["Pocket"].sign_in("vanishing")
    room.do("end/")
    assert [(row["name"], row["revealed"], row["marks"]) for row in room.csv()] == [
        ("vanishing", str(2 + host_plays), "1"),
        ("Cy", "0", "0"),
    ]
    (downloaded,) = json.loads(host.get("/accounts/data.json").getvalue())["rooms"]
    assert [each["game"] for each in downloaded["rounds"]] == [game.id]
    assert "vanishing" in host.text(game.url + "replay/")
    delete_account(host)
    assert [row["name"] for row in room.csv(room["Cy"])] == ["A former player", "Cy"]
    assert not re.search("Pocket|vanishing", str(everything_stored()))


def test_a_nickname_that_raced_beside_its_own_account_goes_with_that_account_only(race):
    accounts = {name: Visitor.signed_in(name) for name in ("first", "second")}
    for name, account in accounts.items():
        race.join(name, account)
    race.begin().all_move("first", "second").game("Bo").win()
    reveal(race.game("Cy"), 1), race.do("end/")
    race["Bo"].sign_in("first"), race["Cy"].sign_in("second")
    assert race.table()[:2] == [("Bo",), ("Cy",)]
    assert "Races played 1 Races won 1" in words(accounts["first"].text("/players/first/"))
    delete_account(accounts["first"])
    assert race.table()[:2] == [("A former player",), ("Cy",)]


@pytest.mark.parametrize("lead", [lambda game: game.win(), lambda game: reveal(game, 3)])
def test_a_leader_who_deletes_their_account_in_mid_round_keeps_first_place(race, member, lead):
    race.do("leave/").join("member", member)
    lead(race.begin().all_move("Cy").game("member")), reveal(race.game("Bo"), 1)
    before = race.table("place", "points", "revealed")
    delete_account(member)
    after = [("A former player", *before[0][1:]), *before[1:]]
    assert race.table("place", "points", "revealed") == after
    assert "Bo" in race.host.text(race.url + "screen/?boards=on")
    assert race.do("end/").table("place", "points", "revealed") == after
    assert [(row["name"], row["points"]) for row in race.csv()] == [
        ("A former player", "3"),
        ("Bo", "2"),
        ("Cy", "1"),
    ]
    assert "A former player" in race.host.text(race.url + "rounds/1/")


@pytest.mark.parametrize("when", ["during the round", "after it"])
def test_voiding_a_races_win_works_every_table_out_again(race, member, staff, when):
    race.join("member", member)
    won = race.begin().all_move("Ann").game("member").win()
    reveal(race.game("Bo"), 2), reveal(race.game("Cy"), 1)
    if when == "after it":
        assert race.do("end/").table("place", "points")[0] == ("member", 1, 4)
        assert "Races won 1" in words(member.text("/players/member/"))
    void(staff, won)
    right = [("Bo", 1, 3), ("Cy", 2, 2), ("Ann", 3, 1), ("member", None, 0)]
    assert race.table("place", "points") == right
    assert ("You won" in words(won.page), "Voided" in words(won.page)) == (False, True)
    for page in (race.url, race.url + "screen/"):
        member.text(page)
    assert race.do("end/").table("place", "points") == right
    assert [row["name"] for row in race.csv()] == ["Bo", "Cy", "Ann"]
    assert "Races won 1" not in words(member.text("/players/member/"))
    for route in ("", "rounds/1/"):
        assert table_rows(race.host.text(race.url + route))[0].startswith("1 Bo ")
    assert "1 Bo 3 2 Cy 2 3 Ann 1" in words(race.host.text(race.url + "screen/"))


def test_prune_keeps_the_lessons_of_a_guest_who_has_since_only_played_co_op(time, guest):
    finish(guest, "numbers")
    time.passes(days=300)
    Party(time, "co-op").join("Bo", guest)
    time.passes(days=100)
    call_command("prune")
    assert FinishedLesson.objects.count() == 1
