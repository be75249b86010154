import re
from functools import partial

import pytest

from games.services.solver_calls import SolverBusyError
from games.solver.puzzles.themes import Theme, puzzle_from
from games.training import limits
from games.training.models import Attempt, StoredPuzzle
from games.training.starters import STARTERS, unsaved_starter
from tests.boards import A
from tests.training.puzzles import Puzzle
from tests.views.reading import everything_stored, words
from tests.visitors import BROWSER, HTMX, JSON, Visitor, at_once, cell_states


@pytest.mark.parametrize("theme", Theme)
def test_a_new_site_has_a_puzzle_on_each_theme_whose_map_is_complete_in_itself(guest, theme):
    puzzle = Puzzle.next(guest, theme=theme)
    text = guest.text(puzzle.url + "map.txt")
    risks = guest.post("/analyse/", {"text": text}, headers=JSON).json()["risk"]
    safe = [(x, y) for y, row in enumerate(risks, 1) for x, risk in enumerate(row, 1) if risk == 0]
    assert safe == puzzle.cells()["safe"]
    assert len(cell_states(puzzle.page)) == 64
    assert re.search(f'id="onward"[^>]*name="theme" value="{theme}"', puzzle.page)
    assert puzzle.solve()["theme"] == theme


@pytest.mark.parametrize("public_id", STARTERS)
def test_a_starter_is_what_the_solver_takes_it_for(guest, public_id):
    starter, found = STARTERS[public_id], puzzle_from(unsaved_starter(public_id).position)
    assert (found.theme, len(found.solution.steps)) == (starter.theme, starter.steps)
    assert Puzzle(guest, f"/puzzles/{public_id}/").solve()["theme"] == starter.theme


def refuse(*_arguments):
    raise SolverBusyError("Busy.", retry_after=1)


def test_the_hub_of_a_new_site_opens_on_a_puzzle_with_no_write_and_no_solver(guest, monkeypatch):
    before = everything_stored()
    with monkeypatch.context() as patch:
        patch.setattr("games.training.services.puzzles.solve", refuse)
        puzzle = Puzzle.opening(guest)
        assert len(cell_states(guest.text("/puzzles/"))) == len(cell_states(puzzle.page)) == 64
        assert Puzzle.opening(guest.other_tab()).url == puzzle.url
    assert everything_stored() == before
    assert puzzle.solve()["rating"] > 1000
    assert "Right" in words(puzzle.page)
    assert Puzzle.opening(guest).url != puzzle.url


@pytest.mark.django_db(transaction=True)
def test_first_answers_at_one_moment_store_a_starter_once(guest):
    puzzle = Puzzle.opening(guest)
    cell = puzzle.cells()["safe"][0]
    at_once([partial(puzzle.seen_by(Visitor()).answer, cell) for _ in range(4)])
    assert StoredPuzzle.objects.get().attempts.count() == 4


def test_the_hub_always_has_a_new_puzzle_near_ones_rating(guest):
    met = set()
    for _ in range(2 * len(STARTERS)):
        puzzle = Puzzle.opening(guest)
        assert puzzle.url not in met
        met.add(puzzle.url)
        cells = puzzle.cells()
        puzzle.post(HTMX, moves=f"{(cells['luck'] + cells['mines'])[0]} r")
    assert puzzle.stored.theme == "one-number"


def test_an_answer_counts_though_no_next_puzzle_can_be_made(guest, monkeypatch):
    monkeypatch.setattr("games.training.services.puzzles._new_puzzle", refuse)
    for public_id in STARTERS:
        puzzle = Puzzle(guest, f"/puzzles/{public_id}/")
        assert words(puzzle.post(HTMX, moves=f"{puzzle.cells()['safe'][0]} r")).startswith("Right")
    assert Puzzle.opening(guest).url == puzzle.url


def test_the_hub_goes_on_with_an_unanswered_puzzle_and_its_theme(guest):
    puzzle = Puzzle.next(guest, theme="chains")
    assert Puzzle.opening(guest).url == puzzle.url
    assert "Puzzle: Chains" in words(guest.text("/puzzles/"))


def test_the_hub_shows_nobodys_mistake(member, guest):
    member.imported(A, "8 1 r; 3 3 r", rules="classic")
    mistake = Puzzle.next(member, source="mine")
    assert mistake.url not in {Puzzle.opening(each).url for each in (member, guest)}


def test_next_puzzle_passes_over_the_one_on_the_hub(guest):
    Puzzle.opening(guest).solve()
    for _ in range(12):
        visitor = Visitor()
        shown = Puzzle.opening(visitor)
        (after,) = re.findall(r'name="after" value="(\w+)"', visitor.text("/puzzles/"))
        assert Puzzle.next(visitor, after=after).url != shown.url


def test_the_page_gives_nothing_away_before_the_answer(guest):
    page = Puzzle.next(guest).page
    signs = ("data-hint", "data-letter", "Theme:", "Lesson:", "Puzzle:")
    assert [sign for sign in signs if sign in page] == []
    assert not re.search('name="theme"[^>]*aria-current', page)


@pytest.mark.parametrize(
    ("kind", "saying"),
    [("safe", "certain to be safe"), ("luck", "Nothing proves"), ("mines", "certain to be a mine")],
)
def test_only_a_provably_safe_cell_is_right_and_every_answer_shows_a_proof(guest, kind, saying):
    puzzle = Puzzle.next(guest, theme="1-2-1")
    cells, rated_before = puzzle.cells(), puzzle.stored.rating
    result = puzzle.answer(cells[kind][0])
    is_right = kind == "safe"
    assert (result["correct"], result["rating"] > 1000) == (is_right, is_right)
    assert (puzzle.stored.rating < rated_before) == is_right
    assert tuple(result["steps"][-1]["safe"][0]) in cells["safe"]
    assert saying in result["text"]
    assert result["steps"][-1]["text"] in words(puzzle.page)
    assert 'data-hint="safe"' in puzzle.page


def test_only_the_first_answer_moves_the_ratings_and_another_tab_is_shown_it(guest):
    puzzle = Puzzle.next(guest)
    rating, rated = puzzle.miss()["rating"], puzzle.stored.glicko
    assert (puzzle.solve()["rating"], puzzle.stored.glicko) == (rating, rated)
    in_other_tab = puzzle.post(HTMX, moves=f"{puzzle.cells()['safe'][0]} r")
    assert words(in_other_tab).startswith("Wrong")


@pytest.mark.django_db(transaction=True)
def test_answers_at_one_moment_count_once(member):
    puzzle = Puzzle.next(member)
    cell = puzzle.cells()["safe"][0]
    results = at_once([partial(puzzle.seen_by(member.other_tab()).answer, cell) for _ in range(4)])
    assert len({result["rating"] for result in results}) == 1
    assert Attempt.objects.get().rating == pytest.approx(results[0]["rating"], abs=0.01)


def test_nobody_is_given_a_puzzle_twice_and_others_share_it(guest, member):
    own = [Puzzle.next(guest, theme="1-1").url for _ in range(12)]
    others = {Puzzle.next(member, theme="1-1").url for _ in range(12)}
    assert (len(set(own)), len(others)) == (12, 12)
    assert others & set(own)


def test_a_link_to_a_puzzle_can_be_answered_by_someone_new(guest):
    puzzle = Puzzle.next(guest).seen_by(Visitor())
    rating = puzzle.solve()["rating"]
    assert f"Your rating {round(rating)}" in words(puzzle.visitor.text("/puzzles/"))


@pytest.mark.parametrize("moves", ["", "9 9 r", "1 1 m", "1 1 r; 2 2 r", "1 1 c", "ж", "NUMBER r"])
def test_what_is_no_answer_is_refused_and_costs_nothing(guest, moves):
    puzzle = Puzzle.next(guest)
    number = puzzle.position.grid.point(puzzle.position.cells.index("1"))
    before = everything_stored()
    response = puzzle.post(moves=moves.replace("NUMBER", str(number)))
    assert (response.status_code, bool(response.json()["error"])) == (400, True)
    assert everything_stored() == before


def test_marks_beside_the_answer_are_notes(guest):
    puzzle = Puzzle.next(guest)
    cell = puzzle.cells()["safe"][0]
    assert puzzle.post(moves=f"1 1 m; {cell} r").json()["correct"]


def test_without_javascript_a_click_answers_unless_it_is_on_a_number_or_a_mark(guest):
    puzzle = Puzzle.next(guest, theme="one-number")
    position = puzzle.position
    for shown in "1m":
        cell = position.grid.point(position.cells.index(shown))
        assert puzzle.post(BROWSER, cell=str(cell)).url == puzzle.url
    assert Attempt.objects.get().cell is None
    assert puzzle.post(BROWSER, cell=str(puzzle.cells()["safe"][0])).url == puzzle.url
    assert "Right Your rating" in words(puzzle.page)


@pytest.mark.parametrize("fields", [{"theme": "9-9"}, {"source": "theirs"}])
def test_an_unknown_theme_or_source_is_refused(guest, fields):
    assert guest.post("/puzzles/next/", fields).status_code == 400


def test_what_the_other_requests_get(guest):
    assert guest.get("/puzzles/aaaaaaaaaaaaaa/").status_code == 404
    assert guest.get("/puzzles/next/").status_code == 405
    limits.TRAINING.spend("127.0.0.1", limits.TRAINING.most)
    assert guest.post("/puzzles/next/").status_code == 429


def test_the_profile_charts_the_rating_and_tells_its_owner_alone_what_they_miss(member, guest):
    for theme in ("1-1", "1-2-1", "1-2-1"):
        rating = Puzzle.next(member, theme=theme).miss()["rating"]
    Puzzle.next(member, theme="1-2").solve()
    own, others = (words(visitor.text("/players/member/")) for visitor in (member, guest))
    assert "In puzzles 1-2-1 0 2 / 2 Train 1-1 0 1 / 1 Train " in own
    assert own.count("Train") == 2
    assert f" {round(rating)} " in others
    assert "miss most" not in others
    assert "Wins 0 Losses 0" in own


def rating_shown(page):
    label, rating, change = re.search(
        r"Your rating( then)? (\d+) \(([-+]\d+)\)", words(page)
    ).groups()
    return bool(label), int(rating), int(change)


def test_each_change_of_rating_adds_up_and_a_reopened_puzzle_shows_its_own(guest):
    ratings, shown = [1000], {}
    for turn in range(20):
        puzzle = Puzzle.next(guest, theme="one-number")
        puzzle.miss() if turn % 2 else puzzle.solve()
        is_past, rating, change = shown[puzzle] = rating_shown(puzzle.page)
        assert (is_past, rating) == (False, ratings[-1] + change)
        assert f"Your rating {rating} " in words(guest.text("/puzzles/"))
        ratings.append(rating)
    for puzzle, (_, rating, change) in shown.items():
        assert rating_shown(puzzle.page) == (rating != ratings[-1], rating, change)
