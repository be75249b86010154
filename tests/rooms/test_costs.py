"""A full room takes no more queries, commits or rendering than a small one."""

import re
from contextlib import contextmanager

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.drawing import scoreboard, side_by_side
from games.models import Game, PlayerStats
from games.rooms import roster
from games.rooms.live import read_again
from games.rooms.models import Room
from games.rooms.snapshots import snapshot_of
from games.services import stats
from minesweeper_site.common.limits import NEW_GAMES, Usage
from tests.rooms.party import Party, reveal
from tests.visitors import Visitor

pytestmark = pytest.mark.usefixtures("time", "db")


def room_of(time, count, kind="race", **terms):
    """Every other player is signed in."""
    room = Party(time, kind, **terms)
    for number in range(count):
        name = f"{room.code}-{number}"
        room.join(name, Visitor.signed_in(name) if number % 2 else None)
    return room


@contextmanager
def statements():
    """Yields a list, which holds the block's SQL once the block has ended."""
    found = []
    with CaptureQueriesContext(connection) as captured:
        yield found
    found += [query["sql"] for query in captured]


def count_calls(monkeypatch, module, name):
    """Returns a list that gets the arguments of each later call."""
    calls, original = [], getattr(module, name)

    def counted(*arguments, **options):
        calls.append(arguments)
        return original(*arguments, **options)

    monkeypatch.setattr(module, name, counted)
    return calls


def commits(sql):
    """A test runs in a transaction, so each of the product's own is an outermost savepoint."""
    depth = count = 0
    for statement in sql:
        if statement.startswith("SAVEPOINT"):
            depth += 1
        elif statement.startswith("RELEASE"):
            depth -= 1
            count += depth == 0
        elif not statement.startswith("SELECT"):
            count += depth == 0
    return count


def test_ending_a_round_takes_the_same_few_queries_and_commits_for_any_number(time):
    costs = []
    for count in (4, 44):
        race = room_of(time, count).begin().all_move()
        with statements() as sql:
            race.do("end/")
        costs.append((len(sql), commits(sql)))
        assert {status for _, status in race.table("status")} == {"given-up"}
    assert costs[0] == costs[1]
    assert costs[0][1] <= 4
    totals = PlayerStats.objects.all()
    assert [(each.size, each.losses) for each in totals] == [("all", 1)] * 24
    assert not any(stats.rebuild(each.user_id, dry_run=True) for each in totals)
    assert not Game.objects.filter(solved_bbbv=None).exists()


def test_starting_and_opening_a_round_take_the_same_queries_for_any_number(time):
    counts = []
    for count in (4, 44):
        race = room_of(time, count)
        with statements() as sql:
            assert race.begin().state()["status"] == "playing"
        counts.append(len(sql))
    assert counts[0] == counts[1]


def test_joining_does_not_load_the_other_members(time, monkeypatch):
    race = room_of(time, 3)
    loaded = count_calls(monkeypatch, roster, "Roster")
    race.join("Di")
    assert loaded == []


@pytest.mark.parametrize("route", ["", "rounds/1/"])
def test_what_viewers_share_is_drawn_once_and_each_sees_their_own_line(time, monkeypatch, route):
    race = room_of(time, 8).begin().all_move().do("end/")
    first, *others = race.people.values()
    first.text(race.url + route)
    names = count_calls(monkeypatch, scoreboard, "name_tag")
    timelines = count_calls(monkeypatch, side_by_side, "timeline_of")
    for number, visitor in enumerate(others, 3):  # after the host and the first
        page = visitor.text(race.url + route)
        assert re.findall(r'<tr data-number="(\d+)" class="you"', page) == [str(number)]
    assert names == []
    assert len(timelines) == (5 if route else 0)  # the own boards of all but the three leaders


def test_shared_pages_follow_a_rename_a_deleted_game_and_the_language(race):
    race.begin().all_move().do("end/")
    bo, replay = race.game("Bo"), race.url + "rounds/1/"
    assert bo.url + "replay/" in race.host.text(replay)
    assert "Cy" in race.host.text(race.url)
    bo.then("delete/")
    assert bo.url + "replay/" not in race.host.text(replay)
    race.do(race.about("Cy"), nickname="Cyril")
    for url in (race.url, replay, race.url + "state.json"):
        assert "Cyril" in race.host.text(url)
    assert "<caption>Round 1" in race.host.text(replay)
    assert "<caption>Ronda 1" in race["Bo"].text(replay, headers={"Accept-Language": "es"})


def test_a_version_that_a_restore_repeats_is_read_again(time, race):
    room = Room.objects.filter(code=race.code)
    backup = room.values("version", "active_at").get()
    assert race.do(race.about("Cy"), nickname="Lost").table()[-1] == ("Lost",)
    room.update(**backup)
    time.passes(seconds=1)
    assert race.do("players/3/", nickname="Kept").table()[-1] == ("Kept",)


def test_polling_idle_co_op_rooms_reads_no_cells_until_someone_moves(time):
    parties = [Party(time, "co-op").joined_by("Ann").begin().all_move() for _ in range(3)]
    last = {party.stored.pk: snapshot_of(party.stored) for party in parties}
    with statements() as sql:
        again = read_again(last, set(), with_attendance=True)
    assert sorted(again, key=lambda each: each.room.pk) == list(last.values())
    assert len(sql) == 3
    assert not any("cells" in each for each in sql)
    reveal(parties[1].game("Ann"), 1)
    changed = [each for each in read_again(last, set(), True) if each != last[each.room.pk]]
    assert [each.room.code for each in changed] == [parties[1].code]


@pytest.mark.parametrize(
    ("kind", "side", "cost"), [("race", 30, 3), ("race", 100, 3 + 30), ("co-op", 100, 3 + 10)]
)
def test_a_round_counts_against_the_limit_by_what_it_stores(time, kind, side, cost):
    room_of(time, 3, kind, size="square", side=side, mines=200, start="safe").do("start/")
    assert Usage.objects.get(key__startswith=NEW_GAMES.name).used == cost
