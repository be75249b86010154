import re
from datetime import timedelta

import pytest

from games.engine.layout import Layout
from games.models import Board
from games.services import results
from games.urls import game_routes
from games.views.game_page import hint_key
from tests.previews.crawler import fetch_picture, tags_of
from tests.views.reading import game_ids, ranked_names, table_rows, words
from tests.visitors import BROWSER, HTMX, JSON, Visitor, cell_states

pytestmark = pytest.mark.usefixtures("time", "db")

TODAY, YESTERDAY = "/daily/2031-03-12/", "/daily/2031-03-11/"


def won(visitor, time, seconds=59, url="/daily/"):
    game = visitor.begin(url)
    time.passes(seconds=seconds)
    return game.win()


def table(url="/daily/"):
    return table_rows(Visitor().text(url))


def streak(visitor):
    found = re.search(r"(\d+)-day streak", visitor.text("/daily/"))
    return int(found[1]) if found else 0


def test_start_reveals_the_same_opening_for_all_and_starts_the_clock(time, member, guest):
    guest.text("/daily/")
    assert not Board.objects.exists()
    first = member.begin("/daily/")
    time.passes(seconds=7)
    second = guest.begin("/daily/")
    assert first.map == second.map
    assert "." in "".join(first.map)
    assert (first.score["seconds"], second.score["seconds"]) == (7, 0)
    assert list(Board.objects.values_list("width", "mine_count", "start")) == [(16, 40, "no-guess")]


def test_the_board_follows_from_neither_the_day_nor_the_secret_key(guest):
    game = guest.begin("/daily/")
    layout = game.layout
    game.stored.delete()
    Board.objects.all().delete()
    assert guest.begin("/daily/").layout != layout


def test_there_is_a_new_board_each_utc_day_and_none_ahead_of_time(time, guest):
    time.passes(hours=11, minutes=59, seconds=59)
    today = guest.begin("/daily/")
    tomorrow = "/daily/2031-03-13/"
    assert (guest.get(tomorrow).status_code, guest.post(tomorrow).status_code) == (404, 404)
    time.passes(seconds=1)
    assert guest.begin("/daily/").layout != today.layout


def test_the_table_ranks_clean_wins_by_time(time):
    for name, seconds in (("slow", 59), ("quick", 30)):
        won(Visitor.signed_in(name), time, seconds)
    Visitor.signed_in("playing").begin("/daily/")
    Visitor.signed_in("lost").begin("/daily/").lose()
    assert table() == ["1 quick 30.00 s", "2 slow 59.00 s"]
    time.passes(days=1)
    assert (table(), ranked_names(Visitor().text(TODAY))) == ([], ["quick", "slow"])


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda game, time: game.hit(), "a mine was hit"),
        (lambda game, time: game.then("pause/").then("resume/"), "paused"),
        (lambda game, time: time.passes(minutes=10), "over 10 minutes"),
        (lambda game, time: time.passes(minutes=5), "the day ended first"),
    ],
    ids=["hit", "pause", "long gap", "midnight"],
)
def test_a_spoilt_win_says_why_it_is_off_the_table(time, member, spoil, reason):
    time.passes(hours=11, minutes=55 if "day" in reason else 0)
    game = member.begin("/daily/")
    spoil(game, time)
    time.passes(seconds=59)
    assert reason in words(game.win().page).partition("Off the daily table:")[2]
    assert table(TODAY) == []


def test_an_attempt_begun_as_a_guest_is_off_the_table_and_uses_up_the_day(time, guest):
    game = guest.begin("/daily/")
    guest.sign_up("newcomer")
    assert won(guest, time).id == game.id
    assert table() == []


def test_hidden_held_and_voided_results_stay_off_the_table(time, member):
    won(Visitor.signed_in("hidden", is_hidden=True), time)
    game = won(member, time, seconds=0)
    assert table() == []
    results.pass_result(game.stored.pk)
    assert table() == ["1 member 0.00 s"]
    results.void_result(game.stored.pk)
    assert table() == []


@pytest.mark.parametrize("who", ["guest", "member"])
def test_there_is_one_attempt_and_deleting_it_gives_no_other(request, who):
    visitor = request.getfixturevalue(who)
    game = visitor.begin("/daily/")
    assert visitor.begin(TODAY).id == game.lose().id == visitor.begin("/daily/").id
    game.post("delete/")
    assert visitor.post("/daily/").status_code == 409
    assert "game lost" in words(visitor.text("/daily/"))


def test_the_streak_counts_days_won_on_the_day(time, member):
    won(member, time, url=YESTERDAY)
    assert streak(member) == 0
    for days in (1, 2):
        won(member, time)
        assert streak(member) == days
        time.passes(days=1)
        assert streak(member) == days
    time.passes(days=1)
    assert streak(member) == 0


def test_the_calendar_links_past_days_and_marks_those_played(time, member):
    won(member, time, url=YESTERDAY)
    member.begin("/daily/").lose()
    page = member.text("/daily/")
    days = set(re.findall(r'href="/daily/2031-03-(\d\d)/"', page))
    assert days == {f"{day:02}" for day in range(1, 13)}
    assert "10 11 won 12 tried 13" in words(page)


def test_a_past_day_is_played_unranked_as_often_as_one_likes(time, member):
    first = won(member, time, url=YESTERDAY)
    practice = first.then("practice/", move=1)
    second = member.begin(YESTERDAY)
    assert second.id not in (first.id, practice.id)
    assert (member.begin(YESTERDAY).id, second.layout) == (second.id, first.layout)
    assert second.post("hint/", JSON).status_code == 200
    assert table(YESTERDAY) == []


@pytest.mark.parametrize(
    "again",
    [lambda lost: lost.visitor.begin(YESTERDAY), lambda lost: lost.then("start-over/")],
    ids=["from its page", "started over"],
)
def test_a_past_day_shows_the_best_attempt_and_no_streak(time, member, again):
    won(member, time)
    time.passes(days=1)
    won(member, time)
    lost = member.begin(YESTERDAY).lose()
    best = again(lost).hit()
    time.passes(seconds=45)
    best.win()
    lost.then("practice/", move=1).win()
    member.begin(YESTERDAY).lose()

    assert streak(member) == 2
    page = member.text(YESTERDAY)
    assert "You won in 45.00 s" in words(page)
    assert "11 won" in words(page)
    assert game_ids(page) == [best.id]
    for html in (page, best.page):
        assert ">Minesweeper daily 2031-03-11: cleared in 45.00 s ♥♥♡<" in html
        assert "streak" not in html


def test_a_days_own_entry_is_better_than_a_faster_win_afterwards(time, member):
    entry = won(member, time)
    time.passes(days=1)
    won(member, time, seconds=30, url=TODAY)
    assert game_ids(member.text(TODAY)) == [entry.id]


def test_only_the_win_that_extends_a_streak_shares_it(time, member):
    for _ in range(2):
        game = won(member, time)
        shared = game.page
        time.passes(days=1)
    assert "♥♥♥, 2-day streak<" in shared
    assert "streak" not in game.page + member.begin("/daily/").lose().page


def test_the_archive_reaches_back_a_year(time, guest):
    oldest = time.now.date() - timedelta(days=365)
    assert guest.post(f"/daily/{oldest - timedelta(days=1)}/").status_code == 404
    assert guest.post(f"/daily/{oldest}/").status_code == 302


def test_the_result_to_copy_holds_no_spoiler(time, member):
    game = member.begin("/daily/").hit()
    time.passes(seconds=59)
    for page in (game.win().page, member.text("/daily/")):
        assert ">Minesweeper daily 2031-03-12: cleared in 59.00 s ♥♥♡<" in page


@pytest.mark.parametrize("route", ["hint/", "overlay/", "start-over/"])
def test_there_is_no_help_and_no_second_go_until_the_day_ends(time, member, route):
    game = member.begin("/daily/")
    assert game.post(route).status_code == 403
    time.passes(hours=12)
    assert game.post(route).status_code == 302


def everything_shown(game):
    """The answer of every game route and of every page that mentions the game."""
    visitor, answers = game.visitor, {}
    routes = [str(route.pattern) for route in game_routes]
    queries = ["map.txt?show=solution", "export/?format=mbf", f"?hint={hint_key(game.stored)}"]
    for url in [game.url + route for route in routes + queries]:
        answers["page", url] = visitor.get(url, headers=BROWSER)
        answers["patch", url] = visitor.get(url, headers=HTMX)
    for route in ("hint/", "overlay/", "practice/", "publish/", "challenge/", "start-over/"):
        answers["post", route] = game.post(route, JSON, move=1)
    answers["retry"] = game.send("1 1 q", tab="a", number=1, version=0)
    for url in ("/", "/games/", "/games/history/", "/daily/", "/players/member/"):
        answers[url] = visitor.get(url)
    for url in ("/games/history.csv", "/games/history/?sort=pace"):
        answers[url] = visitor.get(url)
    for url in ("/daily/", "/players/member/", game.url, game.url + "replay/"):
        answers["picture", url] = fetch_picture(tags_of(visitor.get(url, headers=BROWSER))["image"])
    answers["download"] = visitor.get("/accounts/data.json")
    return {
        key: (answer.status_code, re.sub(rb"[a-zA-Z0-9]{64}", b"TOKEN", answer.getvalue()))
        for key, answer in answers.items()
    }


def swap_the_secrets(game):
    """Put every hidden mine where there was none, and change the 3BV."""
    stored, layout = game.stored, game.layout
    safe = [index for index, mined in enumerate(layout.mined) if not mined]
    other = Layout.of(layout.grid, safe[-layout.mine_count :])
    Board.objects.filter(pk=stored.board_id).update(bitmap=other.pack())
    if stored.has_ended:
        stored.bbbv, stored.solved_bbbv = stored.bbbv + 7, stored.solved_bbbv + 5
        stored.save()


@pytest.mark.parametrize("ending", ["hit", "lose", "win"])
def test_nothing_shown_depends_on_todays_layout(time, member, ending):
    game = member.begin("/daily/")
    game.send("1 1 q", tab="a", number=1)
    game.play(f"{game.mines[-1]} m")
    time.passes(seconds=59)
    getattr(game, ending)()
    before = everything_shown(game)
    swap_the_secrets(game)
    assert everything_shown(game) == before


def test_the_losing_reply_shows_only_the_mines_that_were_hit(member):
    game = member.begin("/daily/")
    reply = game.send(";".join(f"{mine} r" for mine in game.mines), version=game.stored.version)
    assert list(cell_states(reply.text).values()) == ["hit"] * 3


def test_an_ended_game_gives_up_its_secrets_when_the_day_ends(time, member):
    game = member.begin("/daily/").lose()
    routes = ["map.txt?show=solution", "export/", "replay/", "review.json", "loss/"]
    time.passes(hours=11, minutes=59, seconds=59)
    assert {game.get(route).status_code for route in routes} == {403}
    assert game.score["bbbv"] is None
    time.passes(seconds=1)
    assert {game.get(route).status_code for route in routes} == {200}
    assert list(cell_states(game.page).values()).count("mine") == 37


def test_a_game_that_runs_across_midnight_opens_neither_board_early(time, member):
    time.passes(hours=11, minutes=59)
    old = member.begin("/daily/")
    time.passes(minutes=2)
    new = member.begin("/daily/")
    assert old.get("map.txt?show=solution").status_code == 403
    assert old.lose().get("map.txt?show=solution").status_code == 200
    assert old.then("start-over/").layout == old.layout != new.layout

    new.lose()
    before = everything_shown(new)
    swap_the_secrets(new)
    assert everything_shown(new) == before
