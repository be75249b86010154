"""An upload meets everything else that the site does with a game."""

import json
import re

import pytest
from django.core.management import call_command

from games.models import Board, Game, StoredMove
from games.players import Player
from games.selectors.sessions import session_around
from games.services import stats
from games.uploads.models import Upload
from tests.admin.pages import GAMES, listed, page_of
from tests.boards import LOSS_AT_1_8
from tests.replays import files
from tests.replays.takes import LOST, WON, take_of, typed
from tests.training.puzzles import Puzzle
from tests.uploads.sending import results_of, upload, win_in
from tests.views.reading import game_ids, ranked_names, words
from tests.visitors import PASSWORD, Seat, Visitor
from tests.whole_games import seeded_games

pytestmark = pytest.mark.usefixtures("time")


def expert_win():
    return take_of(*seeded_games()[6][:2])


def test_it_is_reviewed_explained_and_replayed_at_its_own_pace(guest):
    game = upload(guest, typed("8 1 r; 1 8 r", gap_ms=1230))
    review = game.get("review.json").json()
    assert review["loss"] == LOSS_AT_1_8
    assert (review["moves"][0]["verdict"], review["moves"][0]["risk"]) == ("first", 0)
    frames = re.search(r'id="frames"[^>]*>(.*?)</script>', game.get("replay/").text)[1]
    assert [frame["at"] for frame in json.loads(frames)] == [0, 1230]
    assert "needless guess" in words(game.get("turning-point/?move=2"))


def test_a_first_click_on_a_mine_is_a_lost_game(guest):
    game = upload(guest, typed("3 3 r"))
    assert game.get("review.json").json()["moves"][0]["risk"] == 11 / 64
    assert "Lost" in words(guest.get("/replays/?sort=-pace"))


def test_its_mistakes_are_puzzles_until_it_is_deleted(guest):
    game = upload(guest, LOST)
    puzzle = Puzzle(guest, guest.post("/puzzles/next/", {"source": "mine"}).url)
    assert puzzle.solve()["correct"]
    game.then("delete/")
    assert guest.get(puzzle.url).status_code == 404


@pytest.mark.parametrize(("route", "fields"), [("practice/", {"move": 2}), ("start-over/", {})])
def test_playing_its_mines_again_is_practice(member, route, fields):
    again = upload(member, expert_win()).then(route, **fields).win()
    assert (again.stored.origin, again.score["wins"]) == ("practice", 0)


def test_next_game_is_an_ordinary_one_of_its_size(member):
    game = upload(member, expert_win()).then("next/").stored
    assert (game.origin, game.size, game.rules) == ("new", "expert", "classic")


def test_it_counts_nowhere_and_is_listed_apart(time, member, staff):
    before = staff.text("/admin/stats/?days=all")
    game = upload(member, expert_win().but(date=time.now))
    assert "counts in no wins or tables" in words(game.page)
    assert (stats.rebuild(member.user.pk), member.user.stats.count()) == ([], 0)
    for url in ("/games/", "/games/history/", "/games/history.csv", "/leaderboard/?size=expert"):
        assert game.id not in member.get(url).getvalue().decode()
    assert words(staff.text("/admin/stats/?days=all")) == words(before)
    assert game_ids(member.text("/replays/")) == [game.id]
    assert listed(staff, GAMES, origin__exact="upload") == [game.stored]
    assert "Uploaded replay" in staff.text(page_of(game.stored))


def test_it_does_not_join_two_sessions(time, member):
    game = member.won(time).stored
    time.passes(minutes=25)
    upload(member, WON.but(date=time.now))
    assert session_around(Player(member.user.pk), game).games == 1
    time.passes(minutes=25)
    assert session_around(Player(member.user.pk), game).games == 0


def test_a_challenge_on_its_mines_has_neither_its_time_nor_a_place_in_a_streak(time, member):
    link = upload(member, expert_win()).post("challenge/").url
    friend = Visitor.signed_in("friend")
    attempt = friend.begin(link)
    time.passes(seconds=200)
    attempt.win()
    assert list(friend.user.stats.values_list("size", "wins", "streak")) == [("all", 1, 0)]
    assert ranked_names(friend.text(link)) == ["friend"]


def test_it_is_private_until_published(member, guest):
    game, _other = upload(member, win_in(8)), upload(member, win_in(4))
    assert game.seen_by(guest).get("replay/").status_code == 404
    assert "Uploaded replays" not in words(guest.get("/players/member/"))
    assert "2 wins 4.00 s" in words(member.get("/players/member/"))
    game.then("publish/")
    assert "uploaded replay" in words(game.seen_by(guest).get("replay/"))
    assert "1 win 8.00 s" in words(guest.get("/players/member/"))
    assert game_ids(guest.text("/replays/")) == []


def test_signing_in_brings_a_guests_uploads_and_keeps_one_of_each(member, guest):
    own = upload(member, WON)
    upload(guest, WON)
    brought = upload(guest, LOST)
    guest.sign_in("member")
    assert set(game_ids(member.text("/replays/"))) == {own.id, brought.id}
    assert upload(member, LOST).url == brought.url
    assert Game.objects.count() == Board.objects.count() == 2


def test_deleting_leaves_nothing_and_the_file_can_come_again(guest):
    game = upload(guest)
    assert "Its result goes too" in words(game.get("delete/"))
    assert game.post("delete/").url == "/replays/"
    assert not any(model.objects.exists() for model in (Game, Board, StoredMove, Upload))
    assert upload(guest).score["status"] == "won"


def test_a_deletion_that_was_cut_off_does_not_keep_the_file_out(guest):
    old = upload(guest)
    Game.objects.update(is_deleted=True)
    assert upload(guest).url != old.url
    assert Game.objects.count() == 1


def test_it_is_in_the_accounts_data_and_goes_with_the_account(member):
    game = upload(member)
    data = json.loads(member.get("/accounts/data.json").getvalue())
    assert data["uploads"] == [{"game": game.id, "format": "EVF", "dated": True, "aided": False}]
    assert data["games"][0]["moves"] == [[ms, str(move)] for ms, move in WON.moves]
    assert member.post("/accounts/delete/", {"password": PASSWORD}).status_code == 302
    assert not any(model.objects.exists() for model in (Game, Board, Upload))


def test_a_guests_old_game_is_pruned_by_when_it_was_uploaded(time, guest):
    upload(guest)
    call_command("prune")
    assert Upload.objects.exists()
    time.passes(days=400)
    call_command("prune")
    assert not Upload.objects.exists()


@pytest.mark.parametrize("write", [files.avf, files.rmv])
def test_its_export_is_the_same_replay(guest, write):
    game = upload(guest, expert_win(), write)
    response = game.get("export/?format=rawvf")
    assert response["Content-Disposition"] == f'attachment; filename="game-{game.id}.rawvf"'
    assert {"Level: Expert", "Timestamp: 2019-05-04T18:30:15Z", "Mode: Classic"} <= set(
        response.text.splitlines()
    )
    assert results_of(guest, response.content)[0]["game"] == game.url


ENDINGS = {
    "won": lambda game: game.win(),
    "won after a mine": lambda game: game.hit().win(),
    "lost": lambda game: game.lose(),
    "given up": lambda game: game.then("next/"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_game_played_here_exports_as_the_same_game(time, guest, member, ending):
    game = guest.started("medium")
    time.passes(seconds=40)
    game.play(f"{game.mines[-1]} set")
    time.passes(seconds=2.5)
    ENDINGS[ending](game)
    assert "export/?format=rawvf" in game.get("replay/").text
    again = Seat(member, results_of(member, game.get("export/?format=rawvf").content)[0]["game"])
    assert (again.map, again.layout) == (game.map, game.layout)
    for figure in ("status", "seconds", "clicks", "bbbv"):
        assert again.score[figure] == game.score[figure]


def test_todays_daily_board_is_not_exported(guest):
    assert guest.begin("/daily/").lose().get("export/?format=rawvf").status_code == 403


def test_a_loss_offers_to_go_back_one_move_unless_it_was_the_first(guest):
    assert "Back one move" in upload(guest, typed("8 1 r; 1 8 r")).page
    assert "Back one move" not in upload(guest, typed("3 3 r")).page
