"""Only those who play count, and only those who are here are waited for."""

import json
import re

import pytest
from django.core.management import call_command

from games.models import Game
from games.services import stats
from tests.rooms.party import Party, reveal
from tests.views.reading import game_ids, table_rows, words
from tests.visitors import Visitor

pytestmark = pytest.mark.usefixtures("time", "db")


def live_rows(room, visitor=None):
    news = (visitor or room.host).text(room.url + "news/")
    rows = json.loads(re.search("<i>(.*?)</i>", news)[1])["rows"]
    return [(name, place, figure) for _number, place, name, *_rest, figure in rows]


@pytest.mark.slow
def test_four_of_61_members_play_a_round(time, member):
    names = ("Bo", "Cy", "Di", "Ed")
    race = Party(time).joined_by(*names, *(f"Absent {number}" for number in range(56)))
    race.join("member", member)
    absent = race.begin().game("member")
    for name in names:
        time.passes(seconds=5)
        race.game(name).win()
    time.passes(seconds=9.999)
    assert race.state()["status"] == "playing"
    time.passes(seconds=0.001)
    assert race.state()["status"] == "ended"
    assert [(row["name"], row["points"]) for row in race.csv()] == list(
        zip(names, "4321", strict=True)
    )
    assert race.table("status", "place", "points")[-1] == ("member", "waiting", None, 0)
    assert len(table_rows(member.text(race.url))) == 4
    assert "Wins 0 Losses 0" in words(profile := member.text("/players/member/"))
    assert "Races played 0" in words(profile)
    assert game_ids(member.text("/games/history/")) == []
    assert absent.id not in member.get("/games/history.csv").getvalue().decode()
    for page in (absent.page, member.text(race.url)):
        assert "You made no move, so this round does not count for you." in page


def test_someone_who_is_late_can_play_while_the_round_lasts(time, race):
    race.begin().all_move("Ann")
    time.passes(minutes=1)
    reveal(race.game("Bo"), 1), race.game("Ann").lose()
    assert race.state()["status"] == "playing"
    assert [name for name, *_ in live_rows(race)] == ["Bo", "Ann"]
    race.game("Bo").win()
    assert race.table("place", "points") == [("Bo", 1, 2), ("Ann", 2, 1), ("Cy", None, 0)]


def test_a_first_move_finds_the_round_over_though_nobody_has_asked(time, race):
    ann, bo = race.begin().game("Ann").win(), race.game("Bo")
    time.passes(seconds=30)
    assert bo.send("1 1 set").status_code == 409
    assert ann.get("replay/").status_code == 200
    assert [row["name"] for row in race.csv()] == ["Ann"]


def test_a_round_in_which_nobody_moves_has_no_results(time, race):
    race.begin().time.passes(seconds=30)
    assert (race.state()["status"], race.csv()) == ("ended", [])
    for route in ("", "screen/"):
        page = race.host.text(race.url + route)
        assert ("Round 1 is over, with no results" in page, 'class="podium"' in page) == (
            True,
            False,
        )
    assert race.host.get(race.url + "rounds/1/").status_code == 200


@pytest.mark.parametrize("way_out", ["leave", "give up"])
def test_getting_out_before_a_move_is_no_loss(race, member, way_out):
    race.join("member", member)
    game = race.begin().game("member")
    if way_out == "leave":
        race.do("leave/", member)
    else:
        member.post("/games/give-up/", {"game": game.id, "confirmed": "yes"})
        assert game.score["status"] == "given-up"
    assert game.get("map.txt?show=solution").status_code == 403
    race.all_move("Bo").do("end/")
    assert "Wins 0 Losses 0" in words(member.text("/players/member/"))
    assert (game_ids(member.text("/games/history/")), stats.rebuild(member.user.pk)) == ([], [])


def test_someone_who_leaves_before_a_move_can_come_back_to_the_round(race):
    race.begin().do("leave/", race["Bo"]).join("Bo", race["Bo"])
    assert race.game("Bo").win().score["status"] == "won"


def test_prune_erases_games_that_nobody_played(time, race, co_op):
    played = race.begin().game("Bo").win()
    shared = race.do("end/").game("Cy").then("publish/")
    race.begin().do("end/"), co_op.begin().do("end/").begin().do("end/")
    latest = {room.game(name).id for room in (race, co_op) for name in room.people}
    call_command("prune")
    assert Game.objects.count() == 8
    time.passes(days=1, seconds=1)
    call_command("prune")
    assert {game.public_id for game in Game.objects.all()} == {played.id, shared.id, *latest}
    for room in (race, co_op):
        for route in ("", "screen/", "rounds/1/", "state.json"):
            room.host.text(room.url + route)


def test_progress_begins_at_the_opening(race):
    race.begin()
    assert live_rows(race) == [(name, None, "0%") for name in ("Ann", "Bo", "Cy")]
    covered = 216 - race.game("Bo").stored.revealed
    reveal(race.game("Bo"), 10), race.all_move("Cy")
    percent = f"{1000 // covered}%"
    assert live_rows(race) == [("Bo", 1, percent), ("Cy", 2, "0%"), ("Ann", None, "0%")]
    assert table_rows(race.do("end/").host.text(race.url))[0].startswith(f"1 Bo {percent} ")


def test_a_co_op_round_waits_for_a_team_that_thinks_and_lists_those_who_moved(time, co_op):
    co_op.begin().time.passes(minutes=5)
    reveal(co_op.game("Bo"), 1), co_op.all_move("Cy")
    assert [row["name"] for row in co_op.do("end/").csv()] == ["Bo", "Cy"]


def test_a_guest_who_signs_in_to_an_absent_member_plays_on_in_their_own_game(race, member):
    race.join("member", member)
    game = reveal(race.begin().game("Bo"), 2)
    race["Bo"].sign_in("member")
    assert race.game("member").url == game.url
    assert [row["name"] for row in race.do("end/").csv()] == ["member"]
    assert game_ids(member.text("/games/history/")) == [game.id]


def test_the_lobby_shows_who_is_here(time, race):
    def away():
        page = race.host.text(race.url)
        return re.findall(r'data-number="(\d+)"[^>]*class="[^"]*away', page), words(page)

    assert (away()[0], "3 players" in away()[1]) == ([], True)
    time.passes(seconds=60)
    race["Bo"].text("/help/")
    assert (away()[0], "Players here: 2 of 3" in away()[1]) == (["3"], True)


def test_a_host_who_is_on_another_page_is_present(time):
    race = Party(time).joined_by("Bo")
    game = race.begin().game("Bo").win()
    for _ in range(3):
        time.passes(seconds=100)
        race.host.text(game.url + "replay/")
    assert race.post("start/", race["Bo"]).status_code == 403
    time.passes(seconds=120)
    assert race.do("start/", race["Bo"]).state(Visitor())["round"] == 2


@pytest.mark.parametrize("way", ["delete", "prune"])
def test_someone_who_sat_a_round_out_has_no_first_attempt_at_its_mines(time, race, member, way):
    race.join("member", member)
    won, absent = race.begin().game("Bo").win(), race.game("member")
    link = race.do("end/") and won.post("challenge/").url
    assert absent.get("map.txt?show=solution").status_code == 200
    if way == "delete":
        absent.post("delete/")
    else:
        race.begin().do("end/").time.passes(days=2)
        call_command("prune")
    assert not Game.objects.filter(public_id=absent.id).exists()
    assert member.begin(link).stored.first_attempt is False


@pytest.mark.parametrize("seconds", [0, 3])
def test_a_guest_who_signs_in_to_a_member_before_moving_has_one_game(time, race, member, seconds):
    race.join("member", member)
    race.do("start/").time.passes(seconds=seconds)
    spare, own = race.game("Bo"), race.game("member")
    race["Bo"].sign_in("member")
    assert (spare.send("1 1 set").status_code, race.game("Bo").url) == (409, own.url)
    assert ("Not played" in spare.page, f'href="{own.url}"' in spare.page) == (True, True)
    time.passes(seconds=3)
    assert spare.get("map.txt?show=solution").status_code == 403
    assert "Bo" not in str(race.table())
    race.all_move("member").do("end/")
    for route in ("", "replay/", "review.json", "score.json", "export/"):
        assert spare.get(route).status_code == 200
    assert game_ids(member.text("/games/history/")) == [own.id]


def test_the_call_ends_with_a_race_that_nobody_came_to_or_looked_at(time, race):
    race.begin().time.passes(seconds=29)
    assert 'id="call"' in race["Bo"].text("/help/")
    time.passes(seconds=1)
    assert 'id="call"' not in race["Bo"].text("/help/")


def test_someone_who_left_a_co_op_round_can_look_at_it_once_it_has_ended(co_op):
    game = reveal(co_op.begin().game("Bo"), 1)
    co_op.do("leave/", co_op["Bo"])
    assert game.get().status_code == 404
    co_op.do("end/")
    assert game.then("practice/", move=1).score["status"] == "playing"
