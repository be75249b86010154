"""The site's day in another zone than UTC, and what a change of zone does to it."""

from datetime import UTC, datetime

import pytest

from games.days import ZoneHistory
from games.services import stats
from tests.admin.pages import table as statistics
from tests.replays import files
from tests.replays.takes import WON
from tests.uploads.sending import upload
from tests.views.reading import ranked_names, words
from tests.views.test_daily import streak, won
from tests.visitors import Visitor

pytestmark = pytest.mark.usefixtures("time", "db")

WEST, EAST = "America/Los_Angeles", "Asia/Tokyo"


@pytest.fixture
def restart(settings):
    def restart_in(zone):
        settings.TIME_ZONE, ZoneHistory.changes = zone, None
        Visitor().get("/healthz")

    return restart_in


def utc(*parts):
    return datetime(2031, *parts, tzinfo=UTC)


def days_board():
    return str(Visitor().begin("/daily/").stored.board.day)


def names_at(url):
    return ranked_names(Visitor().text(url))


@pytest.mark.parametrize(
    ("zone", "midnight", "days"),
    [
        (WEST, utc(1, 15, 8), ["2031-01-14", "2031-01-15"]),
        (EAST, utc(1, 15, 15), ["2031-01-15", "2031-01-16"]),
        ("Asia/Kathmandu", utc(1, 15, 18, 15), ["2031-01-15", "2031-01-16"]),
        (WEST, utc(3, 10, 7), ["2031-03-09", "2031-03-10"]),  # after a day of 23 hours
        (WEST, utc(11, 3, 8), ["2031-11-02", "2031-11-03"]),  # and one of 25
        ("America/Havana", utc(3, 9, 5), ["2031-03-08", "2031-03-09"]),  # 00:00 is skipped
    ],
)
def test_the_daily_changes_at_local_midnight(time, restart, zone, midnight, days):
    time.now = midnight
    time.passes(seconds=-61)
    restart(zone)
    early, late = Visitor.signed_in("early"), Visitor.signed_in("late")
    unfinished = late.begin("/daily/")
    game = won(early, time, seconds=60)
    assert (days_board(), game.get("review.json").status_code) == (days[0], 403)

    time.passes(seconds=1)
    assert (days_board(), game.get("review.json").status_code) == (days[1], 200)
    assert "the day ended first" in unfinished.win().page
    assert (names_at(f"/daily/{days[0]}/"), streak(early)) == (["early"], 1)


def test_a_streak_runs_through_a_change_of_clocks(time, restart):
    time.now = utc(11, 1, 12)
    restart(WEST)
    player = Visitor.signed_in("player")
    # Late on the 1st, the very end of the 25 hours of the 2nd, and early on the 3rd.
    for time.now in (utc(11, 2, 6, 50), utc(11, 3, 7, 50), utc(11, 3, 8, 10)):
        won(player, time)
    assert streak(player) == 3


def test_tables_and_statistics_count_by_the_local_day(time, restart, staff):
    time.now = utc(3, 13, 2)  # the evening of the 12th
    restart(WEST)
    Visitor.signed_in("member", date_joined=time.now).won(time)
    assert statistics(staff, "games")[-1] == ["2031-03-12", "1", "0"]
    assert statistics(staff, "new-players")[-1] == ["2031-03-12", "1"]
    assert names_at("/leaderboard/?period=today") == ["member"]
    assert "midnight (UTC−7)" in words(staff.text("/leaderboard/"))
    time.now = utc(3, 13, 7)
    assert names_at("/leaderboard/?period=today") == []


def test_a_move_west_reopens_no_daily_and_hides_no_result(time, restart, member):
    yesterdays = won(member, time)
    time.now = utc(3, 13, 2)
    assert yesterdays.get("review.json").status_code == 200  # its mines are out
    todays = won(member, time)
    member.won(time, seconds=30)

    for _ in range(2):
        restart(WEST)  # where it is still the 12th
        assert days_board() == "2031-03-13"
    won(Visitor.signed_in("copycat"), time, url="/daily/2031-03-12/")
    won(Visitor.signed_in("latecomer"), time, seconds=70)
    member.won(time, seconds=50)
    assert names_at("/daily/2031-03-12/") == ["member"]
    assert (names_at("/daily/"), streak(member)) == (["member", "latecomer"], 2)
    assert "30.00 s" in member.text("/leaderboard/?period=today")
    assert "Entered in the daily table" in todays.page
    assert stats.rebuild(member.user.pk) == []

    time.now = utc(3, 14, 6, 59)
    assert (days_board(), todays.get("review.json").status_code) == ("2031-03-13", 403)
    time.passes(minutes=1)
    assert days_board() == "2031-03-14"


def test_a_move_east_and_back_keeps_each_entry_on_its_day(time, restart, member):
    time.now = utc(3, 12, 20)
    game = won(member, time)
    time.passes(minutes=1)
    for zone in (EAST, "UTC"):
        restart(zone)
        assert member.get("/daily/2031-03-13/").status_code == 200
        assert "Entered in the daily table" in game.page
        assert (names_at("/daily/2031-03-12/"), streak(member)) == (["member"], 1)
    assert days_board() == "2031-03-13"


def test_with_nothing_to_undo_a_move_west_takes_effect_at_once(time, restart, member):
    member.won(time)
    time.now = utc(3, 13, 2)
    restart(WEST)
    assert days_board() == "2031-03-12"


@pytest.mark.parametrize(
    ("zone", "now", "shown"),
    [
        ("UTC", utc(1, 15), "UTC"),
        ("Asia/Shanghai", utc(1, 15), "UTC+8"),
        ("Asia/Kathmandu", utc(1, 15), "UTC+5:45"),
        ("America/St_Johns", utc(1, 15), "UTC−3:30"),
        ("Etc/GMT+12", utc(1, 15), "UTC−12"),
        (WEST, utc(3, 9, 7), "UTC−8"),
        (WEST, utc(3, 9, 9), "UTC−7"),  # the clocks change before the next midnight
    ],
)
def test_the_zone_is_shown_by_its_offset_at_the_next_midnight(time, restart, zone, now, shown):
    time.now = now
    restart(zone)
    assert f"（{shown}）" in Visitor().text("/daily/", headers={"Accept-Language": "zh"})


def test_a_moment_is_shown_with_the_offset_that_it_had(time, restart):
    time.now = utc(3, 8, 20)
    restart(WEST)
    player = Visitor.signed_in("player")
    player.won(time)
    time.passes(days=2)
    assert "8 Mar 2031, 12:00 UTC−8" in words(player.text("/games/history/"))


def test_a_save_is_named_by_the_local_time(restart, guest):
    restart(EAST)
    assert guest.new().then("save/").stored.name == "Small, 12 Mar 21:00 UTC+9"


def test_an_upload_keeps_the_date_of_its_file(restart, guest):
    upload(guest, WON, files.avf)
    pages = set()
    for zone in ("Pacific/Kiritimati", "Etc/GMT+12", "UTC"):
        restart(zone)
        pages.add(words(guest.text("/replays/")))
    assert len(pages) == 1
