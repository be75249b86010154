"""Who is called, what pages and the route show of it, and what that costs."""

import re
from datetime import timedelta

import pytest
from django import db
from django.test.utils import CaptureQueriesContext

from games import calls
from games.calls import Call, Caller, Joined, joined_by, versions_of
from games.models import Presence
from games.players import Player
from games.rooms.models import Room, Round
from games.selectors.presence import last_seen
from minesweeper_site.accounts.cookies import guest_key
from minesweeper_site.common.responses import error_response
from tests.rooms.party import Party
from tests.visitors import BROWSER, PASSWORD, Visitor

pytestmark = pytest.mark.usefixtures("time", "db")


def shown_link(page):
    found = re.search(r'<dialog id="call".*?<a href="([^"]+)"', page, re.DOTALL)
    return found and found[1]


def told(visitor):
    """The route's topics, and the links of its calls."""
    text = visitor.text("/call/")
    return re.search('data-topics="(.*?)"', text)[1].split(), re.findall('<a href="(.*?)"', text)


def topic(party):
    return f"room:{party.code}"


def player(visitor):
    return Player(guest_key=guest_key(visitor.get("/call/").wsgi_request))


def queries_of_the_call(action):
    with CaptureQueriesContext(db.connection) as queries:
        action()
    return [each["sql"] for each in queries if re.search("rooms_|games_presence", each["sql"])]


def test_every_page_shows_the_call_but_the_board_itself(race, staff):
    race.join("staff", staff)
    solo = staff.imported()
    pages = ["/", "/help/", "/learn/", "/admin/", "/nowhere/", race.url, solo.url]

    def links():
        return {shown_link(staff.get(each, headers=BROWSER).text) for each in pages}

    assert links() == {None}
    game = race.do("start/").game("staff")
    assert links() == {game.url}
    assert 'id="call"' not in game.page
    refused = game.post("moves/", BROWSER, moves="nonsense")
    assert 'id="game"' in refused.text
    assert 'id="call"' not in refused.text


def test_it_counts_down_to_the_start(race, time):
    race.do("start/")
    time.passes(milliseconds=1200)
    page = race["Bo"].text("/help/")
    assert 'data-starts-in="1800"' in page
    assert "Starts in <b>2</b>" in page
    time.passes(seconds=2)
    assert "Starts in" not in race["Bo"].text("/help/")


def test_a_host_who_is_not_playing_and_a_late_racer_have_joined_but_are_not_called(time):
    race = Party(time).joined_by("Bo").begin()
    assert told(race.host) == told(race.join("late")) == ([topic(race)], [])
    assert told(race["Bo"]) == ([topic(race)], [race.game("Bo").url])


def test_whoever_joins_a_shared_game_late_is_called_to_it(co_op):
    assert told(co_op.begin().join("late")) == ([topic(co_op)], [co_op.game("Bo").url])


@pytest.mark.parametrize(
    ("ending", "stays_joined"),
    [
        (lambda race: race.game("Bo").win(), True),
        (lambda race: race.game("Bo").lose(), True),
        (lambda race: race.do("end/"), True),
        (lambda race: race.do("leave/", race["Bo"]), False),
        (lambda race: race.do(race.about("Bo", "remove/")), True),
        (lambda race: Room.objects.update(closed_at=race.time.now), False),
    ],
    ids=["won", "lost", "ended", "left", "removed", "closed"],
)
def test_the_call_ends(race, ending, stays_joined):
    assert told(race.begin()["Bo"])[1] == [race.game("Bo").url]
    ending(race)
    assert told(race["Bo"]) == ([topic(race)] * stays_joined, [])


def test_a_round_past_its_limit_calls_nobody_though_it_is_not_settled(race, time):
    race.begin()
    time.passes(minutes=10)
    assert told(race["Bo"])[1] == []
    assert not Round.objects.get().has_ended


def test_the_call_follows_a_sign_in_and_goes_with_the_account(race, member):
    url, old_tab = race.begin().game("Bo").url, race["Bo"].other_tab()
    race["Bo"].sign_in("member")
    assert told(race["Bo"]) == told(member) == ([topic(race)], [url])
    assert told(old_tab) == ([], [])
    member.post("/accounts/delete/", {"password": PASSWORD})
    assert joined_by([Player(member.user.pk)]) == last_seen([Player(member.user.pk)]) == {}


def test_of_two_calls_a_page_shows_the_later_unless_it_is_that_board(race, time):
    other = Party(time)
    other.join("Bo", race["Bo"])
    first, second = race.begin().game("Bo"), other.begin().game("Bo")
    assert shown_link(race["Bo"].text("/help/")) == shown_link(first.page) == second.url
    assert shown_link(second.page) == first.url


def test_a_page_and_the_route_note_the_presence_of_those_who_have_joined(race, member, time):
    member.text("/help/"), member.text("/call/")
    assert last_seen([Player(member.user.pk)]) == {}
    bo = player(race["Bo"])
    for path in ("/help/", "/call/"):
        time.passes(seconds=10)
        race["Bo"].text(path)
        assert last_seen([bo]) == {bo.key: time.now}


def test_someone_who_has_joined_nothing_costs_one_query_and_gets_no_script(race, guest, member):
    race.begin()
    assert queries_of_the_call(lambda: guest.text("/help/")) == []  # which sets their cookie
    for visitor in (guest, member):
        assert len(queries_of_the_call(lambda visitor=visitor: visitor.text("/help/"))) == 1
        assert not re.search("js/call/|call.css|data-call", visitor.text("/help/"))


def test_many_players_in_many_rooms_take_as_few_queries_as_one(time):
    parties = [Party(time).joined_by("Ann", "Bo", "Cy").begin() for _ in range(3)]
    players = [player(each) for party in parties for each in party.people.values()]
    assert all(each.call for (each,) in joined_by(players).values())
    assert len(joined_by(players)) == 9
    assert len(queries_of_the_call(lambda: joined_by(players))) == 2
    assert len(queries_of_the_call(lambda: versions_of([topic(each) for each in parties]))) == 1


def test_a_start_changes_the_version_and_a_move_does_not(race):
    def version():
        (joined,) = joined_by([bo])[bo.key]
        assert versions_of([joined.topic, "other:1"]) == {joined.topic: joined.version}
        return joined.version

    bo = player(race["Bo"])
    before = version()
    race.do("start/")
    assert version() != before
    race.time.passes(seconds=3)
    game, before = race.game("Bo"), version()
    game.hit()
    assert version() == before


@pytest.mark.parametrize("status", [500, 503])
def test_the_page_of_a_fault_asks_nothing_and_shows_nothing(race, status):
    request = race.begin()["Bo"].get("/help/", headers=BROWSER).wsgi_request
    with CaptureQueriesContext(db.connection) as queries:
        page = error_response(request, status, "Sorry").text
    assert (list(queries), "Sorry" in page, "data-call" in page) == ([], True, False)


def test_the_offline_page_holds_no_call(race):
    bo = race.begin()["Bo"]
    assert queries_of_the_call(lambda: bo.text("/offline/")) == []
    assert "call" not in bo.text("/offline/")


def test_a_database_that_takes_no_write_still_gives_the_call(race):
    def refuse(execute, sql, *more):
        if sql.startswith("INSERT"):
            raise db.OperationalError("database or disk is full")
        return execute(sql, *more)

    url = race.begin().game("Bo").url
    Presence.objects.all().delete()
    with db.connection.execute_wrapper(refuse):
        assert shown_link(race["Bo"].text("/help/")) == url
    assert not Presence.objects.exists()


def test_another_app_calls_to_a_page_that_is_no_game(member, time, monkeypatch):
    class Duels(Caller):
        def joined(self, players):
            call = Call(time.now + timedelta(seconds=90), "/daily/")
            duel = Joined("duel:7", "Ann <b> Bo", "/", call)
            return [(each, duel) for each in players if each.user_id == member.user.pk]

        def versions(self, topics):
            return {}

    monkeypatch.setattr("games.calls.CALLERS", [*calls.CALLERS, Duels()])
    page = member.text("/help/")
    assert shown_link(page) == "/daily/"
    assert "Ann &lt;b&gt; Bo" in page
    assert "Starts in <b>1:30</b>" in page
    assert told(member) == (["duel:7"], ["/daily/"])
    assert shown_link(member.text("/daily/")) is None
    assert told(Visitor.signed_in("other")) == ([], [])
