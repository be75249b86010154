import re

import pytest

from games.selectors import profiles
from games.services import results, stats
from tests.boards import A
from tests.views.reading import game_ids, words
from tests.visitors import Visitor


def profile(visitor, name="member", query=""):
    return words(visitor.text(f"/players/{name}/?{query}"))


def charted(visitor, query=""):
    """The rows of the main chart's table, without their days."""
    chart = visitor.text(f"/players/member/?{query}").partition('id="trend"')[2]
    rows = re.findall("<tr><th.*?</th>(.*?)</tr>", chart.partition("</figure>")[0])
    return list(map(words, rows))


def recent(visitor):
    return visitor.text("/players/member/").partition('id="recent"')[2].partition("</section>")[0]


def test_a_profile_gives_the_record_to_anyone(time, member, guest):
    member.won(time, seconds=30)
    member.won(time, seconds=20, start="no-guess")
    member.started().lose()
    member.won(time, seconds=90, size="medium")
    text = profile(guest, "MEMBER")
    assert "Wins 3 Losses 1 Win rate 75% Ranked wins 3 Streak 1 Best streak 2" in text
    assert re.search("Small 30.00 s.*Small no-guess 20.00 s.*Medium 1:30.00", text)
    assert "Small 2 1 67% 0 2 Medium 1 0 100% 1 1" in text
    assert re.search("Games in the last 30 days.*12 Mar 3 1", text)
    assert "Small 20.00 s Rank 1 No-guess Medium 1:30.00 Rank 1 Expert –" in text
    assert re.search("Seconds to win: Medium.*12 Mar 90", profile(guest, query="size=medium"))


def test_the_chart_opens_on_the_size_that_was_won_most(time, member):
    member.won(time, 59, size="medium")
    assert charted(member) == ["59.0 – 59.0"]
    assert "Nothing to chart yet" in profile(member, query="size=expert")


def test_the_chart_has_a_rolling_mean_and_the_bests_of_ranked_wins(time, member):
    for seconds in (50, 40, 45, 30):
        member.won(time, seconds)
    helped = member.started()
    helped.post("hint/")
    time.passes(seconds=10)
    helped.win()
    member.won(time, 25)
    assert charted(member) == [
        *("50.0 – 50.0", "40.0 – 40.0", "45.0 – 40.0", "30.0 – 30.0"),
        *("10.0 35.0 30.0", "25.0 30.0 25.0"),
    ]


@pytest.mark.parametrize("chart", ["time", "pace", "efficiency"])
def test_the_line_of_bests_remembers_wins_before_the_chart(time, member, monkeypatch, chart):
    for seconds in (10, 50, 60):
        member.won(time, seconds)
    whole = charted(member, f"chart={chart}")
    monkeypatch.setattr(profiles, "CHARTED_WINS", 2)
    assert charted(member, f"chart={chart}") == whole[1:]


@pytest.mark.parametrize("query", ["size=custom", "chart=luck"])
def test_an_unknown_chart_is_refused(member, query):
    assert member.get(f"/players/member/?{query}").status_code == 400


def test_others_see_only_the_recent_games_that_they_may_watch(time, member, guest):
    beaten, best = member.won(time, 40), member.won(time, 30).then("save/", name="Secret")
    private, published, deleted = (member.started().lose() for _ in range(3))
    for game in (published, deleted):
        game.post("publish/")
    deleted.post("delete/")
    private.then("practice/", move=1).win()
    own = [published, private, best, beaten]
    assert game_ids(recent(member)) == [game.id for game in own]

    def check(*expected):
        open_to_all = [g for g in own if g.seen_by(guest).get("replay/").status_code == 200]
        assert game_ids(recent(guest)) == [game.id for game in open_to_all]
        assert open_to_all == list(expected)

    check(published, best)
    assert "Secret" not in guest.text("/players/member/")
    time.passes(days=1)
    own.insert(0, todays := member.won(time, 50))
    check(todays, published, best)
    time.passes(days=1)
    check(published, best)
    results.void_result(best.stored.pk)
    check(published, beaten)


def test_a_hidden_player_is_shown_no_rank(time, member):
    member.won(time)
    member.post("/accounts/", {"is_hidden": "on"})
    assert "Small 40.00 s Medium –" in profile(member)


def test_an_empty_profile_makes_sense(member):
    assert "Wins 0 Losses 0 Win rate –" in profile(member)
    assert "No games yet Start a New Game" in profile(member)


def test_streaks_and_sizes_count_only_first_attempts_on_the_sites_boards(time, member):
    first = member.won(time)
    first.then("start-over/").lose()
    member.imported(A).lose()
    member.imported(A).win()
    member.won(time)
    text = profile(member)
    assert "Wins 3 Losses 2 Win rate 60% Ranked wins 2 Streak 2 Best streak 2" in text
    assert "Small 40.00 s" in text
    assert "Small 2 0 100% 2 2" in text
    assert "Imported" not in text.partition("Personal bests")[2]
    assert stats.rebuild(member.user.pk) == []


def test_a_hidden_profile_is_seen_only_by_its_owner(member, guest, staff):
    member.post("/accounts/", {"is_hidden": "on"})
    statuses = [each.get("/players/member/").status_code for each in (member, guest, staff)]
    assert statuses == [200, 404, 404]
    assert guest.get("/players/member/").text == guest.get("/players/nobody/").text
    member.post("/accounts/", {})
    assert guest.get("/players/member/").status_code == 200


def test_a_deactivated_player_has_no_profile(guest):
    Visitor.signed_in("gone", is_active=False)
    assert guest.get("/players/gone/").status_code == 404


def test_no_public_page_shows_an_email_address(time, guest):
    player = Visitor.signed_in("member", email="private@example.com")
    game = player.won(time)
    urls = ["/players/member/", "/leaderboard/", "/leaderboard/wins/", f"{game.url}replay/"]
    guest.post((link := game.post("challenge/").url) + "mines/")
    for url in [*urls, link]:
        assert "member" in guest.text(url)
        assert "example.com" not in guest.text(url) + player.text(url)


@pytest.mark.parametrize("name", ["Zoë", "名前", "a+b@c.d", "-_-", "new"])
def test_any_name_that_signs_up_has_a_profile(guest, name):
    guest.sign_up(name)
    link = re.search(r'href="(/players/[^"]+)"', guest.text("/"))[1]
    assert f"{name} Playing since" in words(guest.text(link))


def test_one_win_in_eight_is_rounded_the_same_way_everywhere(time, member, staff):
    member.imported().win()
    for _ in range(7):
        member.imported().lose()
    assert "Win rate 13%" in profile(member)
    assert '<td class="field-rate">13%</td>' in staff.text("/admin/games/playerstats/")
    assert "Win rate 13%" in words(staff.text("/admin/stats/"))


def test_todays_daily_is_charted_by_its_time_alone(time, member):
    daily = member.begin("/daily/")
    time.passes(seconds=61.5)
    daily.win()
    assert charted(member)[0].startswith("61.5")
    assert "Nothing to chart" in words(member.text("/players/member/?chart=pace"))
