"""Hints, the risk overlay, reviews, replays and practice."""

import json
import re

import pytest
from django.db import connection
from django.utils.module_loading import import_string

from games.models import StoredReview
from games.services import coaching, stats
from minesweeper_site.common import limits
from minesweeper_site.common.limits import Usage
from tests.boards import LOSS_AT_1_8, A, B, C, T
from tests.views.reading import everything_stored, words
from tests.visitors import BROWSER, HTMX, JSON, cell_states


def hint(game):
    response = game.post("hint/", JSON)
    assert response.status_code == 200, response.text
    return response.json()


def follow_hints(game):
    while game.score["status"] in ("ready", "playing"):
        found = hint(game)
        assert (found["risk"], bool(found["steps"])) == (0, True)
        game.play(f"{found['x']} {found['y']} r")
    return game.score


def risks_on(page):
    found = re.findall(r'id="c-(\d+)-(\d+)"[^>]* data-risk="(\d+)"', page)
    return {(int(x), int(y)): int(percent) for x, y, percent in found}


def replay_times(game):
    script = re.search(r'<script id="frames"[^>]*>(.*?)</script>', game.get("replay/").text)[1]
    return [frame["at"] for frame in json.loads(script)]


def test_hints_alone_finish_a_board_that_follows_by_logic(guest):
    assert follow_hints(guest.imported(T, "5 5 r", rules="classic"))["status"] == "won"


def test_hints_alone_win_a_no_guess_game_from_before_its_first_reveal(guest):
    assert follow_hints(guest.new(start="no-guess", rules="classic"))["status"] == "won"


def test_a_hint_cites_revealed_numbers_and_reveals_nothing(guest):
    game = guest.imported(A, "8 1 r")
    before, found = game.map, hint(game)
    clues = [clue for step in found["steps"] for clue in step["clues"]]
    assert clues
    assert all(before[y - 1][x - 1].isdigit() for x, y in clues)
    assert game.map == before
    assert before[found["y"] - 1][found["x"] - 1] == "#"


def test_a_hint_uses_the_total_of_mines(guest):
    found = hint(guest.imported(C, "8 8 r"))
    assert (found["risk"], found["x"] <= 2, found["y"] <= 2) == (0, True, True)
    assert re.search("total|in all", " ".join(step["text"] for step in found["steps"]))


def test_with_no_safe_cell_a_hint_gives_a_guess_and_its_risk(guest):
    assert hint(guest.imported("*. .. ..", "1 3 r"))["risk"] == 0.5


def test_a_hint_points_out_a_wrong_mark_in_the_way(guest):
    found = hint(guest.imported("*.* ... ...", "1 3 r; 2 1 m"))
    assert (found["x"], found["y"]) == (2, 1)
    assert "mark" in found["steps"][-1]["text"]


def test_a_hint_is_shown_on_the_page_until_a_cell_is_revealed(guest):
    game = guest.imported("*.* ... ...", "1 3 r")
    assert "Reveal 2 1" not in words(game.get(f"?hint={game.stored.revealed}"))
    assert "Reveal 2 1" in words(game.post("hint/", HTMX))
    url = game.post("hint/").url
    assert "Reveal 2 1" in words(guest.text(url))
    key = url.partition("=")[2]
    assert game.post("moves/", BROWSER, moves="1 1 m", hint=key).url == url
    assert game.post("overlay/", hint=key).url == url
    assert "Reveal 2 1" in words(guest.text(url))
    assert game.post("moves/", BROWSER, moves="2 1 r", hint=key).url == game.url
    assert "Reveal 2 1" not in words(guest.text(url))


@pytest.mark.parametrize("route", ["hint/", "overlay/"])
@pytest.mark.parametrize("stop", ["pause/", "start-over/"])
def test_there_is_no_help_for_a_paused_or_ended_game(guest, route, stop):
    game = guest.imported(A, "8 1 r")
    game.post(stop)
    before = everything_stored()
    assert game.post(route, JSON).status_code == 409
    assert everything_stored() == before


def test_with_only_mines_left_to_mark_a_hint_says_so_and_costs_nothing(guest):
    game = guest.imported("*.* ... ...", "1 3 r; 2 1 r", rules="flag-all")
    assert "Mark the remaining" in game.post("hint/", JSON).json()["error"]
    assert not game.stored.hinted
    assert risks_on(game.then("overlay/").page) == {(1, 1): 100, (3, 1): 100}


def test_the_overlay_gives_each_covered_cells_risk_only_while_it_is_on(guest):
    game = guest.imported("*. .. ..", "1 3 r")
    assert (risks_on(game.page), game.get("risks/").status_code) == ({}, 409)
    assert risks_on(game.then("overlay/").page) == {(1, 1): 50, (2, 1): 50}
    assert "c-2-1" in game.get("risks/").text
    game.then("overlay/", show="off")
    assert (risks_on(game.page), game.get("risks/").status_code) == ({}, 409)


@pytest.mark.parametrize(("start", "percent"), [("opening", 0), ("random", 16)])
def test_before_the_first_reveal_the_risk_is_what_the_start_promises(guest, start, percent):
    game = guest.new(start=start)
    assert set(risks_on(game.then("overlay/").page).values()) == {percent}
    assert round(100 * hint(game)["risk"]) == percent


def test_a_review_judges_each_move_that_uncovered_something(guest):
    game = guest.imported(A, "8 1 r; 8 1 r; 3 3 m; 4 4 c; 2 8 r; 4 6 r").lose()
    moves = game.get("review.json").json()["moves"]
    assert [(move["x"], move["y"], move["action"], move["verdict"]) for move in moves[:4]] == [
        (8, 1, "r", "first"),
        (4, 4, "c", "safe"),
        (2, 8, "r", "needless-guess"),
        (4, 6, "r", "blunder"),
    ]
    assert [moves[1]["risk"], moves[2]["best_risk"], moves[3]["risk"]] == [0, 0, 1]
    assert 0 < moves[2]["risk"] < 1


@pytest.mark.parametrize(
    ("drawing", "moves", "sentence"),
    [
        (B, "8 8 r; 1 1 r", "1 1 was a forced guess, with a risk of 50%"),
        ("*.* ... ...", "1 3 r; 1 1 r", "1 1 was certain to be a mine"),
        (B, "1 1 r", "the first reveal hit a mine"),
    ],
)
def test_the_result_panel_explains_a_loss(guest, drawing, moves, sentence):
    game = guest.imported(drawing, moves, rules="classic")
    for route in ("loss/", "", "replay/"):
        assert sentence in words(game.get(route))


def test_a_review_is_computed_once_and_not_by_the_losing_move(guest, monkeypatch):
    calls, review = [], coaching.review
    monkeypatch.setattr(coaching, "review", lambda *given: calls.append(1) or review(*given))
    game = guest.imported(A, "8 1 r", rules="classic")
    assert "You lost" in words(game.send("3 3 r"))
    assert calls == []
    for route in ("loss/", "", "replay/", "review.json"):
        assert game.get(route).status_code == 200
    assert calls == [1]


def test_a_stored_review_holds_data_and_is_made_again_by_another_solver(guest, monkeypatch):
    game = guest.imported(A, "8 1 r; 1 8 r", rules="classic")
    before = game.get("review.json").json()
    assert before["loss"] == LOSS_AT_1_8
    assert StoredReview.objects.get().loss["way_out"]["safe"] == [3, 6]
    assert "because" not in str(StoredReview.objects.values().get())

    StoredReview.objects.update(moves=[])
    assert game.get("review.json").json()["moves"] == []
    monkeypatch.setattr(coaching, "VERSION", coaching.VERSION + 1)
    assert game.get("review.json").json() == before
    assert StoredReview.objects.get().solver_version == coaching.VERSION


def reach_the_solvers_limit():
    limit = limits.SOLVER_CALLS
    Usage.objects.all().delete()
    limit.spend("127.0.0.1", limit.most)


def test_at_the_solvers_limit_a_lost_game_and_its_replay_open_without_the_sentence(time, guest):
    game = guest.imported(A, "8 1 r; 1 8 r", rules="classic")
    reach_the_solvers_limit()
    for route in ("", "replay/"):
        page = guest.text(game.url + route)
        assert cell_states(page)[1, 8] == "hit"
        assert 'class="loss"' not in page
    assert game.get("review.json").status_code == 429
    time.passes(minutes=1)
    assert "The nearest safe cell was" in words(game.page)


def test_at_the_solvers_limit_a_game_opens_without_its_risks_or_hint(guest):
    game = guest.imported(A, "8 1 r").then("overlay/")
    url = game.post("hint/").url
    reach_the_solvers_limit()
    page = guest.text(url)
    assert (risks_on(page), "data-hint" in page) == ({}, False)
    assert "Too many solver calls" in words(page)


def test_a_game_deleted_during_its_review_keeps_no_review(guest, monkeypatch):
    game, review = guest.imported().win(), coaching.review
    monkeypatch.setattr(coaching, "review", lambda *given: game.post("delete/") and review(*given))
    assert game.get("review.json").status_code == 404
    assert not StoredReview.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_the_solver_never_runs_inside_a_transaction(guest, monkeypatch):
    in_transaction = {}

    def watch(path):
        solve = import_string(path)

        def watched(*given):
            in_transaction.setdefault(path, set()).add(connection.in_atomic_block)
            return solve(*given)

        monkeypatch.setattr(path, watched)

    entries = [
        "games.services.coaching.hint",
        "games.services.coaching.analyse",
        "games.services.coaching.review",
        "games.services.explaining.explain",
        "games.services.explaining.explain_moves",
        "games.services.daily.lay_no_guess",
        "games.services.solver_calls.lay",
    ]
    for path in entries:
        watch(path)
    guest.begin("/daily/")
    game = guest.started(start="no-guess")
    for route in ("hint/", "overlay/"):
        for headers in (JSON, HTMX, None):
            guest.post(game.url + route, headers=headers, follow=True)
    game.get("risks/")
    game.lose().get()
    game.get("replay/")
    game.get("review.json")
    assert in_transaction == {path: {False} for path in entries}


def test_a_replay_shows_the_board_after_any_move(guest):
    game = guest.imported(A)
    boards = [cell_states(game.page)]
    for move in ("8 1 r", "3 4 m", "4 4 c", "1 6 r", "4 6 r"):
        boards.append(cell_states(game.play(move).page))
    assert [cell_states(game.get(f"replay/?move={n}").text) for n in range(6)] == boards
    assert cell_states(game.get("replay/?move=99").text) == boards[-1]


@pytest.mark.parametrize(
    ("ages", "expected"),
    [
        pytest.param("900,400,0", [5100, 5600, 6000], id="honest"),
        pytest.param("", [6000, 6000, 6000], id="none"),
        pytest.param("100,700,300", [5900, 5900, 5900], id="out of order"),
        pytest.param("999999,5500,500", [5000, 5000, 5500], id="before the batch before"),
        pytest.param("-5,x,", [6000, 6000, 6000], id="nonsense"),
    ],
)
def test_a_replay_keeps_the_clients_pace_within_what_the_server_saw(time, guest, ages, expected):
    game = guest.imported(A, "8 1 r")
    time.passes(seconds=5)
    game.send("1 8 m", ages=4000)
    time.passes(seconds=1)
    game.send("3 3 r; 1 6 r; 4 6 r", ages=ages)
    assert replay_times(game) == [0, 1000, *expected]


def test_practice_begins_where_the_game_stood(time, guest):
    game = guest.imported(A, "8 1 r; 3 3 r")
    time.passes(seconds=5)
    cells = cell_states(game.play("1 8 m").page)
    time.passes(seconds=5)
    practice = game.lose().then("practice/", move=3)
    assert cell_states(practice.page) == cells
    assert [practice.score[name] for name in ("status", "health", "seconds")] == ["playing", 2, 5]
    assert game.then("practice/", move=0).score["status"] == "ready"


@pytest.mark.parametrize("move", [2, 3])
def test_practice_cannot_begin_at_the_end_or_past_it(guest, move):
    game = guest.imported(A, "8 1 r; 3 3 r", rules="classic")
    assert game.post("practice/", move=move).status_code == 400


@pytest.mark.parametrize("who", ["guest", "member"])
def test_practice_started_over_is_still_practice(request, who):
    lost = request.getfixturevalue(who).started().lose()
    again = lost.then("practice/", move=1).then("start-over/")
    assert again.win().score["wins"] == 0
    assert "this is practice" in words(again.page)
    assert again.then("start-over/").win().score["wins"] == 0


@pytest.mark.parametrize("who", ["guest", "member"])
def test_practice_counts_in_nothing(request, time, who):
    visitor = request.getfixturevalue(who)
    game = visitor.started().lose()
    game.then("practice/", move=1).lose()
    game.then("practice/", move=1).then("start-over/")
    assert game.then("practice/", move=1).win().score["wins"] == 0
    if who == "guest":
        visitor.sign_up("member")
    text = words(visitor.text("/players/member/"))
    assert "Wins 0 Losses 1" in text
    assert "12 Mar 0 1" in text
    assert stats.rebuild(game.stored.user_id) == []
