"""The tables of Fair and Evil, and those of efficiency, mastery and streaks."""

import json
import re
from html import unescape

import pytest

from games.models import CleanRecord
from games.previews.core import ProfilePreviewer
from games.selectors import tables
from games.services import results, stats
from games.solver.probabilities import analyse
from minesweeper_site.accounts.models import User
from tests.admin.pages import GAMES, table
from tests.boards import careful_moves, winning_moves
from tests.views.reading import game_ids, ranked_names, table_rows, words
from tests.views.test_leaderboards import own_line, times
from tests.views.test_profile import recent
from tests.visitors import PASSWORD, Visitor

pytestmark = pytest.mark.django_db

NEW_TABLES = ("efficiency", "mastery", "streak")


def lines(by, query=""):
    """Each line's place, name and figure."""
    rows = table_rows(Visitor().text(f"/leaderboard/?by={by}&{query}"))
    return [" ".join(row.split()[:3]) for row in rows]


def mastery_and_streak(query=""):
    found = [lines(by, query) for by in ("mastery", "streak")]
    return tuple(int(rows[0].split()[2]) if rows else 0 for rows in found)


def filters(page):
    return re.findall(r'<summary title="\w+">(.*?)</summary>', page)


def won_wasting(player, time, clicks, seconds=40, **fields):
    """A win with that many idle clicks, and its efficiency as a table gives it."""
    game = player.started(**fields)
    for _ in range(clicks):
        game.play("4 4 r")
    time.passes(seconds=seconds)
    stored = game.win().stored
    return game, f"{int(100 * stored.bbbv / stored.clicks + 0.5)}%"


def under_way(player, time):
    """A game with one safe reveal past its opening, and more to come."""
    game = player.started()
    time.passes(seconds=10)
    first, *rest = winning_moves(game.layout, game.stored.cells)
    assert rest
    return game.play(first)


def test_both_fair_starts_share_tables_apart_from_the_others(time, member, guest):
    member.won(time, 30, start="fair")
    best = member.started(start="strict")
    time.passes(seconds=20)
    while not (stored := best.stored).has_ended:  # with no needless guess, it cannot be lost
        risk = analyse(stored.position).risk
        best.play(f"{stored.board.grid.point(min(risk, key=risk.get))} r")
    assert "10.00 s under your old best" in words(best.page)
    assert 'href="/leaderboard/?size=small&amp;start=fair"' in best.page
    for start in ("fair", "strict"):
        assert times(f"?start={start}") == ["1 member 20.00"]
        assert filters(guest.text(f"/leaderboard/?start={start}"))[1] == "Fair"
        assert mastery_and_streak(f"start={start}") == (2, 2)
    for start in ("opening", "no-guess"):
        assert [lines(by, f"start={start}") for by in ("time", *NEW_TABLES)] == [[]] * 4
    profile = words(guest.text("/players/member/"))
    assert "Small 20.00 s Rank 1 Fair" in profile
    assert "Small fair 20.00 s" in profile
    assert best.id in game_ids(guest.text("/"))


def test_evil_has_one_set_of_tables_whatever_the_start(time, member, guest, staff):
    assert "Evil" not in words(guest.text("/players/member/"))
    game = member.started("evil")
    time.passes(seconds=300)
    game.play(";".join(careful_moves(game.layout, game.stored.cells)))
    assert 'href="/leaderboard/?size=evil"' in game.page
    for start in ("", "opening", "fair", "no-guess"):
        page = guest.text(f"/leaderboard/?size=evil&start={start}")
        assert (ranked_names(page), filters(page)) == (["member"], ["Evil", "All wins", "All time"])
        assert mastery_and_streak(f"size=evil&start={start}") == (1, 1)
    assert "Evil 5:00.00 Rank 1 Time" in words(guest.text("/players/member/"))
    assert "member Evil 5:00.00" in words(guest.text("/"))
    assert ("Evil", "5:00.00") in ProfilePreviewer().card("member").figures
    assert any("1" in row[1:] for row in table(staff, "times-evil"))
    assert "30 × 20" in staff.text("/admin/games/board/?size=evil")
    assert "30 × 20" not in staff.text("/admin/games/board/?size=other")


def test_staff_can_list_the_games_on_one_kind_of_board(member, staff):
    fair, ordinary = member.new(start="strict"), member.new()
    page = staff.text(f"{GAMES}?board_kind__exact=fair")
    assert (fair.id in page, ordinary.id in page, "Small fair" in page) == (True, False, True)


def test_only_the_filters_that_apply_are_offered_and_the_tabs_keep_them(time, member):
    member.won(time, start="fair")
    time.passes(days=8)
    query = "start=fair&flags=none&period=today"
    assert filters(member.text(f"/leaderboard/?by=efficiency&{query}")) == [
        *("Small", "Fair", "No-flag", "Today")
    ]
    page = member.text(f"/leaderboard/?by=streak&{query}&page=1")
    assert (filters(page), ranked_names(page)) == (["Small", "Fair"], ["member"])
    for link in (f"/leaderboard/?{query}", f"/leaderboard/?{query}&by=mastery"):
        assert f'href="{link}"' in unescape(page)
    assert 'href="/leaderboard/?by=mastery"' in Visitor().text("/leaderboard/wins/")
    assert member.get("/leaderboard/?by=luck").status_code == 400


def test_efficiency_is_a_players_best_ranked_win_and_links_to_it(time, member, guest):
    won_wasting(member, time, 30, seconds=20)
    best, figure = won_wasting(member, time, 1, seconds=50)
    helped = member.started()
    helped.post("hint/")
    helped.win()
    assert lines("efficiency") == [f"1 member {figure}"]
    page = member.text("/leaderboard/?by=efficiency")
    assert (game_ids(page), own_line(page)[0]) == ([best.id], f"1 Your place {figure}")
    assert f'{best.url}replay/">{figure}</a>' in guest.text("/players/member/")
    best.post("delete/")
    assert lines("efficiency") == [f"1 member {figure}"]
    assert best.id not in guest.text("/leaderboard/?by=efficiency") + guest.text("/players/member/")


def test_an_efficiency_entry_makes_its_replay_public_for_as_long_as_it_stands(time, member, guest):
    def is_open(game):
        is_watchable = game.seen_by(guest).get("replay/").status_code == 200
        assert is_watchable == (game.id in recent(guest))
        return is_watchable

    won_wasting(member, time, 300, seconds=20)
    earlier, _ = won_wasting(member, time, 60)
    assert is_open(earlier)
    better, _ = won_wasting(member, time, 0)
    assert (is_open(earlier), is_open(better)) == (False, True)
    member.post("/accounts/", {"is_hidden": "on"})
    assert better.seen_by(guest).get("replay/").status_code == 404


def test_efficiency_has_periods_and_no_flag_tables(time, member):
    marked = member.started()
    marked.play(f"{marked.mines[0]} m")
    time.passes(seconds=40)
    marked.win()
    assert (len(lines("efficiency")), lines("efficiency", "flags=none")) == (1, [])
    ever = lines("efficiency")
    time.passes(days=1)
    assert lines("efficiency", "period=today") == []
    _, figure = won_wasting(member, time, 40)
    for query in ("period=today", "flags=none"):
        assert lines("efficiency", query) == [f"1 member {figure}"]
    assert lines("efficiency") == ever


def test_of_equal_efficiencies_the_faster_leads_and_then_the_earlier(time, monkeypatch):
    monkeypatch.setattr(stats, "stored_efficiency", lambda *_: 1_000_000)
    for name, seconds in {"slow": 50, "early": 40, "late": 40}.items():
        Visitor.signed_in(name).won(time, seconds)
    assert lines("efficiency") == ["1 early 100%", "2 late 100%", "3 slow 100%"]


def test_a_board_too_easy_to_rank_is_a_clean_win_but_no_efficiency(time, member, monkeypatch):
    game = member.started()
    monkeypatch.setattr(results, "bbbv", lambda *_: (1, 1))
    game.win()
    assert (lines("efficiency"), mastery_and_streak()) == ([], (1, 1))


@pytest.mark.parametrize("by", ["mastery", "streak"])
def test_of_equal_clean_records_whoever_got_there_first_leads(time, monkeypatch, by):
    one, two, three, loser = (Visitor.signed_in(name) for name in ("one", "two", "three", "loser"))
    for player in (one, two, two, one, three):
        player.won(time)
    two.started().lose()
    loser.started().lose()
    assert lines(by) == ["1 two 2", "2 one 2", "3 three 1"]
    assert "One clean win puts you here." in loser.text(f"/leaderboard/?by={by}")
    monkeypatch.setattr(tables, "ROWS_ON_A_PAGE", 1)
    assert own_line(one.text(f"/leaderboard/?by={by}"))[0] == "2 Your place 2 wins"


@pytest.mark.parametrize(
    ("route", "expected"), [("hint/", (2, 1)), ("overlay/", (2, 1)), ("pause/", (3, 3))]
)
def test_help_spoils_a_clean_win_and_a_pause_does_not(time, member, route, expected):
    member.won(time)
    game = member.started()
    game.post(route)
    game.then("resume/").win()
    member.won(time)
    assert mastery_and_streak() == expected


def test_known_and_shared_boards_and_chosen_levels_neither_add_nor_break(time, member):
    terms = {"size": "medium", "start": "no-guess"}
    first = member.won(time, 90, **terms)
    first.then("start-over/").lose()
    first.then("practice/", move=1).win()
    member.begin(Visitor().started(**terms).lose().post("challenge/").url).lose()
    daily = member.begin("/daily/")
    time.passes(seconds=90)
    daily.win()
    member.started(logic="simple", **terms).lose()
    member.won(time, 90, logic="simple", **terms)
    member.imported().lose()
    member.won(time, 90, **terms)
    assert list(CleanRecord.objects.values_list("latest", flat=True)) == ["11"]
    assert daily.id not in Visitor().text("/leaderboard/?by=efficiency&size=medium&start=no-guess")
    assert stats.rebuild(member.user.pk) == []


@pytest.mark.parametrize("route", ["quit/", "save/", "delete/", None])
def test_leaving_a_bad_game_protects_no_streak(time, member, route):
    member.won(time)
    bad = member.started().hit()
    if route:
        bad.post(route)
    member.won(time)
    assert (mastery_and_streak(), member.user.stats.get(size="all").losses) == ((2, 1), 0)
    assert stats.rebuild(member.user.pk) == []


def test_saved_games_keep_their_places_however_they_are_finished(time, member):
    saved = []
    for _ in range(2):
        saved.append(under_way(member, time).then("save/"))
        time.passes(seconds=10)
        member.started().lose()
    member.won(time)
    assert mastery_and_streak() == (1, 1)
    for game in saved:
        game.then("resume/").win()
    assert member.user.clean_records.get().latest == "10101"
    assert (mastery_and_streak(), stats.rebuild(member.user.pk)) == ((3, 1), [])


def test_a_held_win_lifts_no_table_until_it_is_passed_and_a_void_takes_it_out(time, member):
    held = member.won(time, seconds=0)
    assert [lines(by) for by in NEW_TABLES] == [[]] * 3
    won_wasting(member, time, 40)
    before = [lines(by) for by in NEW_TABLES]
    results.pass_result(held.stored.pk)
    assert mastery_and_streak() == (2, 2)
    assert game_ids(member.text("/leaderboard/?by=efficiency")) == [held.id]
    results.void_result(held.stored.pk)
    assert [lines(by) for by in NEW_TABLES] == before


@pytest.mark.parametrize("change", [{"is_hidden": True}, {"is_active": False}])
def test_hidden_and_deactivated_players_are_on_none(time, member, change):
    member.won(time)
    User.objects.update(**change)
    assert [lines(by) for by in NEW_TABLES] == [[]] * 3


def test_a_guests_attempts_join_the_accounts_in_order(time, member, guest):
    member.won(time)
    guest.started().hit()
    guest.won(time)
    member.won(time)
    assert mastery_and_streak() == (2, 2)
    guest.sign_in("member")
    assert member.user.clean_records.get().latest == "1011"


def test_the_profile_gives_each_record_with_its_meaning_and_its_table(time, member, guest):
    member.won(time)
    member.won(time)
    member.started().lose()
    member.won(time)
    member.started(start="fair").lose()
    page = guest.text("/players/member/")
    text = words(page)
    assert "Size Mastery Streak Best streak Small 3 1 2 Mastery is the most wins" in text
    assert "A clean streak is" in text
    assert "Efficiency is" in text
    assert 'href="/leaderboard/?size=small&amp;by=mastery"' in page


def test_the_records_are_downloaded_and_deleted_with_the_account(time, member):
    member.won(time, start="no-guess")
    data = json.loads(member.get("/accounts/data.json").getvalue())
    kinds = {(row["no_guess"], row["board_kind"], row["efficiency"]) for row in data["best_times"]}
    assert kinds == {(True, "no-guess", member.user.best_times.first().efficiency_percent)}
    assert data["clean_wins"] == [
        {"size": "small", "board_kind": "no-guess", "mastery": 1, "streak": 1, "best_streak": 1}
    ]
    member.post("/accounts/delete/", {"password": PASSWORD})
    assert (User.objects.count(), CleanRecord.objects.count()) == (0, 0)
