"""A race, from its countdown to its results."""

import pytest

from games.models import StoredReview
from games.services import stats, timed_games
from tests.rooms.party import Party, reveal, single_reveals
from tests.views.reading import words
from tests.visitors import Visitor

pytestmark = pytest.mark.usefixtures("time", "db")

NAMES = ("Ann", "Bo", "Cy")


def test_the_countdown_ends_in_one_opening_and_one_clock_for_whoever_asks_first(time, race):
    race.do("start/")
    games = [race.game(name) for name in NAMES]
    time.passes(seconds=2.999)
    assert race.state()["status"] == "countdown"
    assert set("".join(games[0].map)) == {"#"}
    refusal = games[0].send("1 1 set")
    assert (refusal.status_code, refusal.text) == (409, "Wait for the countdown to end.")
    time.passes(seconds=5.001)
    assert games[1].send("8 8 r").status_code == 200
    assert games[0].map == games[1].map == games[2].map
    assert games[0].map[7][7] == "."
    assert len({game.id for game in games}) == 3
    assert [game.score["seconds"] for game in games] == [5, 5, 5]
    assert race.state()["status"] == "playing"


def test_a_double_click_starts_one_round_and_a_stale_page_ends_none(race):
    race.do("start/").begin().do("end/").do("end/").begin().do("end/", round=1)
    assert (race.state()["round"], race.state()["status"]) == (2, "playing")


def test_a_round_needs_a_player(time):
    assert Party(time).post("start/").status_code == 409


def test_places_and_points(time):
    names = ("hurt", "slow", "fast", "level", "far", "far and hurt", "near", "still")
    race = Party(time, health=5).joined_by(*reversed(names)).begin()
    time.passes(seconds=10)
    race.game("hurt").hit().win()
    time.passes(seconds=10)
    race.game("fast").win(), race.game("level").win()
    time.passes(seconds=0.001)
    race.game("slow").win()
    reveal(race.game("far"), 5), reveal(race.game("far and hurt"), 5).lose()
    reveal(race.game("near"), 1)
    during = race.table("place", "points")
    assert race.do("end/").table("place", "points") == during
    assert race.table("status", "place", "points") == [
        ("level", "won", 1, 7),
        ("fast", "won", 1, 7),
        ("slow", "won", 3, 5),
        ("hurt", "won", 4, 4),
        ("far", "given-up", 5, 3),
        ("far and hurt", "lost", 6, 2),
        ("near", "given-up", 7, 1),
        ("still", "waiting", None, 0),
    ]
    assert race.table("seconds", "hits")[2:4] == [("slow", 20.001, 0), ("hurt", 10, 1)]


def test_a_round_ends_when_the_last_has_finished_though_nobody_asks_the_room(race):
    ann, bo, cy = map(race.begin().game, NAMES)
    ann.win(), bo.lose()
    assert bo.get("map.txt?show=solution").status_code == 403
    cy.lose()
    assert bo.get("map.txt?show=solution").status_code == 200
    assert race.state()["status"] == "ended"


def test_the_limit_ends_a_round_at_its_own_time_however_late_anyone_comes(time, race):
    ann = race.begin().all_move("Ann", "Bo").game("Ann")
    first, second, *_ = single_reveals(ann)
    time.passes(minutes=9, seconds=59.999)
    ann.play(first)
    time.passes(days=2)
    assert ann.send(second).status_code == 409
    assert (ann.score["status"], ann.score["seconds"], ann.score["clicks"]) == ("given-up", 600, 3)
    assert race.table("seconds", "points") == [("Ann", 600, 2), ("Bo", 600, 1), ("Cy", 0, 0)]
    assert "Not finished" in race.host.text("/games/history/")


def test_waiting_for_long_does_not_stop_a_racers_clock(time):
    race = Party(time, minutes=60).joined_by("Ann", "Bo").begin().all_move()
    for _ in range(3):
        time.passes(minutes=5)
        reveal(race.game("Bo"), 1)
    race.game("Bo").win()
    time.passes(minutes=5)
    race.game("Ann").win()
    assert race.table("seconds") == [("Bo", 900), ("Ann", 1200)]


def test_a_server_that_stops_halfway_through_ending_a_round_leaves_it_to_the_next(
    race, monkeypatch
):
    ann = race.begin().all_move().game("Ann")
    with monkeypatch.context() as patch:
        patch.setattr(timed_games, "stop_games", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            race.post("end/")
    assert ann.send("1 1 set").status_code == 409
    assert race.table("status") == [(name, "given-up") for name in NAMES]


def test_a_round_can_be_ended_during_its_countdown(race):
    assert race.do("start/").do("end/").state()["status"] == "ended"
    assert race.game("Bo").get("replay/").status_code == 200


def test_an_opening_that_clears_the_board_ends_a_round_that_nobody_played(time):
    race = Party(time, size="square", side=3, mines=8, start="safe").joined_by("Ann", "Bo").begin()
    assert race.state()["status"] == "ended"
    assert race.table("place", "points") == [("Ann", None, 0), ("Bo", None, 0)]


def test_a_late_joiner_watches_until_the_next_round(race):
    late = race.begin().join("Di")
    assert race.state(late)["game"] is None
    assert race.table("status", "place")[-1] == ("Di", "waiting", None)
    assert "you play from the next" in late.text(race.url)
    assert race.do("end/").begin().game("Di").score["status"] == "playing"


@pytest.mark.parametrize("is_finished", [False, True])
def test_there_is_no_help_or_way_round_during_a_round(race, is_finished):
    game = race.begin().game("Bo")
    if is_finished:
        game.lose()
    routes = ("hint", "overlay", "start-over", "practice", "delete", "publish", "challenge")
    assert {game.post(f"{route}/", move=1).status_code for route in routes} == {403}
    assert game.post("pause/").status_code in (403, 409)
    status = game.score["status"]
    game.post("save/"), game.post("quit/")
    assert game.then("next/").id != game.id
    assert game.score["status"] == status


def test_after_the_round_a_race_game_is_like_any_other(race):
    game = race.begin().game("Bo").lose()
    race.do("end/")
    assert game.then("practice/", move=1).score["status"] == "playing"
    assert game.then("start-over/").post("hint/").status_code == 302
    assert game.post("challenge/").status_code == game.post("delete/").status_code == 302
    assert race.table("hits")[0] == ("Bo", 3)
    assert "Bo" in race.host.text(race.url + "rounds/1/")


def test_a_lost_race_game_is_reviewed_for_its_replay_and_not_for_its_page(race):
    game = race.begin().game("Bo").lose()
    assert "Why was it lost?" not in game.page
    race.do("end/")
    assert "Why was it lost?" in game.page
    assert (game.get().status_code, StoredReview.objects.count()) == (200, 0)
    assert 'class="why"' in game.get("replay/").text


def test_a_race_counts_in_wins_and_losses_but_in_no_streak_or_leaderboard(time, race, member):
    member.won(time)
    race.join("member", member)
    for finish in ("win", "lose", "win"):
        game = reveal(race.begin().game("member"), 1)
        reveal(race.game("Bo"), 2)
        time.passes(seconds=60)
        assert getattr(game, finish)().score["ranked"] is False
        race.do("end/")
    assert list(member.user.stats.filter(size="all").values_list("wins", "losses", "streak")) == [
        (3, 1, 1)
    ]
    assert stats.rebuild(member.user.pk) == []
    assert "member" not in race.host.text("/leaderboard/?size=medium&start=no-guess")
    assert "Races played 3 Races won 2" in words(member.text("/players/member/"))


def test_the_table_and_the_csv_cover_all_rounds(time, race):
    for winner in ("Bo", "Cy", "Bo"):
        race.begin().all_move("Bo", "Cy").time.passes(seconds=7)
        race.game(winner).win()
        race.do("end/")
    assert "All rounds Place Player Wins Points 1 Bo 2 5 2 Cy 1 4 Replays" in words(
        race.host.text(race.url)
    )
    rows = race.csv(race["Cy"])
    assert [(row["round"], row["name"]) for row in rows[::2]] == [
        ("1", "Bo"),
        ("2", "Cy"),
        ("3", "Bo"),
    ]
    assert len(rows) == 6
    assert ",".join(rows[0].values()) == "1,1,Bo,yes,won,216,0,0,7.0,2"
    assert Visitor().get(race.url + "results.csv").status_code == 403


def test_members_open_each_others_replays_once_the_round_has_ended(race, guest):
    bos = race.begin().game("Bo").win()
    assert bos.seen_by(race["Cy"]).get("replay/").status_code == 404
    race.do("end/").begin()
    assert "Bo: Medium no-guess" in words(bos.seen_by(race["Cy"]).get("replay/"))
    assert bos.seen_by(race["Cy"]).get().status_code == 404
    assert bos.seen_by(guest).get("replay/").status_code == 404
    statuses = [race["Cy"].get(f"{race.url}rounds/{n}/").status_code for n in (1, 2, 3, 10**30)]
    assert statuses == [200, 403, 404, 404]
    assert guest.get(race.url + "rounds/1/").status_code == 403
    assert race.url + "rounds/1/" in bos.page


def test_the_replay_shows_the_leaders_and_ones_own_board_at_any_moment(time, race):
    race.joined_by("Di", "Ed").begin()
    for count, name in enumerate(("Ed", "Di", "Cy", "Bo", "Ann"), 1):
        time.passes(seconds=1)
        reveal(race.game(name).hit(), count)
    race.do("end/")
    page = race["Ed"].text(race.url + "rounds/1/?at=3000")
    assert [words(each.split("<figcaption>")[1])[:4] for each in page.split("<figure")[1:]] == [
        "1 An",
        "2 Bo",
        "3 Cy",
        "5 Ed",
    ]
    assert [each.split("</figure>")[0].count('"hit"') for each in page.split("<figure")[1:]] == [
        0,
        0,
        1,
        1,
    ]


@pytest.mark.parametrize("nickname", ["<img src=x onerror=>", "=1+1", "\",-@'"])
def test_a_nickname_is_text_everywhere(race, staff, nickname):
    race.join(nickname)
    pages = [race.host.text(race.url + route) for route in ("", "screen/", race.about(nickname))]
    game = race.begin().game(nickname).win()
    pages += [game.page, race.host.text(race.url + "news/")]
    race.do("end/")
    pages += [race.host.text(race.url + route) for route in ("", "screen/", "rounds/1/")]
    pages += [race.host.text(game.url + "replay/"), staff.text("/admin/rooms/member/")]
    for page in pages:
        assert "<img src=x" not in page
        assert nickname in words(page)
    assert race.csv()[0]["name"] == ("'=1+1" if nickname == "=1+1" else nickname)
