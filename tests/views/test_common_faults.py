"""Faults that players report in other Minesweepers."""

import re
from itertools import product

import pytest

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.services import stats
from tests.boards import TWO_GUESSES, TWO_GUESSES_OTHERWISE, A, winning_moves
from tests.previews.crawler import preview_of
from tests.views.reading import table_rows, words
from tests.visitors import HTMX, JSON, Visitor, cell_states


@pytest.fixture
def opened(member):
    """Board A with its opening revealed: 4 4 shows 1, beside the covered 3 3, 3 4 and 3 5."""
    return member.imported(A, "8 1 r")


@pytest.mark.parametrize("marks", ["", "3 3 m; 3 4 m;"])
def test_a_chord_with_the_wrong_number_of_marks_does_nothing(opened, marks):
    score = opened.play(f"{marks} 4 4 c").score
    assert (score["revealed"], score["health"]) == (37, 3)


def test_a_chord_on_a_wrong_mark_hits_the_mine(opened):
    assert cell_states(opened.play("3 4 m; 4 4 c").page)[3, 3] == "hit"
    assert opened.score["health"] == 2


@pytest.mark.parametrize("attempt", [{"moves": "3 3 r"}, {"cell": "3 3", "mode": "reveal"}])
def test_a_marked_cell_never_opens(opened, attempt):
    opened.play("3 3 m").then("moves/", **attempt)
    assert cell_states(opened.page)[3, 3] == "marked"
    assert opened.score["health"] == 3


def test_a_wrong_mark_in_a_flood_stays_and_can_be_put_right(guest):
    game = guest.imported(A, "6 2 m; 8 1 r")
    assert (game.score["revealed"], cell_states(game.page)[6, 2]) == (36, "marked")
    assert game.play("6 2 m; 6 2 r").score["revealed"] == 37


def test_a_safe_start_never_loses_at_the_first_click(member):
    for x, y in product(range(1, 9), repeat=2):
        member.new("small", start="safe", rules="classic").play(f"{x} {y} r")
    assert member.user.games.filter(hits=0, revealed__gt=0, ranked=False).count() == 64


def test_a_one_click_win_is_not_ranked(member, monkeypatch):
    all_in_a_corner = Layout.of(Grid(8, 8), [0, 1, 2, 3, 4, 8, 9, 10, 11, 12])
    monkeypatch.setattr("games.services.solver_calls.lay", lambda *_: all_in_a_corner)
    game = member.new("small", start="safe").play("8 8 r")
    assert [game.score[name] for name in ("status", "bbbv", "ranked")] == ["won", 1, False]
    assert "too easy" in words(game.page)
    assert table_rows(member.text("/leaderboard/?size=small")) == []


@pytest.mark.parametrize("mines", range(55, 64))
def test_a_dense_board_opens_where_it_can_and_else_says_that_it_is_only_safe(guest, mines):
    game = guest.new("custom", width=8, height=8, mines=mines).play("4 4 r")
    first = cell_states(game.page)[4, 4]
    assert first in ("0" if mines == 55 else "12345678")
    assert ("no room for an opening" in words(game.page)) == (mines > 55)


def test_a_board_of_nothing_but_mines_is_a_form_error(guest):
    response = guest.post("/games/new/", {"size": "custom", "width": 8, "height": 8, "mines": 64})
    assert response.status_code == 400
    assert "from 10 to 63" in words(response)


def test_the_clock_stands_during_a_pause_and_the_board_is_hidden(time, opened):
    time.passes(seconds=5)
    opened.then("pause/")
    time.passes(seconds=60)
    assert cell_states(opened.page) == cell_states(opened.get(headers=HTMX).text) == {}
    opened.then("resume/")
    time.passes(seconds=5)
    assert opened.win().score["seconds"] == 10


def test_a_save_before_the_first_click_loads_as_a_normal_game(member):
    game = member.new("medium").then("save/", name="Untouched")
    member.post("/accounts/logout/")
    member.sign_in("member")
    assert "Untouched" in member.text("/games/")
    score = game.then("resume/").play("8 8 r").score
    assert (score["status"], score["health"], score["ranked"]) == ("playing", 3, True)
    assert game.map[7][7] == "."


def test_a_game_goes_on_after_a_mine_and_a_reload(member, opened):
    opened.play("3 3 r")
    assert cell_states(opened.page)[3, 3] == "hit"
    assert (opened.score["status"], opened.score["health"]) == ("playing", 2)
    assert not member.user.stats.exists()
    assert opened.win().score["wins"] == 1
    assert stats.rebuild(member.user.pk) == []


def test_a_quick_loss_is_no_best_time(time, member):
    lost = member.started()
    time.passes(seconds=1)
    lost.lose()
    member.won(time, seconds=40)
    for url in ("/players/member/", "/leaderboard/?size=small"):
        text = re.sub(r"Lost \d+% 1.00 s", "", words(member.text(url)))  # among the recent games
        assert set(re.findall(r"\d+\.\d\d s", text)) == {"40.00 s"}


def test_games_that_differ_only_in_hidden_mines_give_the_same_replies(time, guest):
    def replies(drawing):
        game = guest.imported(drawing)
        responses = [game.get(), game.send("8 1 r", version=0), game.send("3 3 m; 4 4 c; 1 8 m")]
        responses += [game.get(headers=HTMX), game.post("hint/", JSON), game.post("overlay/", HTMX)]
        responses += [game.send("1 6 r"), game.post("why/", HTMX), game.post("why/", JSON)]
        responses += [game.post("moves/", JSON, moves="2 8 q", version=each) for each in ("", 0)]
        routes = ["", "map.txt", "map.txt?show=entered", "score.json", "print/", "risks/"]
        responses += map(game.get, routes)
        assert {response.status_code for response in responses} == {200}
        texts = [response.text.replace(game.id, "ID") for response in responses]
        previews = [preview_of(guest, game.url + route) for route in ("", "replay/")]
        return [re.sub(r"[a-zA-Z0-9]{64}", "TOKEN", text) for text in texts], previews

    assert replies(A) == replies(A.replace("*..*.*.*", ".**.*.*."))


@pytest.mark.parametrize("start", ["fair", "strict"])
def test_on_fair_boards_too_whether_or_not_the_mines_had_to_move(db, time, start):
    def replies(drawing):
        game = Visitor().fair(drawing, (1, 8), start)
        responses = [game.post("hint/", JSON), game.post("overlay/", HTMX), game.get("risks/")]
        responses += [game.send("2 1 r", version=3), game.get(), game.get(headers=HTMX)]
        if start == "strict":
            responses += [game.send("8 8 r"), game.post("why/", HTMX), game.post("why/", JSON)]
        responses += [game.post("moves/", JSON, moves="7 8 q", version=each) for each in ("", 0)]
        responses += map(game.get, ["", "map.txt", "score.json", "print/", "risks/"])
        assert {response.status_code for response in responses} == {200}
        texts = [response.text.replace(game.id, "ID") for response in responses]
        return [re.sub(r"[a-zA-Z0-9]{64}", "TOKEN", text) for text in texts], game.stored.rulings

    one, other = replies(TWO_GUESSES), replies(TWO_GUESSES_OTHERWISE)
    assert one[0] == other[0]
    assert one[1] != other[1]


def test_a_time_sent_by_the_client_changes_no_result(time, member):
    game = member.started()
    time.passes(seconds=40)
    moves = winning_moves(game.layout)
    claims = {"ages": ",".join(["39000"] * len(moves)), "seconds": 1, "elapsed_ms": 1000}
    game.send(";".join(moves), **claims)
    assert game.score["seconds"] == 40
    assert "40.00 s" in table_rows(member.text("/leaderboard/?size=small"))[0]


def test_a_wrong_mark_is_told_apart_from_a_mine_and_explained(guest):
    game = guest.imported(A, "8 1 r; 3 4 m; 1 6 m; 3 3 r", rules="classic")
    cells = cell_states(game.page)
    assert (cells[3, 4], cells[1, 6], cells[3, 3]) == ("wrong", "marked", "hit")
    assert list(cells.values()).count("mine") == 9
    assert "Wrong mark" in words(game.page)
