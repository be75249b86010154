import re

import pytest

from games.engine.figures import bbbv
from games.selectors import tables
from games.services import results, stats
from minesweeper_site.accounts.models import User
from tests.admin.pages import table
from tests.views.reading import game_ids, ranked_names, table_rows, words
from tests.visitors import Visitor

pytestmark = pytest.mark.django_db

TABLES = [
    "/leaderboard/wins/",
    *(
        f"/leaderboard/?size=small&start={start}&period={period}"
        for start in ("opening", "no-guess")
        for period in ("today", "week", "all")
    ),
]


def listed_anywhere():
    return {name for url in TABLES for name in ranked_names(Visitor().text(url))}


def times(query="", visitor=None):
    rows = table_rows((visitor or Visitor()).text(f"/leaderboard/{query}"))
    return [row.split(" s ")[0] for row in rows]


def own_line(html):
    """What the line above the table says, and where it leads."""
    link, text = re.search(r'<a id="own-line" href="(.*?)">(.*?)</a>', html, re.DOTALL).groups()
    return words(text), link


def test_each_player_has_one_row_with_their_best_and_the_earlier_of_a_tie_leads(time):
    for name, wins in {"one": [30, 20, 25], "two": [10], "three": [20]}.items():
        player = Visitor.signed_in(name)
        for seconds in wins:
            player.won(time, seconds)
    assert times("?size=small") == ["1 two 10.00", "2 one 20.00", "3 three 20.00"]
    assert table_rows(player.text("/leaderboard/wins/")) == ["1 one 3", "2 two 1", "3 three You 1"]


def test_of_equal_wins_whoever_got_there_first_leads(time, staff, monkeypatch):
    first_to_join, second, third = (Visitor.signed_in(name) for name in ("one", "two", "three"))
    for player in (first_to_join, second, third, third, second, first_to_join):
        player.won(time)
    assert ranked_names(staff.text("/leaderboard/wins/")) == ["three", "two", "one"]
    for name in ("most-wins", "most-ranked-wins"):
        assert [row[0] for row in table(staff, name)] == ["three", "two", "one"]
    assert stats.rebuild(third.user.pk) == []

    monkeypatch.setattr(tables, "ROWS_ON_A_PAGE", 1)
    page = first_to_join.text("/leaderboard/wins/")
    assert table_rows(page) == ["1 three 2"]
    assert own_line(page) == ("3 Your place 2 wins", "?page=3#own")


def test_sizes_and_no_guess_boards_have_tables_of_their_own(time, member):
    member.won(time, 11, start="safe", rules="classic")
    member.won(time, 12, start="no-guess")
    member.won(time, 55, size="medium")
    member.won(time, 59, size="expert", start="no-guess")
    queries = [
        f"?size={s}&start={t}" for s in ("small", "medium", "large") for t in ("", "no-guess")
    ]
    expected = [[f"1 member {seconds}.00"] if seconds else [] for seconds in (11, 12, 55, 0, 0, 59)]
    assert list(map(times, queries)) == expected


def test_the_periods_are_the_utc_day_and_the_week_from_monday(time, member):
    def best():
        found = [times(f"?period={period}") for period in ("today", "week", "all")]
        return [rows[0].split()[-1] if rows else None for rows in found]

    member.won(time, 10)
    time.passes(days=4, hours=11)  # to Sunday night
    assert best() == [None, "10.00", "10.00"]
    member.won(time, 20)
    assert best() == ["20.00", "10.00", "10.00"]
    time.passes(hours=1)
    assert best() == [None, None, "10.00"]
    member.won(time, 30)
    assert best() == ["30.00", "30.00", "10.00"]
    assert stats.rebuild(member.user.pk) == []


@pytest.mark.parametrize("url", ["/leaderboard/", "/leaderboard/wins/"])
def test_a_player_sees_their_own_rank_on_any_page(time, monkeypatch, url):
    monkeypatch.setattr(tables, "ROWS_ON_A_PAGE", 2)
    players = [Visitor.signed_in(name) for name in ("a", "hidden", "b", "c", "d")]
    for player in players:
        player.won(time)
    players[1].post("/accounts/", {"is_hidden": "on"})

    pages = [players[-1].text(f"{url}?page={page}") for page in (1, 2)]
    assert [[row[:3] for row in table_rows(page)] for page in pages] == [
        ["1 a", "2 b"],
        ["3 c", "4 d"],
    ]
    assert [page.count('id="own"') for page in pages] == [0, 1]
    for text, link in map(own_line, pages):
        assert (text.startswith("4 Your place"), link) == (True, "?page=2#own")
    assert "so you are not listed" in words(players[1].text(url))


def test_a_challenge_gives_the_players_place_on_any_page(time, member, monkeypatch):
    monkeypatch.setattr(tables, "ROWS_ON_A_PAGE", 1)
    link = member.won(time).post("challenge/").url
    (guest := Visitor()).begin(link).lose()
    for page in (1, 2):
        assert own_line(guest.text(f"{link}?page={page}")) == ("2 Your place Lost", "?page=2#own")
    assert "own-line" not in Visitor().text(link)


def test_each_filter_shows_its_choice_and_keeps_the_others(guest):
    page = guest.text("/leaderboard/?size=large&start=safe&flags=none&page=2")
    choices = re.findall(r'<summary title="\w+">(.*?)</summary>', page)
    assert choices == ["Expert", "Ordinary", "No-flag", "All time"]
    assert 'href="?size=large&amp;start=safe&amp;flags=none&amp;period=week"' in page


def test_an_entry_makes_its_replay_public_for_as_long_as_it_stands(time, member, guest):
    slower = member.won(time, 40).then("save/", name="Private name")
    assert game_ids(guest.text("/leaderboard/")) == [slower.id]
    assert "Private name" not in guest.text(f"{slower.url}replay/")
    assert slower.seen_by(guest).get().status_code == 404

    faster = member.won(time, 30)
    assert [game.seen_by(guest).get("replay/").status_code for game in (slower, faster)] == [
        404,
        200,
    ]
    member.post("/accounts/", {"is_hidden": "on"})
    assert faster.seen_by(guest).get("replay/").status_code == 404


def test_a_deleted_game_keeps_its_row_but_has_no_replay(time, member, guest):
    member.won(time).post("delete/")
    assert times() == ["1 member 40.00"]
    assert game_ids(guest.text("/leaderboard/") + guest.text("/players/member/")) == []


def after(route, **fields):
    def prepare(member, time):
        game = member.started()
        game.post(route, **fields)
        return game.then("resume/")

    return prepare


def hinted_before_the_first_reveal(member, time):
    game = member.new()
    game.post("hint/")
    return opened(game)


def opened(game):
    """Begun beside a mark, so that no flood can win at once."""
    return game.play("2 2 m; 1 1 r; 2 2 m")


def left_alone(member, time):
    game = member.started()
    time.passes(minutes=10)
    return game


def practice(member, time):
    return member.started().lose().then("practice/", move=1)


UNRANKED = {
    "mine hit": (lambda member, time: member.started().hit(), "a mine was hit"),
    "hint": (after("hint/"), "a hint"),
    "early hint": (hinted_before_the_first_reveal, "a hint"),
    "overlay": (after("overlay/"), "risk overlay"),
    "pause": (after("pause/"), "paused"),
    "save": (after("save/"), "paused"),
    "quit": (after("quit/"), "paused"),
    "long gap": (left_alone, "over 10 minutes"),
    "start over": (lambda member, time: member.started().then("start-over/"), "played before"),
    "import": (lambda member, time: member.imported(), "imported"),
    "custom": (
        lambda member, time: opened(member.new("custom", width=8, height=8, mines=10)),
        "only small, medium, expert and Evil",
    ),
    "square": (
        lambda member, time: opened(member.new("square", side=8, mines=10)),
        "only small, medium, expert and Evil",
    ),
    "practice": (practice, "practice"),
}


@pytest.mark.parametrize(("prepare", "reason"), UNRANKED.values(), ids=UNRANKED)
def test_each_way_of_being_unranked_says_why_and_keeps_a_win_off_every_table(
    time, member, prepare, reason
):
    game = prepare(member, time)
    time.passes(seconds=40)
    assert not game.score["ranked"]
    assert not game.win().score["ranked"]
    assert reason in words(game.page).partition("Not ranked:")[2]
    assert listed_anywhere() == set()


def test_a_challenge_win_enters_no_other_table(time, member):
    game = member.begin(Visitor().started().lose().post("challenge/").url)
    time.passes(seconds=40)
    assert not game.win().score["ranked"]
    assert listed_anywhere() == set()


def test_a_daily_win_enters_no_other_table(time, member):
    game = member.begin("/daily/")
    time.passes(seconds=60)
    assert not game.win().score["ranked"]
    assert times("?size=medium&start=no-guess") == []
    assert listed_anywhere() == set()


@pytest.mark.parametrize(("size", "least"), [("small", 2), ("medium", 30), ("expert", 100)])
@pytest.mark.parametrize("short_by", [0, 1])
def test_a_board_needs_enough_3bv_which_stays_secret_during_play(
    time, member, monkeypatch, size, least, short_by
):
    game = member.started(size)
    monkeypatch.setattr(results, "bbbv", lambda *_: (least - short_by,) * 2)
    time.passes(seconds=59)
    assert (game.score["ranked"], game.score["bbbv"]) == (True, None)
    assert game.win().score["ranked"] == bool(times(f"?size={size}")) == (not short_by)


def test_hidden_and_deactivated_players_stay_off(time, member):
    member.won(time)
    for change in ({"is_hidden": True}, {"is_hidden": False, "is_active": False}):
        User.objects.update(**change)
        assert listed_anywhere() == set()
    User.objects.update(is_active=True)
    assert listed_anywhere() == {"member"}


def test_a_guests_ranked_win_appears_after_sign_up(time, guest):
    assert guest.won(time).score["ranked"]
    assert listed_anywhere() == set()
    guest.sign_up("newcomer")
    assert times("?period=today") == ["1 newcomer 40.00"]
    assert ranked_names(guest.text("/leaderboard/wins/")) == ["newcomer"]


def test_a_voided_result_gives_way_to_the_next_best(time, member):
    slower, faster = member.won(time, 40), member.won(time, 30)
    results.void_result(faster.stored.pk)
    assert (times(), faster.score["ranked"], faster.score["wins"]) == (["1 member 40.00"], False, 1)
    results.void_result(slower.stored.pk)
    assert listed_anywhere() == set()


@pytest.mark.parametrize(("size", "limit"), [("small", 15), ("medium", 10), ("expert", 10)])
@pytest.mark.parametrize("is_held", [False, True])
def test_a_win_past_the_speed_limit_is_held_until_staff_pass_it(time, member, size, limit, is_held):
    game = member.started(size)
    slow_enough_ms = -(-1000 * bbbv(game.layout).total // limit)
    time.passes(milliseconds=slow_enough_ms - is_held)
    assert ("Held" in words(game.win().page)) == is_held
    for url in (f"/leaderboard/?size={size}", "/leaderboard/wins/"):
        assert ranked_names(member.text(url)) == ([] if is_held else ["member"])
    assert game.seen_by(Visitor()).get("replay/").status_code == (404 if is_held else 200)
    results.pass_result(game.stored.pk)
    assert ranked_names(member.text(f"/leaderboard/?size={size}")) == ["member"]


def test_a_guests_held_win_stays_held_after_sign_up(time, guest):
    guest.won(time, seconds=0)
    guest.sign_up("newcomer")
    assert listed_anywhere() == set()
