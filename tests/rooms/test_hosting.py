"""What the host and staff can do, and what happens when the host is gone."""

import pytest

from games.rooms import live
from games.rooms.models import Member
from games.rooms.snapshots import snapshot_of
from tests.admin.pages import act, listed, page_of, staff_with, table
from tests.rooms.party import Party, reveal
from tests.views.reading import everything_stored, words
from tests.visitors import BROWSER

pytestmark = pytest.mark.usefixtures("time", "db")

ROOMS, MEMBERS = "/admin/rooms/room/", "/admin/rooms/member/"
HOSTS_ROUTES = ["start/", "end/", "lock/", "list/", "terms/"]
HOSTS_ROUTES += [f"players/3/{route}" for route in ("", "remove/", "readmit/", "host/")]


@pytest.mark.parametrize("route", HOSTS_ROUTES)
def test_only_the_host_may(race, guest, staff, route):
    before = everything_stored()
    for visitor in (race["Bo"], guest, staff):
        assert race.post(route, visitor, nickname="x", size="small").status_code == 403
    assert everything_stored() == before


def test_the_host_renames_a_player(race):
    assert race.post(race.about("Bo"), nickname="cy").status_code == 400
    race.do(race.about("Bo"), nickname="bo").do(race.about("bo"), nickname="Robert")
    assert race.table() == [("Ann",), ("Robert",), ("Cy",)]
    assert race.post("players/9/", nickname="x").status_code == 404


def test_a_removed_player_leaves_every_table_and_cannot_come_back(race):
    race.begin().game("Bo").win()
    race.do("end/").begin()
    bos, removal = race.game("Bo"), race.about("Bo", "remove/")
    race.do(removal).do(removal)
    assert race.table() == [("Ann",), ("Cy",)]
    assert race.post("join/", race["Bo"], nickname="Bob").status_code == 403
    assert race["Bo"].get(race.url + "results.csv").status_code == 403
    race.game("Ann").win(), race.game("Cy").lose()
    assert race.table("points") == [("Ann", 2), ("Cy", 1)]
    assert bos.score["status"] == "given-up"
    assert {row["name"] for row in race.csv()} == {"Ann", "Cy"}
    assert " Bo " not in words(race["Cy"].text(race.url))
    assert race.post(race.about("Ann", "remove/")).status_code == 409


@pytest.mark.parametrize("route", ["players/2/remove/", "leave/"])
def test_whoever_is_out_of_a_co_op_room_cannot_move(co_op, route):
    game = co_op.begin().game("Bo")
    co_op.do(route, co_op["Bo"] if route == "leave/" else co_op.host)
    assert game.send("1 1 set").status_code == 404
    assert co_op.state(co_op["Bo"])["game"] is None
    assert co_op.game("Cy").send("1 1 set").status_code == 200


def test_someone_who_leaves_holds_no_round_up_and_keeps_their_results(race):
    race.begin().game("Ann").win(), race.game("Cy").lose()
    reveal(race.game("Bo"), 2)
    race.do("leave/", race["Bo"])
    assert race.state()["status"] == "ended"
    assert race.table("points")[1] == ("Bo", 2)
    assert race.begin().table() == [("Ann",), ("Cy",)]
    race.do("end/").join("Bo", race["Bo"])
    assert len(race.begin().table()) == 3


def test_the_host_hands_the_room_over(race):
    handing = race.about("Bo", "host/")
    race.do(handing).do(handing)
    assert race.table("host") == [("Ann", False), ("Bo", True), ("Cy", False)]
    assert race.post("start/").status_code == 403
    race.do("start/", race["Bo"])


def test_terms_that_are_sent_during_a_round_stay_in_their_form(race):
    page = race.begin().post("terms/", headers=BROWSER, size="small", minutes=37)
    assert (page.status_code, race.stored.minutes) == (409, 10)
    assert "only between rounds" in words(page.text)
    assert 'name="minutes" value="37"' in page.text


def test_the_host_changes_the_terms_between_rounds(race):
    assert race.begin().post("terms/", size="small").status_code == 409
    race.do("end/").do("terms/", size="expert", rules="classic", minutes=3, kind="co-op")
    game = race.begin().game("Bo")
    assert (len(game.map[0]), game.score["health"]) == (30, 1)
    assert (race.stored.kind, race.stored.minutes) == ("race", 3)
    assert race.host.get(race.url + "rounds/1/").status_code == 200


def test_any_player_can_start_once_the_host_has_been_gone_for_two_minutes(time, race, guest):
    def may_start():
        return 'id="start-round"' in race["Bo"].text(race.url)

    time.passes(seconds=100)
    race.state(race.host)
    time.passes(seconds=119)
    assert (may_start(), race.post("start/", race["Bo"]).status_code) == (False, 403)
    time.passes(seconds=1)
    assert may_start()
    assert race.post("start/", guest).status_code == 403
    race.do("start/", race["Bo"]).do("start/", race["Bo"])
    assert race.post("end/", race["Bo"]).status_code == 403
    time.passes(minutes=12, seconds=2)
    assert not may_start()
    time.passes(seconds=1)
    assert race.do("start/", race["Cy"]).state()["round"] == 2


def test_staff_find_a_room_and_close_it_in_mid_round(race, co_op, staff, guest):
    race.begin().game("Bo").win()
    assert listed(staff, ROOMS, q=race.code.lower()) == [race.stored]
    assert "3 players" in staff.text(page_of(race.stored))
    assert "Closed 1 room." in act(staff, ROOMS, "close_rooms", race.stored).text
    assert (race.state()["status"], race.state()["closed"]) == ("ended", True)
    assert race.csv()[0]["name"] == "Bo"
    assert race.post("start/").status_code == guest.get(race.url).status_code == 409
    assert co_op.state()["closed"] is False


def test_staff_rename_a_player(race, staff):
    (bo,) = listed(staff, MEMBERS, room__exact=race.stored.pk, q="BO")
    assert "has that name" in staff.post(page_of(bo), {"name": "CY"}).text
    assert staff.post(page_of(bo), {"name": "Robert", "role": "removed"}).status_code == 302
    assert race.table() == [("Ann",), ("Robert",), ("Cy",)]


def test_an_account_that_staff_rename_loses_its_old_name_in_rooms(
    race, co_op, member, staff, django_capture_on_commit_callbacks
):
    race.join("member", member), co_op.join("member", member)
    race.begin().do("end/"), co_op.do(co_op.about("member"), nickname="Captain")
    with django_capture_on_commit_callbacks(execute=True):
        staff.post(page_of(member.user), {"username": "bo", "is_active": "on"})
    assert race.table() == [("Ann",), ("Bo 2",), ("Cy",), ("bo",)]
    assert co_op.table() == [("Ann",), ("Bo",), ("Cy",), ("Captain",)]


def test_staff_who_may_only_look_change_nothing(race):
    clerk, before = staff_with("view_room", "view_member"), race.table()
    act(clerk, ROOMS, "close_rooms", race.stored)
    assert clerk.post(page_of(Member.objects.first()), {"name": "x"}).status_code == 403
    assert (race.table(), race.stored.is_closed) == (before, False)


def test_the_statistics_count_rooms_and_rounds(time, race, co_op, staff):
    race.begin().do("end/").begin(), co_op.begin()
    time.passes(days=1)
    Party(time)
    assert table(staff, "rooms")[-2:] == [
        ["2031-03-12", "2", "2", "1"],
        ["2031-03-13", "1", "0", "0"],
    ]
    assert "Rooms and their rounds" in staff.text("/admin/stats/")


def test_followers_skip_an_overtaken_read_but_go_back_after_a_restore(race, monkeypatch):
    earlier = snapshot_of(race.stored)
    race.join("Di")
    feed = live.RoomFeed(snapshot_of(race.stored))
    assert (feed.update(earlier), len(feed.snapshot.roster.players)) == (False, 4)
    monkeypatch.setattr(live, "MAX_READ_SECONDS", 0)
    assert (feed.update(earlier), len(feed.snapshot.roster.players)) == (True, 3)


def test_a_room_in_a_container_never_links_to_the_containers_address(race, settings, monkeypatch):
    settings.LISTENS_ON, settings.ALLOWED_HOSTS = "0.0.0.0", ["*"]
    monkeypatch.setenv("IN_CONTAINER", "1")
    page = race.host.text(race.url, headers={"Host": "localhost:8000"})
    assert ("To get a link for other devices" in page, 'class="qr"' in page) == (True, False)
    assert 'class="qr"' in race.host.text(race.url, headers={"Host": "192.168.1.7:8000"})
