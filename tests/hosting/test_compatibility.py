"""A site made by an earlier version goes on under this one. make_dump.py makes the dumps."""

import csv
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.boards import LOSS_AT_1_8, A, layout, winning_moves
from tests.hosting.databases import POSTGRESQL_URL, query, sqlite_file
from tests.hosting.make_dump import GUEST_COOKIE, OPENING, SCOUT_COOKIE, VISITOR_COOKIE
from tests.hosting.playing import answer, score, send
from tests.hosting.rooms import begin_round, state, win
from tests.replays import files
from tests.replays.takes import WON
from tests.servers import Caller
from tests.views.reading import game_ids, ranked_names, words
from tests.visitors import PASSWORD

DUMPS = sorted(Path(__file__).with_name("dumps").glob("*.sql"))


def load(dump, path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(dump.read_text())


def signed_in(server, name):
    caller = Caller(server)
    caller.begin("/accounts/login/", username=name, password=PASSWORD)
    return caller


def listed_games(caller):
    return list(dict.fromkeys(re.findall(r"/games/[a-z0-9]{14}/", caller.get("/games/").text)))


def assert_plays_on(player, wins_before):
    assert "For later" in player.get("/games/").text
    saved, in_progress = listed_games(player)
    assert score(player, saved)["status"] == "paused"
    player.begin(saved + "resume/")
    for wins, game in enumerate((saved, in_progress), wins_before + 1):
        assert send(player, game, OPENING, tab="old", number=1).status == 200  # a late retry
        before = score(player, game)
        assert (before["status"], before["clicks"], before["marks"]) == ("playing", 2, 1)
        player.begin(game + "moves/", moves=";".join(winning_moves(layout(A))))
        after = score(player, game)
        assert (after["status"], after["health"], after["wins"]) == ("won", 3, wins)
        assert player.get(game + "replay/").status == 200


def migrated(sites, dump):
    server = sites.prepared()
    sqlite_file(server).unlink(missing_ok=True)
    load(dump, sqlite_file(server))
    if POSTGRESQL_URL:
        result = server.command("restore", str(sqlite_file(server)))
        assert result.returncode == 0, result.stderr
    return server.start()


def assert_figures_are_right(server):
    result = server.command("rebuild_stats", "--check")
    assert (result.returncode, result.stdout.endswith("no differences.\n")) == (0, True), result


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_an_old_site_is_migrated_and_its_players_play_on(sites, dump):
    server = migrated(sites, dump)
    assert_figures_are_right(server)

    assert_plays_on(signed_in(server, "Ada"), wins_before=1)

    guest = Caller(server)
    guest.cookies["guest"] = GUEST_COOKIE
    assert_plays_on(guest, wins_before=0)

    grace = signed_in(server, "Grace")
    unfinished = query(
        server,
        "SELECT public_id, clicks > 0 OR name <> '' FROM games_game WHERE ended_at IS NULL "
        "AND NOT is_deleted AND user_id = (SELECT id FROM accounts_user WHERE username = 'Grace')",
    )
    touched = {f"/games/{public_id}/": is_touched for public_id, is_touched in unfinished}
    assert [grace.get(game).status for game in touched] == [200] * 3
    assert set(listed_games(grace)) == set(filter(touched.get, touched))
    grace.begin(grace.begin("/games/new/", size="small") + "moves/", moves="4 4 r")
    assert_figures_are_right(server)


def test_an_old_sites_wins_are_classed_as_no_flag_from_their_moves(sites, tmp_path):
    dump = DUMPS[0].with_name("1.0.0-results.sql")
    load(dump, path := tmp_path / "old.sqlite3")
    with closing(sqlite3.connect(path)) as database:
        wins = "SELECT id FROM games_game WHERE ranked AND user_id > 0 ORDER BY id"
        (marked,), (idle,), *_ = database.execute(wins).fetchall()
        add = "INSERT INTO games_move (game_id, number, x, y, action, received_ms, played_ms) "
        like_first = (
            add
            + "SELECT game_id, ?, x, y, 'm', 0, 0 FROM games_move WHERE game_id = ? AND number = 10"
        )
        # One placed a mark and took it off again. The other marked a cell that was open already.
        database.execute(
            "UPDATE games_move SET number = number + 1000 WHERE game_id IN (?, ?)", [marked, idle]
        )
        database.execute("UPDATE games_move SET number = 10 * (number - 1000) WHERE number > 1000")
        database.executemany(like_first, [(1, marked), (2, marked), (11, idle)])
        (changed := tmp_path / "changed.sql").write_text("\n".join(database.iterdump()))
    server = migrated(sites, changed)
    classed = dict(query(server, "SELECT id, ever_marked FROM games_game"))
    assert (bool(classed[marked]), bool(classed[idle])) == (True, False)
    entered = {
        game for (game,) in query(server, "SELECT game_id FROM games_besttime WHERE no_flag")
    }
    assert (marked in entered, idle in entered) == (False, True)
    assert_figures_are_right(server)


def test_an_old_sites_results_follow_todays_rules(sites):
    server = migrated(sites, DUMPS[0].with_name("1.0.0-results.sql"))
    visitor = Caller(server)

    def names_at(url):
        return sorted(ranked_names(visitor.get(url).text))

    assert ranked_names(visitor.get("/leaderboard/wins/").text) == ["early", "late"]

    ((lost,),) = query(server, "SELECT public_id FROM games_game WHERE status = 'lost'")
    review = signed_in(server, "early").get(f"/games/{lost}/review.json").json()
    assert review["loss"] == LOSS_AT_1_8

    # The last two are links to one board and first cell, whose challenger first began elsewhere.
    ids = query(server, "SELECT public_id FROM games_challenge ORDER BY id")
    plain, *twins = (f"/challenges/{public_id}/" for (public_id,) in ids)
    assert names_at(plain) == ["Ada"]
    assert list(map(names_at, twins)) == [["friend", "late"]] * 2

    scout = Caller(server)
    scout.cookies["guest"] = SCOUT_COOKIE
    scout.begin("/accounts/login/", username="friend", password=PASSWORD)
    assert names_at(twins[0]) == ["late"]
    assert_figures_are_right(server)


def test_an_old_sites_accounts_follow_todays_rules(sites, tmp_path):
    load(DUMPS[0].with_name("1.0.0.sql"), path := tmp_path / "old.sqlite3")
    with closing(sqlite3.connect(path)) as database:
        database.execute("UPDATE accounts_user SET is_active = 0 WHERE username = 'Grace'")
        (changed := tmp_path / "changed.sql").write_text("\n".join(database.iterdump()))
    server = migrated(sites, changed)
    fields = {"username": "Аda", "password1": PASSWORD, "password2": PASSWORD}  # Cyrillic
    assert "looks too much like" in Caller(server).post("/accounts/signup/", **fields).text
    ended = query(server, "SELECT username FROM accounts_user WHERE deactivations > 0")
    assert ended == [("Grace",)]


@pytest.mark.parametrize("name", ["1.1.0.sql", "1.1.0-records.sql"])
def test_an_old_sites_rooms_puzzles_and_uploads_go_on(sites, name):
    server = migrated(sites, DUMPS[0].with_name(name))
    host, visitor = signed_in(server, "host"), Caller(server)
    visitor.cookies["guest"] = VISITOR_COOKIE
    assert host.get("/").headers["Content-Language"] == "es"
    codes = query(server, "SELECT code FROM rooms_room ORDER BY id LIMIT 2")
    race, co_op = (f"/rooms/{code}/" for (code,) in codes)

    places = [(each["name"], each["place"]) for each in state(visitor, race)["players"]]
    assert places == [("Player 2", 1), ("host", 2)]
    assert visitor.get(race + "rounds/1/").status == 200
    win(server, host, begin_round(host, host, race))
    assert state(host, race)["round"] == 2

    shared = state(visitor, co_op)["game"]
    assert score(host, shared)["marks"] == 1
    win(server, host, shared)
    assert score(visitor, shared)["status"] == "won"

    (solved,) = [
        each for each in host.get("/accounts/data.json").json()["puzzles"] if each["correct"]
    ]
    waiting = query(
        server,
        "SELECT public_id FROM training_storedpuzzle puzzle JOIN training_attempt "
        "ON puzzle_id = puzzle.id WHERE answered_at IS NULL ORDER BY puzzle.id",
    )
    served, own_mistake = (answer(host, f"/puzzles/{public_id}/") for (public_id,) in waiting)
    assert (served["correct"], own_mistake["correct"]) == (True, True)
    assert own_mistake["rating"] == served["rating"] > solved["rating"]
    (game,) = query(server, "SELECT public_id FROM games_game WHERE id = 19")
    again = host.post("/puzzles/next/", game=game[0]).headers["Location"]
    assert again == f"/puzzles/{waiting[1][0]}/"
    assert 'id="move-made"' in host.get(again).text

    (uploaded,) = game_ids(host.get("/replays/").text)
    assert host.get(f"/games/{uploaded}/review.json").json()["moves"]
    assert host.upload(files.avf(WON)).json()["results"][0]["game"] == f"/games/{uploaded}/"
    assert_figures_are_right(server)


def test_an_old_sites_voids_and_deletions_are_made_whole(sites):
    server = migrated(sites, DUMPS[0].with_name("1.1.0-records.sql"))
    honest, chief = signed_in(server, "honest"), signed_in(server, "chief")
    codes = query(server, "SELECT code FROM rooms_room ORDER BY id DESC LIMIT 2")
    co_op, race = (f"/rooms/{code}/" for (code,) in codes)
    placed = [each for each in state(honest, race)["players"] if each["place"]]
    assert [(each["place"], each["points"]) for each in placed] == [(1, 3), (2, 2), (3, 1)]
    assert [each["name"] for each in placed[:2]] == ["honest", "A former player"]
    assert "Races won 0" in words(honest.get("/players/cheat/").text)

    assert "Leaver" not in honest.get(co_op + "results.csv").text
    history = [name for (name,) in query(server, "SELECT object_repr FROM django_admin_log")]
    assert sorted(re.sub(r"\d+", "N", name) for name in history) == ["Game N"] * 2 + ["User N"] * 2
    assert "leaver" not in chief.get("/admin/").text.lower()


def test_an_old_sites_rounds_keep_their_places_and_one_in_mid_round_goes_on(sites, tmp_path):
    load(DUMPS[0].with_name("1.1.0-mid-round.sql"), path := tmp_path / "old.sqlite3")
    with closing(sqlite3.connect(path)) as database:
        # As if the upgrade had taken a minute.
        limit, start = "datetime('now', '+9 minutes')", "datetime('now', '-1 minute')"
        database.executescript(
            f"UPDATE games_game SET due_at = {limit}, running_since = {start} WHERE due_at > '';"
            f"UPDATE rooms_round SET ends_at = {limit}, starts_at = {start} "
            "WHERE NOT has_ended AND ends_at > '';"
            f"UPDATE rooms_room SET active_at = {start};"
        )
        (changed := tmp_path / "changed.sql").write_text("\n".join(database.iterdump()))
    server = migrated(sites, changed)
    keeper, sleeper, idler = (signed_in(server, name) for name in ("keeper", "sleeper", "idler"))
    ((code,),) = query(server, "SELECT code FROM rooms_room ORDER BY id DESC LIMIT 1")
    race = f"/rooms/{code}/"

    def results():
        rows = csv.DictReader(keeper.get(race + "results.csv").text.lstrip("\ufeff").splitlines())
        return [" ".join(row[key] for key in ("round", "place", "name", "points")) for row in rows]

    stored = ["1 2 keeper 3", "1 3 Dozy 2", "1 3 idler 0"]
    assert (results(), state(keeper, race)["status"]) == (stored, "playing")
    assert "Place 3 of 4" in idler.get("/games/history/").text
    for player in (sleeper, keeper):
        win(server, player, state(player, race)["game"])
    assert results() == [*stored, "2 1 Dozy 2", "2 2 keeper 1"]
    assert len(game_ids(idler.get("/games/history/").text)) == 1

    for player, route in ((sleeper, "leave/"), (sleeper, "join/"), (keeper, "players/2/readmit/")):
        player.begin(race + route)
    assert "they can join again" in keeper.get(race).text
    signed_in(server, "banned").begin(race + "join/")
    assert results()[:4] == ["1 1 banned 4", *stored]

    made_up = "SELECT COUNT(*) FROM games_game WHERE crew IS NOT NULL AND team_id IS NULL"
    owned = "SELECT COUNT(*) FROM rooms_room JOIN games_game USING (team_id)"
    assert (query(server, made_up), query(server, owned)) == ([(0,)], [(2,)])
    assert_figures_are_right(server)
