from dataclasses import replace
from itertools import permutations

import pytest

from games.solver.explanations import explain
from games.solver.patterns import Pattern
from games.solver.puzzles.themes import Theme
from games.training.course import LESSONS
from games.training.exercises import Skill
from games.training.models import FinishedExercise, FinishedLesson, Learner
from tests.rooms.party import Party
from tests.solver.checker import settled_cells
from tests.solver.positions import reveal
from tests.solver.test_puzzles import one_clue_gives_a_safe_cell
from tests.training.lessons import Desk, finish, solution
from tests.views.reading import words
from tests.visitors import HTMX, cell_states

EXERCISES = [
    pytest.param(slug, exercise, id=f"{slug} {part}")
    for slug, lesson in LESSONS.items()
    for part, exercise in enumerate(lesson.exercises, 1)
]


@pytest.mark.parametrize(("slug", "exercise"), EXERCISES)
def test_an_exercise_is_a_real_position_that_takes_what_its_lesson_teaches(slug, exercise):
    shown = exercise.position()
    position, grid = replace(shown, cells=shown.cells.replace("m", "*")), shown.grid
    blanks = [cell for cell, sign in enumerate(shown.cells) if sign == "."]
    assert "#" not in {shown.cells[other] for cell in blanks for other in grid.neighbours(cell)}
    safe, mines = settled_cells(position)
    assert {*exercise.cells_drawn("s")} <= safe
    assert {*exercise.cells_drawn("x")} <= mines
    assert bool(safe or mines) == (exercise.skill is not Skill.GUESSING)
    if LESSONS[slug].theme:
        assert not one_clue_gives_a_safe_cell(position)
    if slug in {*Pattern, Theme.REDUCTION}:
        found = [
            explain(position, reveal(grid, c)).pattern_match for c in exercise.cells_drawn("sx")
        ]
        assert slug in {Theme.REDUCTION if each.is_reduced else each.pattern for each in found}


def test_every_pattern_and_every_theme_but_the_first_has_its_lesson():
    assert {*Pattern, *Theme, "guessing"} - set(LESSONS) == {Theme.ONE_NUMBER}


def test_a_guest_finishes_every_lesson_and_the_list_keeps_count(guest):
    for done, slug in enumerate(LESSONS):
        page = guest.text("/learn/")
        assert (f"{done} of 12 finished" in words(page), page.count("Finished")) == (True, done)
        assert f'class="button primary" href="/learn/{slug}/"' in page
        assert "Lesson complete" in words(finish(guest, slug).page)
    finish(guest, "numbers")
    assert "12 of 12 finished" in words(guest.text("/learn/"))


@pytest.mark.parametrize("order", list(permutations([1, 2, 3])), ids=str)
def test_a_lesson_is_complete_only_when_every_board_is_done(guest, order):
    for done in (1, 2):
        desk = finish(guest, "numbers", [order[done - 1]] * 2)
        assert "Lesson complete" not in words(desk.page)
        assert desk.onward in [f"?part={part}" for part in order[done:]]
        assert f"{min(order[done:])} of 3" in words(guest.text("/learn/numbers/"))
        assert "0 of 12 finished" in words(guest.text("/learn/"))
    assert "Lesson complete" in words(finish(guest, "numbers", order[2:]).page)
    assert "1 of 12 finished" in words(guest.text("/learn/"))


def test_the_last_board_leads_back_to_those_still_to_do(guest):
    desk = finish(guest, "numbers", [3])
    assert ("2 earlier boards are still to do" in words(desk.page), desk.onward) == (
        True,
        "?part=1",
    )
    assert finish(guest, "numbers", [2]).onward == "?part=1"


def test_a_tab_keeps_to_its_board_when_another_finishes_it(guest):
    assert 'action="/learn/numbers/?part=1"' in guest.text("/learn/numbers/")
    slow = Desk(guest, "numbers").post(moves="1 1 r")
    finish(guest, "numbers", [1, 2])
    assert slow.post(moves="3 1 r").onward == "?part=3"


def test_a_lesson_from_before_boards_were_recorded_stays_finished(member):
    Learner.objects.create(user=member.user).lessons.create(slug="numbers")
    assert finish(member, "numbers", [1]).onward == "?part=2"
    assert "1 of 3" in words(member.text("/learn/numbers/"))
    assert "Lesson complete" in words(finish(member, "numbers", [3]).page)
    assert "1 of 12 finished" in words(member.text("/learn/"))


def test_signing_in_halfway_through_a_board_loses_nothing(guest, member):
    finish(guest, "numbers", [1, 2])
    desk = Desk(guest, "numbers", 3)
    first, *others = solution(LESSONS["numbers"].exercises[2])
    desk.post(moves=str(first))
    guest.sign_in("member")
    for move in others:
        desk.post(moves=str(move))
    assert "Lesson complete" in words(desk.page)
    assert "1 of 12 finished" in words(member.text("/learn/"))


def test_a_guests_boards_and_the_accounts_add_up(guest, member):
    finish(member, "numbers", [1, 2]), finish(guest, "numbers", [2, 3]), finish(guest, "1-1", [1])
    guest.sign_in("member")
    assert [each.slug for each in FinishedLesson.objects.all()] == ["numbers"]
    assert FinishedExercise.objects.count() == 4


def test_cells_that_no_move_on_this_board_settled_finish_nothing(guest):
    signature = Desk(guest, "numbers").cells.partition(":")[2]
    of_another_board = Desk(guest, "numbers", 2).post(moves="1 2 r").cells
    for cells in ("1m#111...", f"1m#111...:{signature}", of_another_board):
        page = Desk(guest, "numbers").post(cells=cells, moves="3 1 r").page
        assert (cell_states(page)[1, 1], "Well done" in page) == ("covered", False)
    assert not FinishedExercise.objects.exists()


@pytest.mark.parametrize(
    ("slug", "move", "saying"),
    [
        ("1-1", "3 2 m", "3 2 is certain to be safe"),
        ("1-1", "2 2 r", "Nothing proves 2 2 either way: its risk of a mine is 50%"),
        ("1-2", "5 2 r", "5 2 is certain to be a mine"),
        ("chording", "2 2 r", "chord to open it"),
        ("guessing", "5 1 r", "The risk at 5 1 is 63%. There is a safer cell"),
    ],
)
def test_a_move_that_does_not_follow_is_explained_and_not_made(guest, slug, move, saying):
    desk = Desk(guest, slug)
    before = cell_states(desk.page)
    assert saying in words(desk.post(moves=move).page)
    assert "Try again" in words(desk.page)
    assert cell_states(desk.page) == before


def test_a_hint_proves_a_cell_and_plays_nothing(guest):
    desk = Desk(guest, "1-1").post(hint="")
    assert "3 2 is certain to be safe" in words(desk.page)
    assert cell_states(desk.page)[3, 2] == "covered"


def test_the_second_half_of_a_double_tap_leaves_the_coach_as_it_is(guest):
    desk = Desk(guest, "marking", 2).post(moves="2 2 m")
    for move in ("2 2 clear", "2 2 set", "2 2 r", "1 4 c"):
        assert desk.send(HTMX, moves=move).status_code == 204


@pytest.mark.parametrize("cells", ["", "m" * 9, "8" * 5000, "ж*"])
@pytest.mark.parametrize("slug", ["numbers", "guessing"])
@pytest.mark.parametrize("fields", [{"moves": "3 1 r"}, {"hint": ""}, {"cell": "2 2"}])
def test_whatever_cells_are_sent_the_board_stays_true(guest, slug, cells, fields):
    response = guest.post(f"/learn/{slug}/", {"cells": cells, **fields})
    assert response.status_code == 200
    assert "8" not in cell_states(response.text).values()


def test_bad_requests_are_refused(guest):
    for path in ("/learn/nothing/", "/learn/1-1/?part=3", "/learn/1-1/?part=x"):
        assert guest.get(path).status_code == 404
    for fields in ({}, {"moves": "9 9 r"}, {"cell": "x"}):
        assert guest.post("/learn/1-1/", fields).status_code == 400
    assert not FinishedLesson.objects.exists()


@pytest.mark.parametrize("who", ["guest", "member"])
@pytest.mark.parametrize("fields", [{}, {"cell": "4 4"}], ids=["untouched", "from the front page"])
def test_a_first_game_offers_the_first_lesson_once(request, who, fields):
    visitor = request.getfixturevalue(who)
    game = visitor.new("expert", **fields)
    assert 'href="/learn/numbers/"' in game.page
    assert "/learn/numbers/" not in game.page + visitor.new().page


def test_nor_is_it_offered_after_a_lesson_or_in_a_room(time, guest):
    finish(guest, "numbers")
    race = Party(time).joined_by("Ann")
    pages = guest.new().page + race["Ann"].text(race.url + "board/") + race.begin().game("Ann").page
    assert "/learn/numbers/" not in pages
