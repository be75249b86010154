"""A kind of game is one class, which the whole site then obeys."""

import re

import pytest

from games import modes
from games.models import Game
from games.services import stats
from minesweeper_site.common.compiled import forget_compiled_queries
from tests.admin.pages import GAMES, drawn_cells, listed, page_of
from tests.servers import ROOT
from tests.views.reading import words
from tests.visitors import JSON, cell_states


@pytest.fixture
def exam(db):
    class Exam(modes.Mode):
        origin, label = "exam", "Examination"
        counts_in_streaks = False
        why_no_help = "No help in an exam."
        why_no_pause = "No pause in an exam."
        why_no_start_over = "One go only."
        why_sealed = "The answers come later."

    forget_compiled_queries()  # some name every kind of game
    yield Exam
    del modes.MODES[Exam.origin]
    forget_compiled_queries()


@pytest.fixture
def game(exam, member):
    game = member.started()
    Game.objects.update(origin=exam.origin)
    return game


@pytest.mark.parametrize(
    ("route", "reason"),
    [
        ("hint/", "why_no_help"),
        ("overlay/", "why_no_help"),
        ("pause/", "why_no_pause"),
        ("start-over/", "why_no_start_over"),
    ],
)
def test_a_new_kind_refuses_what_it_does_not_allow(exam, game, route, reason):
    response = game.post(route, JSON)
    assert (response.status_code, response.json()["error"]) == (403, getattr(exam, reason))


def test_its_page_offers_none_of_that_and_leaving_does_not_stop_its_clock(game):
    disabled = re.findall(r"<button[^>]* disabled\s*>(.*?)</button>", game.page, re.DOTALL)
    assert words(" ".join(disabled)) == "Hint Risks Pause"
    assert "Start Over" not in words(game.page)
    for route in ("save/", "quit/"):
        game.post(route)
        assert game.score["status"] == "playing"


def test_it_keeps_its_mines_from_its_player_and_from_staff(exam, game, staff):
    assert "mine" not in cell_states(game.lose().page).values()
    assert exam.why_sealed in words(game.page)
    assert game.score["bbbv"] is None
    for route in ("replay/", "review.json", "export/", "map.txt?show=solution"):
        assert game.get(route).status_code == 403
    for row in (game.stored, game.stored.board):
        assert drawn_cells(staff.text(page_of(row))) == []


def test_it_counts_as_it_says_and_ranks_nowhere_unless_it_says_so(time, game, member):
    time.passes(seconds=40)
    score = game.win().score
    assert (score["wins"], score["ranked"]) == (1, False)
    assert list(member.user.stats.values_list("size", "wins", "streak")) == [("all", 1, 0)]
    assert "Each win" not in member.text("/players/member/")
    assert stats.rebuild(member.user.pk) == []


def test_staff_can_list_it(exam, game, member, staff):
    member.new()
    assert exam.label in staff.text(GAMES)
    assert listed(staff, GAMES, origin__exact=exam.origin) == [game.stored]


def test_nothing_else_asks_where_a_game_came_from():
    """The rest only store the origin, list by it or hand it out."""
    sources = [*(ROOT / "games").rglob("*.py"), *(ROOT / "templates").rglob("*.html")]
    mentions = {
        path.relative_to(ROOT).as_posix(): re.findall(
            r"\S*(?:\.origin\b|\borigin(?:__\w+)?=)\S*", path.read_text()
        )
        for path in sources
        if path.name != "modes.py" and "migrations" not in path.parts
    }
    assert {name: found for name, found in mentions.items() if found} == {
        "games/selectors/download.py": ["game.origin,"],
        "games/services/starting.py": ["origin=mode.origin,"],
        "games/services/timed_games.py": ["origin=mode.origin,"],
    }
