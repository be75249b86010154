"""One board that several play."""

import json
import re

import pytest

from games.models import PlayerStats
from tests.rooms.party import Party, reveal, single_reveals
from tests.views.reading import words

pytestmark = pytest.mark.usefixtures("time", "db")

NAMES = ("Ann", "Bo", "Cy")


def test_all_play_one_game_and_share_its_health(co_op, guest):
    ann, bo, cy = map(co_op.begin().game, NAMES)
    assert ann.url == bo.url == cy.url
    ann.hit(), bo.hit()
    assert cy.score["health"] == 2
    assert co_op.state(guest)["game"] is None
    assert (
        ann.seen_by(guest).get().status_code == ann.seen_by(guest).send("1 1 m").status_code == 404
    )


def test_no_move_is_taken_before_the_countdown_ends(co_op, guest):
    game = co_op.do("start/").game("Bo")
    assert game.send("1 1 r").status_code == 409
    assert set("".join(game.map)) == {"#"}
    assert "data-state" not in guest.text(co_op.url + "screen/")


def test_the_result_and_the_replay_show_who_did_what(time, co_op, guest):
    ann, bo, cy = map(co_op.begin().game, NAMES)
    first, second, third, *_ = ann.mines
    reveal(bo, 4), reveal(cy, 2)
    assert 'data-state="marked" data-by="1"' in ann.send(f"{first} set; {second} set").text
    bo.send(f"{first} set"), cy.play(f"{third} r")
    assert re.search(r'data-state="hit"[^>]* data-by="3"', bo.page)
    expected = [("Bo", 4, 0, 0), ("Cy", 2, 0, 1), ("Ann", 0, 2, 0)]
    assert co_op.table("revealed", "marks", "hits") == expected
    assert co_op.do("end/").table("revealed", "marks", "hits") == expected
    assert [co_op.csv()[0][key] for key in ("name", "revealed", "place")] == ["Bo", "4", ""]

    def frames(page):
        return json.loads(
            re.search(r'id="(?:frames"|timelines"[^>]*>\s*<)[^>]*>(.*?)</script>', page)[1]
        )

    timeline = frames(guest.text(co_op.url + "rounds/1/"))
    authors = [author for _at, author, _cells in timeline]
    assert authors == [0, 2, 2, 2, 2, 3, 3, 1, 1, 3, 0]  # nobody's are the opening and the mines
    assert [frame.get("by") for frame in frames(cy.get("replay/").text)][-3:] == ["Ann", "Bo", "Cy"]


def test_two_players_tabs_of_one_name_are_two_tabs(co_op):
    ann, bo, _cy = map(co_op.begin().game, NAMES)
    first, second, *_ = single_reveals(ann)
    for _resent in range(2):
        ann.send(first, tab="t", number=1), bo.send(second, tab="t", number=1)
    assert ann.score["clicks"] == 3


def test_a_latecomer_joins_in_at_once(co_op):
    co_op.begin().join("Di")
    reveal(co_op.game("Di"), 2)
    assert co_op.table("revealed")[0] == ("Di", 2)


def test_anyone_with_the_link_watches_but_sees_no_mine(co_op, guest):
    co_op.begin().game("Bo").hit()
    for route in ("", "screen/"):
        states = set(re.findall(r'data-state="(\w+)"', guest.text(co_op.url + route)))
        assert "hit" in states
        assert "mine" not in states
    assert "Health 2" in words(guest.text(co_op.url + "screen/"))
    news = guest.text(co_op.url + "news/?page=screen")
    assert len(news) < 4000, "a board's HTML would use up the socket's allowance for seconds"


def test_it_counts_in_nobodys_record(co_op, member):
    co_op.join("member", member)
    assert co_op.begin().game("member").win().score["wins"] == 0
    assert co_op.state()["status"] == "ended"
    assert "Cleared together" in words(member.text(co_op.url))
    assert not PlayerStats.objects.exists()
    assert "Races played 0" in words(member.text("/players/member/"))


def test_it_has_no_limit_unless_the_host_gives_one(time, co_op):
    limited = Party(time, "co-op", minutes=1).joined_by("Ann").begin()
    co_op.begin().time.passes(days=3)
    assert (co_op.state()["status"], limited.state()["status"]) == ("playing", "ended")


def test_no_one_player_can_spoil_the_game_for_the_others(co_op):
    game = co_op.begin().game("Bo")
    routes = ["save", "rename", "delete", "publish", "challenge", "pause", "hint", "start-over"]
    assert {game.post(f"{route}/", name="x").status_code for route in routes} == {403}
    assert co_op["Bo"].post("/games/give-up/", {"game": game.id}).status_code == 403
    game.post("quit/"), game.post("next/")
    assert game.score["status"] == "playing"
    game.lose()
    assert {game.post(f"{route}/", name="x").status_code for route in routes[:5]} == {403}
    own = game.then("practice/", move=1)
    assert own.seen_by(co_op["Cy"]).get().status_code == 404


def test_pointing(time, co_op, race, guest):
    def pointers():
        figures = re.search("<i>(.*?)</i>", guest.text(co_op.url + "news/"))[1]
        return [each[:2] for each in json.loads(figures)["pointers"]]

    assert co_op.post("point/", cell="3 2").status_code == 409
    assert race.begin().post("point/", cell="3 2").status_code == 409
    co_op.begin()
    assert co_op.post("point/", guest, cell="3 2").status_code == 403
    assert {co_op.post("point/", cell=cell).status_code for cell in ("", "17 1", "x")} == {400}
    assert co_op.post("point/", co_op["Bo"], cell="3 2").status_code == 204
    assert pointers() == [[2, 18]]
    time.passes(seconds=4)
    assert pointers() == []
