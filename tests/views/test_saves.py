"""Saved games and the history."""

import re

import pytest

from games.services import stats
from games.views import library
from tests.boards import A
from tests.views.reading import game_ids, words
from tests.visitors import Visitor


def history(visitor, query=""):
    return game_ids(visitor.text(f"/games/history/{query}"))


def test_load_lists_saves_first_and_the_last_played_first(time, member):
    games = []
    for name in ("Old save", "", "New save", ""):
        time.passes(minutes=1)
        game = member.imported(A, "8 1 r")
        games.append(game.then("save/", name=name) if name else game)
    member.imported().win()
    Visitor().imported().then("save/")
    assert game_ids(member.text("/games/")) == [games[place].id for place in (2, 0, 3, 1)]


def test_a_save_is_listed_with_its_terms_progress_and_date(time, member):
    member.imported(A, "8 1 r; 3 3 r").then("save/", name="  Tea \t break ")
    text = words(member.text("/games/"))
    for fact in ("Tea break", "8 × 8, 11 mines", "Health points", "2 of 3", "69%", "12 Mar 2031"):
        assert fact in text


def test_a_thumbnail_shows_the_shape_of_a_game_but_no_numbers(db):
    def thumbnail(drawing):
        visitor = Visitor()
        visitor.imported(drawing, "2 2 r")
        return re.search(r"<svg[^>]*thumbnail.*?</svg>", visitor.text("/games/"), re.DOTALL)[0]

    assert thumbnail("**. ... ...") == thumbnail("*** *.* ...") != thumbnail("...* .... ...*")


def test_a_save_with_no_name_gets_one_and_a_named_one_keeps_its_own(time, guest):
    game = guest.new().then("save/")
    assert game.stored.name == "Small, 12 Mar 12:00 UTC"
    assert game.then("save/", name="Mine").then("save/").stored.name == "Mine"


def test_a_save_goes_on_from_its_last_move_on_another_device(member):
    game = member.imported(A, "8 1 r").then("save/", name="Train")
    game.then("resume/").play("3 3 m")
    elsewhere = Visitor()
    elsewhere.sign_in("member")
    assert game.seen_by(elsewhere).then("resume/").play("4 4 c").score["revealed"] == 39


def test_an_ended_save_moves_to_the_history_with_its_name(member):
    game = member.imported(A, "8 1 r").then("save/", name="Train").then("resume/").win()
    assert game_ids(member.text("/games/")) == []
    assert history(member) == [game.id]
    assert "Train" in words(member.text("/games/history/"))


def test_renaming_does_not_pause_and_needs_a_name(guest):
    game = guest.started()
    assert game.post("rename/", name="Better").url == "/games/"
    assert game.post("rename/", name=" ").status_code == 400
    assert (game.stored.name, game.score["status"]) == ("Better", "playing")


@pytest.mark.parametrize("ending", ["win", "lose"])
def test_deleting_removes_name_and_moves_but_keeps_the_result(time, member, ending):
    game = member.started()
    time.passes(seconds=40)
    getattr(game, ending)().then("save/", name="Secret").get("replay/")
    record = ["/players/member/", "/leaderboard/wins/"]
    profile, leaders = (words(member.text(url)) for url in record)
    # Only its line among the recent games, and the offer to study it, go with its moves.
    offer = (
        "What you miss most 1 game is not counted yet. "
        "Training on your mistakes looks through it. Train my mistakes "
    )
    assert offer in profile
    listed = re.search("Recent games History (Small 12 Mar 2031 .*? 40.00 s)", profile)[1]
    profile = profile.replace(listed, "None to show.")

    assert game.post("delete/").url == "/games/history/"
    assert history(member) == []
    stored = game.stored
    assert (stored.name, stored.cells, stored.moves.count()) == ("", "", 0)
    assert not hasattr(stored, "review")
    assert [words(member.text(url)) for url in record] == [profile.replace(offer, ""), leaders]
    assert stats.rebuild(member.user.pk) == []


def test_deleting_an_unfinished_game_counts_as_nothing(member):
    game = member.started()
    assert game.id in game_ids(member.text("/"))
    assert game.post("delete/").url == "/games/"
    assert "No save game" in words(member.text("/games/"))
    assert game.id not in game_ids(member.text("/"))
    assert not member.user.stats.exists()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "given-up lost won"),
        ("?status=won", "won"),
        ("?status=given-up", "given-up"),
        ("?size=imported", "lost won"),
        ("?size=large", "given-up"),
        ("?rules=classic", "lost"),
        ("?size=imported&rules=health", "won"),
        ("?status=won&rules=classic", ""),
    ],
)
def test_the_history_is_filtered_and_newest_first(member, query, expected):
    games = {
        "won": member.imported().win(),
        "lost": member.imported(rules="classic").lose(),
        "given-up": member.started("expert"),
    }
    games["given-up"].then("start-over/")
    assert history(member, query) == [games[name].id for name in expected.split()]


def test_the_history_is_paged_and_its_pages_keep_the_filter(guest, monkeypatch):
    monkeypatch.setattr("games.views.history.RESULTS_ON_A_PAGE", 2)
    won = [guest.imported().win().id for _ in range(3)][::-1]
    guest.imported().lose()
    assert "?status=won&amp;page=2" in guest.text("/games/history/?status=won")
    assert history(guest, "?status=won") == won[:2]
    assert history(guest, "?status=won&page=2") == history(guest, "?status=won&page=99") == won[2:]


def test_load_is_paged(guest, monkeypatch):
    monkeypatch.setattr(library, "GAMES_ON_A_PAGE", 2)
    games = [guest.started().id for _ in range(3)][::-1]
    assert [game_ids(guest.text(f"/games/?page={n}")) for n in (1, 2)] == [games[:2], games[2:]]


def test_a_guest_who_may_not_play_alone_is_offered_nothing_that_is_refused(settings, time, guest):
    guest.won(time)
    Visitor.signed_in("leader").won(time)
    game = guest.started()
    settings.GUESTS_MAY_PLAY = False
    assert game.id in game_ids(guest.text("/games/"))
    pages = ["/games/", "/games/history/", "/leaderboard/", "/leaderboard/?size=expert"]
    for visitor in (guest, Visitor()):
        for url in [*pages, "/leaderboard/wins/"]:
            main = visitor.text(url).partition("<main")[2]
            assert not re.search(r"\b(Continue|Rename|Start a New Game|Play)\b", words(main)), url
