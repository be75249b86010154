"""The page of uploads: its list, bests and trends."""

import re
from html import unescape

import pytest

from games.models import Game
from tests.replays import files
from tests.replays.takes import LOST, UNFINISHED, take_of
from tests.uploads.sending import results_of, upload, win_in
from tests.views.reading import game_ids, words
from tests.whole_games import seeded_games

pytestmark = pytest.mark.usefixtures("time")


@pytest.fixture
def games(guest):
    """In the order uploaded, which is not the order played."""
    small = take_of(*seeded_games()[0][:2], gap_ms=2000, date=win_in(4, 20).date)
    return {
        "slow": upload(guest, win_in(8, days_later=400)),
        "fast": upload(guest, win_in(4, days_later=10), files.avf),
        "lost": upload(guest, LOST, files.rmv),
        "unfinished": upload(guest, UNFINISHED, lambda take: files.rawvf(take, Timestamp=None)),
        "small": upload(guest, small),
    }


def listed(visitor, query, games):
    names = {game.id: name for name, game in games.items()}
    table = visitor.text(f"/replays/?{query}").partition('id="list"')[2]
    return " ".join(names[each] for each in game_ids(table))


def test_the_list_sorts_and_filters(guest, games):
    expected = {
        "": "unfinished slow small fast lost",
        "sort=ended": "lost fast small slow unfinished",
        "sort=time": "unfinished lost fast slow small",
        "status=won&sort=-pace": "fast slow small",
        "status=given-up": "unfinished",
        "size=small": "small",
        "format=AVF": "fast",
        "since=2019-05-14": "slow small fast",
        "since=2019-05-04&until=2019-05-14": "fast lost",
        "until=9999-12-31&format=MVF": "",
    }
    assert {query: listed(guest, query, games) for query in expected} == expected


@pytest.mark.parametrize(
    "query", ["sort=name", "since=soon", "format=GIF", "size=imported", "chart=x"]
)
def test_a_bad_filter_is_refused(guest, query):
    assert guest.get(f"/replays/?{query}").status_code == 400


@pytest.mark.parametrize(
    "before", ["9999-12-31T23:59:59-14:00", "0001-01-01T00:00:00+14:00", "2031-01-01T00:00+99:00"]
)
def test_a_time_beyond_the_calendar_is_refused(guest, games, before):
    response = guest.post("/replays/delete/", {"before": before})
    assert (response.status_code, Game.objects.count()) == (400, len(games))
    assert "Uploaded before: Enter a valid date/time." in response.text


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])
def test_the_ends_of_the_calendar_are_dates_like_any_other(settings, guest, games, zone):
    settings.TIME_ZONE = zone
    always = "since=0001-01-01&until=9999-12-31"
    assert listed(guest, always, games) == "slow small fast lost"
    assert (
        listed(guest, "since=9999-12-31", games) == listed(guest, "until=0001-01-01", games) == ""
    )
    assert "Delete 4 replays?" in words(guest.get(f"/replays/delete/?{always}"))
    for path in ("/replays/", "/replays/delete/"):
        assert guest.get(f"{path}?until=10000-01-01").status_code == 400
    for day in ("0001-01-01", "9999-12-31"):
        assert guest.get(f"/daily/{day}/").status_code == 404
        assert guest.post(f"/daily/{day}/").status_code == 404
    for before, left in (("0001-01-01T00:00:00", 5), ("9999-12-31T23:59:59", 1)):
        guest.post(f"/replays/delete/?{always}", {"before": before})
        assert Game.objects.count() == left


def test_bests_are_by_board_and_follow_the_filters(guest, games):
    upload(guest, win_in(2, mode=1))
    page = words(guest.get("/replays/"))
    assert "8 × 8, 11 mines 2 wins 4.00 s May 2019 4.25 May 2019 100% May 2019 Small 1 win" in page
    assert "With help" in page
    assert "1 win 8.00 s Jun 2020" in words(guest.get("/replays/?since=2020-01-01"))


def first_chart(visitor, url="/replays/"):
    return words(re.search(r"<details>.*?(<table>.*?</table>)", visitor.text(url), re.DOTALL)[1])


def test_trends_go_by_the_date_played(guest, games):
    assert first_chart(guest) == (
        "Played Each win Mean of 5 Best May 2019 4.0 – 4.0 Jun 2020 8.0 – 4.0"
    )
    assert first_chart(guest, "/replays/?chart=pace").endswith("4.25 – 4.25 Jun 2020 2.12 – 4.25")


@pytest.mark.parametrize(
    ("days_between", "start"),
    [
        (0.25, "4 May 4.0 4.0 4.0 5 May 4.16 4.4 4.0 6 May"),
        (3, "May 2019 4.0 4.72 4.0 Jun 2019"),
        (100, "2019 4.0 4.16 4.0 2020"),
    ],
)
def test_many_wins_are_charted_by_day_month_or_year(member, days_between, start):
    takes = [win_in(4 + 0.16 * n + 0.001, days_between * n) for n in range(42)]
    results_of(member, *map(files.evf, takes))
    assert first_chart(member).startswith(f"Played Best of the period Mean Best {start}")
    assert "Seconds to win: 8 × 8, 11 mines" in words(member.get("/players/member/"))


def test_deleting_all_that_match_asks_first_and_takes_no_later_one(time, guest, member, games):
    others = upload(member)
    question = guest.text("/replays/delete/?status=won")
    assert "Delete 3 replays?" in words(question)
    time.passes(seconds=1)
    games["later"] = upload(guest, win_in(12))
    before = unescape(re.search(r'name="before" value="(.*?)"', question)[1])
    for _click in range(2):
        assert guest.post("/replays/delete/?status=won", {"before": before}).url == "/replays/"
    assert words(guest.get("/replays/")).count("3 replays are deleted.") == 1
    assert listed(guest, "", games) == "unfinished later lost"
    assert others.score["status"] == "won"


def test_deleting_all_leaves_the_games_played_here(time, guest, games):
    played = guest.imported().win()
    assert guest.post("/replays/delete/").status_code == 400
    guest.post("/replays/delete/", {"before": time.now.isoformat()})
    assert list(Game.objects.all()) == [played.stored]
    assert "No replays yet" in words(guest.get("/replays/delete/", follow=True))
