"""A timed win that survived implausibly many guesses waits for staff."""

from random import Random

from games.engine.laying import Start, lay_mines
from games.engine.minefield import Minefield
from games.engine.rules import Rules
from games.engine.sizes import PRESETS
from games.models import Board
from games.processes import BusyError
from games.services import play, results, solver_calls
from games.solver.luck import TOO_MANY_NEEDLESS_GUESSES, Luck, luck_of
from games.solver.probabilities import analyse
from minesweeper_site.common import limits
from tests.admin.pages import page_of
from tests.boards import careful_moves
from tests.solver.positions import reveal
from tests.views.reading import ranked_names, words
from tests.whole_games import both_sources

GRID, MINES, _ = PRESETS["expert"]
LAYOUT = lay_mines(GRID, MINES, 0, Start.OPENING, Random(3))


def moves_with(needless_guesses):
    """A win with so many needless guesses, each as safe as a guess can be, and then by logic."""
    field, moves = Minefield.on(LAYOUT, Rules(1)), [reveal(GRID, 0)]
    field.apply(moves[0])
    while needless_guesses:
        risk = analyse(field.position).risk
        doubtful = [cell for cell in risk if risk[cell] and not LAYOUT.mined[cell]]
        needless_guesses -= 0 in risk.values()
        moves.append(reveal(GRID, min(doubtful, key=risk.get)))
        field.apply(moves[-1])
    return [*map(str, moves), *careful_moves(LAYOUT, field.cells)]


def all_but_won(time, visitor, needless_guesses):
    game, (*moves, last) = visitor.new("expert"), moves_with(needless_guesses)
    Board.objects.filter(games=game.stored).update(bitmap=LAYOUT.pack(), start_cell=0)
    game.play(";".join(moves))
    time.passes(seconds=200)
    return game, last


def leaders(visitor):
    return ranked_names(visitor.text("/leaderboard/?size=expert"))


def test_a_win_with_20_needless_guesses_is_held_until_staff_pass_it(time, member, staff):
    game, last = all_but_won(time, member, 20)
    assert "survived so many guesses" in words(game.send(last))
    verdicts = [move["verdict"] for move in game.get("review.json").json()["moves"]]
    assert verdicts.count("needless-guess") == 20
    assert (leaders(member), "You rank" in game.page) == ([], False)
    assert "Held: too lucky" in staff.text(page_of(game.stored))
    results.pass_result(game.stored.pk)
    assert leaders(member) == ["member"]


def test_one_guess_under_the_threshold_ranks(time, member):
    game, last = all_but_won(time, member, TOO_MANY_NEEDLESS_GUESSES - 1)
    game.play(last)
    assert leaders(member) == ["member"]


def test_an_unranked_win_is_not_judged(time, member):
    game, last = all_but_won(time, member, 20)
    game.post("hint/")
    assert not game.play(last).stored.is_held


def test_neither_the_solvers_limit_nor_a_busy_solver_lets_it_pass(time, member, monkeypatch):
    def busy(work):
        raise BusyError

    game, last = all_but_won(time, member, 20)
    limits.SOLVER_CALLS.spend(f"user {member.user.pk}", limits.SOLVER_CALLS.most)
    monkeypatch.setattr(solver_calls.SOLVER, "run", busy)
    assert game.play(last).stored.is_held


def test_the_time_that_the_check_takes_is_not_the_players(time, member, monkeypatch):
    def slow_check(*arguments):
        time.passes(seconds=5)
        return luck_of(*arguments)

    game, last = all_but_won(time, member, 0)
    monkeypatch.setattr(play, "luck_of", slow_check)
    assert game.play(last).score["seconds"] == 200


def test_a_few_long_shots_are_as_implausible_as_many_small_ones():
    assert (Luck(0, 9e-6).is_implausible, Luck(6, 2e-5).is_implausible) == (True, False)


@both_sources
def test_no_honest_win_is_held(whole_games):
    lucks = [luck_of(game.layout, Rules(1), game.moves) for game in whole_games()]
    assert max(luck.needless_guesses for luck in lucks) <= TOO_MANY_NEEDLESS_GUESSES / 3
    assert [luck for luck in lucks if luck.is_implausible] == []
