"""Staff can play too, so the admin gives away no mines that anyone could still use."""

import re

import pytest

from games.models import Board, Challenge
from tests.admin.pages import BOARDS, GAMES, USERS, WIN_COUNTS, drawn_cells, listed, page_of
from tests.boards import A

MINES_IN_A = A.count("*")


def shows_no_place(html):
    has_points = re.search(r"<td>\d+</td>", html)
    return not drawn_cells(html) and not has_points and "· 3BV" not in html


def shows_nothing(html):
    return shows_no_place(html) and 'id="moves"' not in html


def pages(staff, game):
    return staff.text(page_of(game.stored)), staff.text(page_of(game.stored.board))


def test_an_ended_game_shows_its_mines_moves_and_3bv(staff, member):
    game = member.imported(A, "1 1 r; 8 7 m; 3 3 r", rules="classic")
    of_game, of_board = pages(staff, game)
    cells = drawn_cells(of_game)
    assert (len(cells), cells.count("hit"), cells.count("wrong")) == (64, 1, 1)
    assert cells.count("mine") == MINES_IN_A - 1
    assert '<th scope="row">2</th><td>8</td><td>7</td><td>mark</td>' in of_game
    assert drawn_cells(of_board).count("mine") == MINES_IN_A
    assert f"· 3BV {game.score['bbbv']}" in of_game
    assert f"· 3BV {game.score['bbbv']}" in of_board


def test_a_game_in_play_shows_only_what_its_player_sees(staff, member):
    of_game, of_board = pages(staff, member.imported(A, "1 1 r; 8 7 m"))
    assert {"covered", "marked", "0"} <= set(drawn_cells(of_game))
    assert not {"mine", "wrong"} & set(drawn_cells(of_game))
    assert 'id="moves"' in of_game
    assert "· 3BV" not in of_game
    assert shows_nothing(of_board)


def test_a_board_without_mines_yet_says_so(staff, guest):
    of_game, of_board = pages(staff, guest.new())
    assert set(drawn_cells(of_game)) == {"covered"}
    assert "not laid" in of_board


def test_a_paused_game_shows_no_cells_or_moves(staff, member):
    game = member.imported(A, "1 1 r").then("pause/")
    assert all(map(shows_nothing, pages(staff, game)))


def test_a_deleted_game_shows_only_its_result(staff, member):
    game = member.imported(A).win()
    game.post("delete/")
    assert all(map(shows_nothing, pages(staff, game)))


def test_the_daily_board_is_hidden_until_its_day_ends(staff, member, time):
    game = member.begin("/daily/")
    assert all(map(shows_nothing, pages(staff, game)))
    time.passes(seconds=90)
    game.win()
    assert all(map(shows_nothing, pages(staff, game)))
    time.passes(days=1)
    assert [drawn_cells(page).count("mine") for page in pages(staff, game)] == [40, 40]


def test_a_daily_game_that_runs_past_midnight_keeps_the_board_hidden(staff, member, guest, time):
    won = member.begin("/daily/").win()
    guest.begin("/daily/")
    time.passes(days=1)
    assert all(map(shows_no_place, pages(staff, won)))


def test_mines_that_are_being_tried_again_are_hidden_until_that_game_ends(staff, member):
    first = member.imported(A).win()
    second = first.then("start-over/")
    assert all(map(shows_no_place, pages(staff, first)))
    assert '<th scope="row">1</th><td>reveal</td><td>0.00 s</td>' in pages(staff, first)[0]
    second.win()
    assert all("mine" in drawn_cells(page) for page in pages(staff, first))


def test_staff_in_a_challenge_cannot_read_a_rival_s_game(staff, member, guest, time):
    source = member.won(time)
    source.post("challenge/")
    link = Challenge.objects.get().get_absolute_url()
    rival = guest.begin(link)
    staff.begin(link)
    assert all(map(shows_no_place, [*pages(staff, source), *pages(staff, rival)]))


@pytest.mark.parametrize(
    ("url", "lookup"),
    [
        (GAMES, "bbbv__gt=5"),
        (GAMES, "solved_bbbv=5"),
        (GAMES, "cells__startswith=1"),
        (GAMES, "first_cell=0"),
        (GAMES, "board__bitmap__gt=a"),
        (GAMES, "moves__x=1"),
        (GAMES, "guest_key__startswith=a"),
        (BOARDS, "bitmap__gt=a"),
        (BOARDS, "start_cell=0"),
        (BOARDS, "games__bbbv=5"),
        (WIN_COUNTS, "user__games__bbbv=5"),
        (USERS, "games__bbbv=5"),
        (USERS, "password__startswith=a"),
    ],
)
def test_a_list_takes_only_the_filters_that_it_offers(staff, url, lookup):
    assert staff.get(f"{url}?{lookup}").status_code == 400


@pytest.mark.parametrize("url", [GAMES, BOARDS])
def test_no_column_sorts_by_anything_but_the_date(staff, url):
    for column in range(12):
        order = staff.get(url, {"o": column}).context["cl"].queryset.query.order_by
        assert {name.lstrip("-") for name in order} <= {"created_at", "pk"}


def test_search_does_not_look_at_cells(staff, member):
    game = member.imported(A, "1 1 r").stored
    assert listed(staff, GAMES, q=game.cells[:8]) == []
    assert listed(staff, BOARDS, q=game.cells[:8]) == []
    assert listed(staff, BOARDS, q=game.public_id) == [Board.objects.get()]
