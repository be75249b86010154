"""The move path: batches, retries, tabs, versions and the size of replies."""

import re

import pytest

from games.formats.maps import write_layout
from games.services import step
from tests.boards import A, layout, winning_moves
from tests.views.reading import everything_stored, state, words
from tests.visitors import BROWSER, HTMX, JSON, cell_states
from tests.whole_games import both_sources

WINNING = ";".join(winning_moves(layout(A)))


@pytest.fixture
def game(guest):
    return guest.imported(A, "8 1 r")


@both_sources
def test_whole_games_are_won_with_their_3bv(guest, whole_games):
    assert {move.action for game in whole_games() for move in game.moves} >= set("rmc")
    for board, moves, bbbv in whole_games():
        game = guest.begin("/games/import/", text=write_layout(board), rules="classic")
        for start in range(0, len(moves), 25):
            assert game.score["bbbv"] is None
            game.play("\n".join(map(str, moves[start : start + 25])))
        score = game.score
        assert (score["status"], score["bbbv"], score["clicks"]) == ("won", bbbv, len(moves))


@pytest.mark.parametrize("text", ["3 4 r", "REVEAL (3,4)", "[3\t4] R", " ;3, 4, reveal\r\n"])
def test_a_move_is_read_as_people_type_it(game, text):
    assert game.play(text).map[3][2] == "1"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "Type a move"),
        ("3 4 r; 3 5", "is not a move"),
        ("3 4 r; 3 5 z", "is not an action"),
        ("3 4 r; 9 1 r", "off the board"),
        ("3 4 r; 0 1 r", "off the board"),
        pytest.param("3 3 m;" * 501, "at most 500", id="501 moves"),
    ],
)
@pytest.mark.parametrize("headers", [None, BROWSER, HTMX, JSON], ids=str)
def test_one_bad_move_refuses_the_batch_and_says_why(game, text, reason, headers):
    before = everything_stored()
    response = game.post("moves/", headers, moves=text)
    assert response.status_code == 400
    assert reason in words(response)
    assert everything_stored() == before


def test_a_refused_typed_move_comes_back_on_the_games_page(game):
    response = game.post("moves/", BROWSER, moves="3 44 r")
    assert 'value="3 44 r"' in response.text
    assert cell_states(response.text) == cell_states(game.page)


def test_500_moves_go_in_one_request_and_each_is_a_click(game):
    assert game.play("8 1 r;" * 499 + "3 3 m").score["clicks"] == 501


def test_moves_after_the_ending_one_are_dropped(guest):
    game = guest.imported(A, "3 3 r; 8 1 r; 1 1 m", rules="classic")
    assert [game.score[name] for name in ("status", "clicks", "revealed")] == ["lost", 1, 0]
    assert game.stored.moves.count() == 1


@pytest.mark.parametrize(
    ("route", "fields"),
    [
        ("moves/", {"moves": WINNING}),
        ("moves/", {"moves": "3 3 r; 1 6 r; 4 6 r"}),
        ("start-over/", {}),
        ("pause/", {}),
    ],
    ids=["won", "lost", "given up", "paused"],
)
def test_new_moves_for_an_ended_or_paused_game_are_a_conflict(game, route, fields):
    game.then(route, **fields)
    game.get()  # a lost game's page stores its review
    before = everything_stored()
    for headers in (None, HTMX, BROWSER):
        assert game.post("moves/", headers, moves="1 8 m").status_code == 409
    assert everything_stored() == before


def test_a_game_holds_a_bounded_number_of_moves(game, monkeypatch):
    monkeypatch.setattr(step, "MAX_MOVES_IN_A_GAME", 3)
    assert [game.send("3 3 m").status_code for _ in range(3)] == [200, 200, 400]


def test_the_mine_counter_counts_marks_and_hits_and_may_go_below_zero(guest):
    game = guest.imported("*.* ... ...")
    assert state(game.send("1 1 r"))["left"] == "1"
    assert state(game.send("1 3 m; 2 3 m; 3 3 q"))["left"] == "-1"


def test_flag_all_is_won_by_the_last_mark(guest):
    game = guest.imported("*.* ... ...", "1 3 r; 2 1 r; 1 1 m", rules="flag-all")
    assert game.score["status"] == "playing"
    assert game.play("3 1 m").score["status"] == "won"


@pytest.mark.parametrize("first", [True, False], ids=["first reveal", "later"])
def test_a_reply_for_one_revealed_cell_is_under_600_bytes(member, first):
    game = member.imported("*" + "." * 29 + " " + " ".join(["." * 29 + "*"] * 15))
    version = 0 if first else state(game.send("29 16 r"))["version"]
    response = game.send("2 1 r", tab="tab", number=1, version=version)
    assert cell_states(response.text) == {(2, 1): "1"}
    assert len(response.content) < 600


def test_a_cell_and_the_reply_to_a_move_carry_none_of_the_templates_layout(game):
    assert (
        '<button id="c-4-4" data-state="1" role="gridcell" tabindex="-1" name="cell" '
        'aria-label="1, column 4, row 4" value="4 4">1</button>'
    ) in game.page
    for moves in ("3 4 r", "3 3 r", WINNING):
        assert not re.search(r"\n|  ", game.send(moves).text)


def test_the_largest_board_with_one_mine_opens_in_one_click(guest):
    game = guest.imported(" ".join(["." * 100] * 99 + ["." * 99 + "*"]))
    response = game.send("1 1 r", version=0)
    assert (len(cell_states(response.text)), state(response)["status"]) == (10_000, "won")
    # A mine one cell from an edge leaves up to three numbers that no blank touches.
    laid = guest.new("square", side=100, mines=1).play("50 50 r")
    assert laid.score["revealed"] >= 9996


def test_a_batch_sent_twice_is_applied_once(game):
    replies = [game.send("3 3 m; 1 8 m", tab="a", number=1, version=1) for _ in range(2)]
    assert [state(reply)["ack"] for reply in replies] == ["2", "2"]
    assert (game.score["marks"], game.score["clicks"]) == (2, 3)
    assert cell_states(replies[1].text) == cell_states(game.page)


def test_a_retry_that_has_grown_applies_only_its_new_moves(game):
    game.send("3 3 m", tab="a", number=1)
    reply = game.send("3 3 m; 4 4 c", tab="a", number=1)
    assert state(reply)["ack"] == "2"
    assert [str(move) for move in game.stored.moves.all()] == ["8 1 r", "3 3 m", "4 4 c"]


def test_a_late_copy_of_an_old_batch_changes_nothing(game):
    game.send("3 3 m", tab="a", number=1)
    game.send("1 8 m", tab="a", number=2)
    before = everything_stored()
    assert game.send("3 3 m", tab="a", number=1).status_code == 200
    assert everything_stored() == before


@pytest.mark.parametrize("version", ["", 1])
def test_a_retry_of_the_winning_batch_is_acknowledged_with_the_result(game, version):
    game.send(WINNING, tab="a", number=1)
    reply = game.send(WINNING, tab="a", number=1, version=version)
    assert (state(reply)["ack"], state(reply)["wins"]) == ("17", "1")
    assert "You won" in words(reply)


@pytest.mark.parametrize("version", ["", 1, 3])
def test_a_retry_after_a_pause_is_acknowledged_without_cells(game, version):
    game.send("3 3 m", tab="a", number=1)
    game.then("pause/")
    reply = game.send("3 3 m", tab="a", number=1, version=version)
    assert reply.status_code == 200
    assert (state(reply)["ack"], state(reply)["status"]) == ("1", "paused")
    assert cell_states(reply.text) == {}


def test_a_refused_move_may_be_skipped_in_the_numbering(game):
    assert game.send("nonsense", tab="a", number=1).status_code == 400
    assert cell_states(game.send("3 3 m", tab="a", number=2).text) == {(3, 3): "marked"}


def test_two_tabs_number_their_moves_apart(game):
    game.send("3 3 m", tab="a", number=1)
    game.send("1 8 m", tab="b", number=1)
    game.send("3 3 m", tab="a", number=1)
    assert game.score["marks"] == 2


def test_a_busy_tab_is_remembered_however_many_others_come_and_go(game):
    for number in range(1, step.REMEMBERED_TABS + 5):
        game.send("8 1 r", tab="busy", number=number)
        game.send("8 1 r", tab=f"passing-{number}", number=1)
    assert game.send("3 3 m", tab="busy", number=1).status_code == 200
    assert (game.score["marks"], len(game.stored.tabs)) == (0, step.REMEMBERED_TABS)


def test_a_current_version_gets_the_changed_cells_and_a_stale_one_every_cell(game):
    seen = state(game.get())["version"]
    assert cell_states(game.send("3 3 m", version=seen).text) == {(3, 3): "marked"}
    assert cell_states(game.send("1 8 m", version=seen).text) == cell_states(game.page)


@pytest.mark.parametrize("ending", [WINNING, "3 4 m; 3 3 r; 1 6 r; 4 6 r"], ids=["won", "lost"])
def test_patches_alone_keep_a_page_equal_to_the_server(guest, ending):
    game = guest.imported(A)
    cells, version = cell_states(game.page), state(game.get())["version"]
    for move in f"1 8 q; 7 7 m; 8 1 r; {ending}".split(";"):
        reply = game.send(move, version=version)
        cells, version = cells | cell_states(reply.text), state(reply)["version"]
    assert game.stored.has_ended
    assert cells == cell_states(game.page)


@pytest.mark.parametrize(
    "fields",
    [
        {"tab": "a"},
        {"number": 1},
        {"tab": "a", "number": 0},
        {"tab": "a", "number": -1},
        {"tab": "a" * 37, "number": 1},
        {"tab": "a b", "number": 1},
        {"version": "new"},
    ],
    ids=str,
)
def test_bad_retry_fields_are_refused(game, fields):
    assert game.send("3 3 m", **fields).status_code == 400
    assert game.score["marks"] == 0


@pytest.mark.parametrize(
    ("preferences", "clicks", "cell", "expected"),
    [
        ({}, ["3 4 reveal"], (3, 4), "1"),
        ({}, ["3 3 mark"], (3, 3), "marked"),
        ({}, ["3 3 mark"] * 2, (3, 3), "covered"),
        ({"question_marks": "on"}, ["3 3 mark"] * 2, (3, 3), "question"),
        ({"question_marks": "on"}, ["3 3 mark"] * 3, (3, 3), "covered"),
        ({}, ["3 3 mark", "4 4 mark"], (3, 4), "1"),
        ({}, ["3 3 mark", "4 4 reveal"], (3, 4), "covered"),
        ({"click_chords": "on"}, ["3 3 mark", "4 4 reveal"], (3, 4), "1"),
    ],
)
def test_clicks_without_javascript(game, preferences, clicks, cell, expected):
    looks = {"theme": "system", "cell_size": "auto", "hold_ms": 350}
    game.visitor.post("/preferences/", {**looks, **preferences})
    for click in clicks:
        x, y, mode = click.split()
        response = game.post("moves/", BROWSER, cell=f"{x} {y}", mode=mode)
        assert response.url == f"{game.url}#c-{x}-{y}"
    assert cell_states(game.page)[cell] == expected


@pytest.mark.parametrize(
    ("moves", "state", "left"),
    [
        ("3 3 set", "marked", "10"),
        ("3 3 set; set 3 3", "marked", "10"),
        ("3 3 q; 3 3 s", "marked", "10"),
        ("3 3 clear", "covered", "11"),
        ("3 3 m; 3 3 clear; 3 3 u", "covered", "11"),
        ("3 3 q; 3 3 CLEAR", "covered", "11"),
        ("3 3 r; 3 3 set; 3 3 clear", "hit", "10"),
    ],
)
def test_set_and_clear_do_nothing_where_that_is_already_so(guest, moves, state, left):
    game = guest.imported(A, moves)
    assert cell_states(game.page)[3, 3] == state
    assert f'data-left="{left}"' in game.page
    assert game.lose().get("replay/").status_code == 200
