"""Both menus, and the clock and figures that they show."""

import re

import pytest

from tests.boards import A, rows
from tests.views.reading import everything_stored, game_ids, words
from tests.visitors import HTMX, cell_states

PAIR = "*.* ... ..."


def test_the_first_menu_offers_its_four_items(guest):
    page = guest.text("/")
    for item in ("Start a New Game", "Load an Existing Game", "Help", "Quit"):
        assert item in words(page)
    for url in ("/games/new/", "/games/", "/help/", "/goodbye/"):
        assert f'href="{url}"' in page


def test_a_games_menu_offers_its_seven_items_and_warns_of_those_that_end_ranking(guest):
    text = words(guest.new().page)
    assert re.search("Play.*Print.*Save.*Start Over.*Start a New Game.*Help.*Quit", text)
    assert re.search("Save.{,60}ranking.*Quit.{,60}ranking", text)
    assert re.search("Hint, Risks and Pause.{,30}unranked", text)


def test_help_gives_the_rules_and_the_controls(guest):
    text = words(guest.text("/help/")).lower()
    for topic in ("chord", "health", "flag-all", "no-guess", "ranked", "3 4 r"):
        assert topic in text


def test_load_with_no_games_says_so(guest):
    guest.imported().win()
    assert "No save game" in words(guest.text("/games/"))


def test_a_new_game_leaves_the_unfinished_one_loadable(guest):
    first = guest.imported(A, "8 1 r")
    guest.new()
    assert first.id in game_ids(guest.text("/games/"))
    assert first.id in game_ids(guest.text("/"))
    assert first.then("resume/").play("3 4 r").score["revealed"] == 38


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "3x3x2 *#m 121 ..."),
        ("?show=current", "3x3x2 *#m 121 ..."),
        ("?show=entered", "3x3x2 x.. xxx xxx"),
    ],
)
def test_print_gives_the_map_as_text(guest, query, expected):
    game = guest.imported(PAIR, "1 3 r; 1 1 r; 3 1 m; 2 1 q")
    response = game.get(f"map.txt{query}")
    assert response["Content-Type"] == "text/plain; charset=utf-8"
    assert response.text == "\n".join(rows(expected)) + "\n"
    assert expected in words(game.get("print/"))


def test_print_gives_the_solution_only_once_the_game_has_ended(guest):
    game, solution = guest.imported(PAIR, "1 3 r"), "3x3x2 *2* 121 ..."
    assert game.get("map.txt?show=solution").status_code == 403
    assert solution not in words(game.get("print/"))
    assert game.win().get("map.txt?show=solution").text.split() == rows(solution)
    assert solution in words(game.get("print/"))


def test_print_gives_the_score(time, guest):
    guest.imported().win()
    game = guest.imported(A, "1 8 m")
    time.passes(seconds=99)
    game.play("8 1 r; 8 1 r; 3 3 r")
    time.passes(seconds=7.5)
    assert game.score == {
        "status": "playing",
        "health": 2,
        "revealed": 37,
        "marks": 1,
        "clicks": 4,
        "seconds": 7.5,
        "wins": 1,
        "ranked": False,
        "no_flag": False,
        "bbbv": None,
        "zini": None,
        "rescues": None,
    }
    assert "Health 2 of 3 Wins 1 Revealed 37 of 53 Marks 1 Time 7.50 s" in words(game.get("print/"))


def test_the_result_panel_gives_the_figures_and_the_clock_stops(time, guest):
    game = guest.imported(A, "8 1 r;" * 4)
    time.passes(seconds=8.5)
    game.win()
    time.passes(hours=1)
    assert game.score["seconds"] == 8.5
    assert re.search("You won.*Clicks 20 3BV 17 3BV/s 2.00 Efficiency 85%", words(game.page))


def test_a_lost_games_figures_count_only_the_3bv_solved(time, guest):
    game = guest.imported(A, "8 1 r; 2 8 r; 2 8 r", rules="classic")
    time.passes(seconds=4)
    assert "3BV 2/17 3BV/s 0.50 Efficiency 50%" in words(game.hit().page)


def test_a_long_gap_counts_as_ten_minutes_and_the_next_move_is_simply_applied(time, guest):
    game = guest.started()
    time.passes(hours=5)
    assert [game.score[name] for name in ("status", "seconds", "ranked")] == ["playing", 600, False]
    assert game.win().score["seconds"] == 600


@pytest.mark.parametrize("route", ["pause/", "save/", "quit/"])
def test_pause_save_and_quit_hide_the_cells_until_play(guest, route):
    game = guest.imported(A, "8 1 r; 3 3 m; 1 8 q")
    cells = cell_states(game.page)
    assert game.post(route).url == ("/" if route == "quit/" else game.url)
    assert game.score["status"] == "paused"
    assert cell_states(game.page) == {}
    assert "8x8x11" not in game.get("print/").text
    for hidden in ("map.txt", "map.txt?show=entered", "map.txt?show=solution", "risks/"):
        assert game.get(hidden).status_code == 409
    assert cell_states(game.then("resume/").page) == cells


@pytest.mark.parametrize("route", ["pause/", "save/", "quit/"])
def test_a_pause_before_the_first_reveal_keeps_a_game_eligible(time, guest, route):
    game = guest.new()
    game.post(route)
    time.passes(days=3)
    score = game.then("resume/").score
    assert (score["status"], score["seconds"], score["ranked"]) == ("ready", 0, True)


@pytest.mark.parametrize("route", ["pause/", "resume/"])
def test_an_ended_game_cannot_be_paused_or_resumed(guest, route):
    game = guest.imported().win()
    before = everything_stored()
    assert game.post(route).status_code == 409
    assert everything_stored() == before


@pytest.mark.parametrize("route", ["save/", "quit/"])
def test_save_and_quit_leave_a_result_alone(time, member, route):
    game = member.won(time)
    score = game.score
    assert game.post(route).status_code == 302
    assert game.score == score


def test_resuming_a_running_game_costs_no_time_and_no_ranking(time, guest):
    game = guest.started()
    time.passes(seconds=5)
    score = game.then("resume/").score
    assert (score["seconds"], score["ranked"]) == (5, True)


def test_start_over_gives_up_and_deals_the_same_mines_afresh(member):
    old = member.started(health=5).hit()
    new = old.then("start-over/")
    assert (old.score["status"], new.layout) == ("given-up", old.layout)
    assert [new.score[name] for name in ("status", "health", "clicks")] == ["ready", 5, 0]
    assert set(cell_states(new.page).values()) == {"covered"}
    assert re.findall(r'id="(c-\d-\d)"[^>]* data-start', new.page) == ["c-4-4"]
    assert member.user.stats.get(size="all").losses == 1


def test_start_over_leaves_an_ended_games_result_alone(member):
    old = member.imported().win()
    assert old.then("start-over/").id != old.id
    assert old.score["status"] == "won"


def test_a_game_given_up_is_timed_to_its_last_move(time, guest):
    game = guest.imported(A, "8 1 r")
    time.passes(seconds=3)
    game.play("3 3 m")
    time.passes(seconds=50)
    game.then("start-over/")
    assert game.score["seconds"] == 3


def test_start_over_before_any_reveal_only_clears_the_marks(member):
    game = member.new().play("1 1 m; 2 2 q")
    assert game.then("start-over/").id == game.id
    assert set(cell_states(game.page).values()) == {"covered"}
    assert [game.score[name] for name in ("status", "marks", "ranked")] == ["ready", 0, True]
    assert not member.user.stats.exists()


def test_quit_from_the_first_menu_signs_out_and_loses_nothing(member):
    game = member.imported(A, "8 1 r")
    assert 'action="/accounts/logout/"' in member.text("/")
    assert "Goodbye" in words(member.post("/accounts/logout/", follow=True))
    assert game.get().status_code == 404
    member.sign_in("member")
    assert game.score["revealed"] == 37


@pytest.mark.parametrize("route", ["pause/", "save/", "resume/", "start-over/"])
def test_htmx_is_sent_on_by_a_header_in_place_of_a_redirect(guest, route):
    game = guest.new()
    response = game.post(route, HTMX)
    assert (response.status_code, response["HX-Redirect"]) == (200, game.url)


@pytest.mark.parametrize("route", ["", "map.txt", "score.json", "print/"])
def test_no_cache_keeps_a_game(guest, route):
    response = guest.new().get(route)
    assert response["Cache-Control"] == "no-store"
    assert "HX-Request" in response["Vary"]
