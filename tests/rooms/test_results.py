"""What a round's results say, on the room's pages, in History and on the profile."""

import json
import re

import pytest

from tests.admin.pages import void
from tests.rooms.party import Party, reveal
from tests.views.reading import table_rows, words

pytestmark = pytest.mark.usefixtures("time", "db")


@pytest.fixture
def raced(time, member):
    """Bo clears first but hits a mine, so he is behind Cy. Di loses, and Ed does not finish."""
    race = Party(time).joined_by("Bo", "Cy", "Di", "Ed", "Flo", "Gus")
    race.join("member", member)
    race.begin().time.passes(seconds=10)
    race.game("Bo").hit().win()
    time.passes(seconds=10)
    race.game("Cy").win(), race.game("member").hit(2).win()
    race.game("Di").lose(), race.all_move("Ed"), reveal(race.game("Flo"), 9), race.game("Gus").hit()
    return race.do("end/")


def test_the_podium_and_the_table_say_why_each_is_placed(raced):
    for route in ("", "screen/"):
        podium = "Cy 1 20.00 s Bo 2 10.00 s 1 mine hit member 3 20.00 s 2 mines hit"
        assert podium in words(raced.host.text(raced.url + route))
    page = raced.host.text(raced.url)
    assert table_rows(page)[4:] == [
        "5 Ed 0% 0 3",
        "6 Gus 0% 1 2",
        "7 Di 0% Lost 3 1",
    ]
    assert "by fewest hits and then by time" in page


def test_third_place_is_not_told_that_it_won(raced):
    game = raced.game("member")
    assert "Place 3 of 7 · 20.00 s · 2 mines hit · 5 points" in game.page
    assert ("You won" in game.page, "Board cleared in 20.00 s" in game.page) == (False, True)


def test_the_games_page_has_the_leaders_and_your_own_line(raced):
    assert [row.split()[0] for row in table_rows(raced.game("Di").page)] == list("123457")
    news = raced["Di"].text(raced.url + "news/?page=game")
    assert "Di" not in news.partition("</i><i>")[2].partition("</i>")[2]
    own = json.loads(words(re.findall("<i>(.*?)</i>", news)[1].replace("<", "&lt;")))
    assert own[1] == "Place 7 of 7 · 0% · Lost · 3 mines hit · 1 point"
    assert words(own[2]["round-table"]) == "7 Di 0% Lost 3 1"


def test_history_and_the_profile_give_a_races_room_and_place(raced, member, guest):
    link = f'href="{raced.url}rounds/1/">Race {raced.code} · Round 1<'
    for path in ("/games/history/", "/players/member/"):
        page = member.text(path)
        assert (link in page, "Place 3 of 7" in page) == (True, True)
    assert "Cleared Place 3 of 7" in words(member.text("/games/history/"))
    public = guest.text("/players/member/")
    assert (raced.code in public, "Place 3 of 7" in public) == (False, True)
    assert "Races are left out" in public


def test_a_voided_racer_is_told_so_and_keeps_their_name_on_the_replay(raced, staff):
    void(staff, game := raced.game("Bo"))
    assert "Your result was voided" in raced["Bo"].text(raced.url)
    assert "Bo: Medium" in words(game.seen_by(raced["Cy"]).get("replay/"))


def misleading_mark(game):
    """A covered safe cell beside a 1 whose one mine is covered too, and that 1."""
    layout, cells = game.layout, game.stored.cells
    for number in range(layout.grid.area):
        around = layout.grid.neighbours(number)
        safe = [each for each in around if cells[each] == "#" and not layout.mined[each]]
        if not layout.mined[number] and layout.number(number) == 1:
            for cell in filter(layout.number, safe):
                return layout.grid.point(cell), layout.grid.point(number)
    raise AssertionError("every medium board has one")


@pytest.mark.parametrize("is_taken_off", [False, True])
def test_a_co_op_result_names_the_wrong_mark_behind_a_chords_hit(co_op, guest, is_taken_off):
    ann, bo = map(co_op.begin().game, ("Ann", "Bo"))
    safe, number = misleading_mark(ann)
    ann.play(f"{safe} set")
    assert co_op.table("marks", "wrong_marks")[0] == ("Ann", 1, 0), "which would give it away"
    bo.play(f"{number} r; {number} c")
    if is_taken_off:
        ann.play(f"{safe} u")
    assert "safe cell" not in guest.text(co_op.url)
    figures = {name: rest for name, *rest in co_op.do("end/").table("marks", "wrong_marks", "hits")}
    assert (figures["Ann"], figures["Bo"]) == ([0, 1, 0], [0, 0, 1])
    for page in (bo.page, *(guest.text(co_op.url + each) for each in ("", "screen/", "rounds/1/"))):
        assert f"Ann marked the safe cell {safe}, so a chord beside it hit a mine." in page
        assert "Ann 0 0 and 1 wrong 0" in words(page)
        assert ('data-state="wrong"' in page, 'data-state="mine"' in page) == (
            not is_taken_off,
            True,
        )


def test_a_wrong_mark_that_was_taken_off_in_time_is_forgotten(co_op):
    ann = co_op.begin().game("Ann")
    safe, _number = misleading_mark(ann)
    ann.play(f"{safe} set; {safe} u; {ann.mines[0]} set")
    assert co_op.do("end/").table("marks", "wrong_marks")[0] == ("Ann", 1, 0)


def test_a_shared_game_belongs_to_a_team_and_to_no_visitor_without_a_cookie(co_op, client, staff):
    game = co_op.begin().game("Bo").win()
    stored = game.stored
    assert (stored.team, stored.user, stored.guest_key) == (co_op.stored.team, None, "")
    for route in ("score.json", "review.json", "map.txt"):
        client.cookies.clear()
        assert client.get(game.url + route).status_code == 404
    assert f"Room {co_op.code}" in staff.text("/admin/games/game/?player=team")
    assert game.id not in staff.text("/admin/games/game/?player=account")


def test_the_podium_says_how_many_more_tie_for_it(race):
    race.joined_by("Di", "Ed", "Flo").begin().all_move()
    reveal(race.game("Bo"), 1), race.game("Flo").hit(), race.do("end/")
    for route in ("", "screen/"):
        assert "2 more players share a place on the podium." in race.host.text(race.url + route)
