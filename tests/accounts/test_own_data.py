"""Downloading an account's data, and deleting it."""

import gzip
import json

import pytest
from axes.models import AccessAttempt

from games.models import Board, Game
from games.selectors import download
from tests.boards import A, rows
from tests.views.reading import everything_stored, table_rows, words
from tests.visitors import PASSWORD, Visitor


def data_of(visitor):
    response = visitor.get("/accounts/data.json")
    assert response["Content-Disposition"].startswith("attachment")
    return json.loads(response.getvalue())


def test_the_download_holds_the_account_its_record_and_no_secret(time, db):
    member = Visitor.signed_in("member", email="me@example.com")
    assert data_of(member)["games"] == []
    member.won(time, 40)
    data = data_of(member)
    assert (data["account"]["name"], data["account"]["email"]) == ("member", "me@example.com")
    assert {row["size"]: row["wins"] for row in data["stats"]} == {"all": 1, "small": 1}
    times = sorted((row["no_flag"], row["elapsed_ms"]) for row in data["best_times"])
    assert times == [(False, 40_000)] * 3 + [(True, 40_000)] * 3
    assert "argon2" not in json.dumps(data)


@pytest.mark.parametrize("count", [3, 4, 5])
def test_the_download_holds_every_game_of_the_account_and_no_other(member, monkeypatch, count):
    monkeypatch.setattr(download, "_GAMES_AT_A_TIME", 2)
    own = [member.new().id for _ in range(count)]
    Visitor.signed_in("stranger").new()
    assert [game["id"] for game in data_of(member)["games"]] == own


def test_the_download_shows_of_each_game_only_what_its_pages_would(time, member):
    member.imported(A, "8 1 r")
    member.imported(A, "8 1 r").then("save/", name='A "name"')
    member.imported(A, "8 1 r; 3 3 r", rules="classic")
    member.imported().win().post("delete/")
    member.begin("/daily/").lose()
    playing, paused, ended, deleted, daily = games = data_of(member)["games"]

    assert [bool(game["position"]) for game in games] == [True, False, True, False, True]
    for secret in (playing, paused, deleted, daily):
        assert (secret["layout"], secret["bbbv"]) == (None, None)
    assert (ended["layout"].split()[1:], ended["bbbv"]) == (rows(A), 17)
    assert ended["moves"] == [[0, "8 1 r"], [0, "3 3 r"]]
    assert (paused["name"], deleted["status"], deleted["moves"]) == ('A "name"', "won", [])


def test_deleting_an_account_takes_its_password(member):
    member.imported().win()
    before = everything_stored()
    assert member.get("/accounts/delete/").status_code == 200
    assert member.post("/accounts/delete/", {"password": "wrong"}).status_code == 400
    assert everything_stored() == before


def test_deleting_an_account_leaves_nothing_of_it(time, member, guest):
    game = member.won(time)
    game.get("review.json")
    game.then("start-over/").then("save/")
    member.new().post("delete/")
    guest.sign_in("MEMBER", "wrong")

    assert member.post("/accounts/delete/", {"password": PASSWORD}).url == "/"
    assert {name for name, stored in everything_stored().items() if stored} == set()
    assert not AccessAttempt.objects.exists()
    assert guest.sign_up("member").status_code == 302


def test_other_players_keep_their_games_on_a_deleted_accounts_boards(time, member):
    rival, elsewhere = Visitor.signed_in("rival"), Visitor()
    elsewhere.sign_in("member")
    attempt = rival.begin(member.won(time).post("challenge/").url)
    daily = member.begin("/daily/")
    time.passes(seconds=59)
    layout = daily.win().layout

    member.post("/accounts/delete/", {"password": PASSWORD})
    assert elsewhere.get("/accounts/").status_code == 302
    assert table_rows(rival.text("/daily/")) == table_rows(rival.text("/leaderboard/")) == []
    assert "You won" in words(attempt.win().page)
    assert rival.begin("/daily/").layout == layout
    assert Board.objects.count() == 2


def test_the_download_is_the_same_compressed_and_in_batches_of_any_size(member, monkeypatch):
    for _ in range(3):
        member.imported().win()
    plain = b"".join(member.get("/accounts/data.json").streaming_content)
    assert all(game["moves"] for game in json.loads(plain)["games"])
    for most in (1, 2 * Game.objects.first().move_count):
        monkeypatch.setattr(download, "_MOVES_AT_A_TIME", most)
        packed = member.get("/accounts/data.json", headers={"Accept-Encoding": "br, gzip"})
        assert packed["Content-Encoding"] == "gzip"
        assert gzip.decompress(b"".join(packed.streaming_content)) == plain
