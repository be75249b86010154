"""A move is worked out with no database, and stored only on top of the game as it then stands."""

from datetime import UTC, datetime, timedelta

import pytest

from games.engine.rules import Rules
from games.models import Game
from games.players import Player
from games.selectors.lookup import find_game
from games.services.play import MoveRequest, MoveResult, make_together
from games.services.step import Batch, FreshMines, MinesNeeded, MoveRow, PlayState, Setup, take_step
from minesweeper_site.common.limits import BATCHED_MOVES
from minesweeper_site.common.refusals import ConflictError, NotFoundError
from tests.boards import layout
from tests.views.reading import everything_stored

NOW = datetime(2031, 3, 12, tzinfo=UTC)
LAYOUT = layout("*.* ... ...")
LAID = Setup(LAYOUT.grid, 2, Rules(), "safe", LAYOUT)
UNLAID = LAID._replace(layout=None)
UNTOUCHED = PlayState.of(Game(cells="#" * 9, updated_at=NOW))


def test_a_step_gives_the_new_state_the_rows_and_the_changed_cells():
    opened = take_step(LAID, UNTOUCHED, Batch("1 3 r"), NOW).after
    later = NOW + timedelta(seconds=5)
    step = take_step(LAID, opened, Batch("1 1 m; 2 1 r; 3 1 m", "a", 7, [2000]), later)

    assert step.rows == [MoveRow(2, 1, 1, "m", 5000, 3000, 2), MoveRow(3, 2, 1, "r", 5000, 5000, 2)]
    assert (step.changed, step.ending, step.acknowledged) == ({0, 1}, "won", 9)
    assert (step.after.cells, step.after.version, step.after.tabs) == ("m2#121...", 2, [["a", 9]])
    assert (opened.past_opening_at, step.after.past_opening_at) == (None, later)
    assert (opened.cells, opened.tabs) == ("###121...", [])


def test_a_batch_sent_before_changes_nothing_and_a_paused_game_takes_no_other():
    batch = Batch("1 1 m", "a", 1)
    paused = take_step(LAID, UNTOUCHED, batch, NOW).after._replace(status="paused")
    repeat = take_step(LAID, paused, batch, NOW)
    assert (repeat.after, list(repeat.rows), repeat.acknowledged) == (paused, [], 1)
    with pytest.raises(ConflictError):
        take_step(LAID, paused, Batch("1 1 m", "a", 2), NOW)


def test_the_first_reveal_asks_for_mines_and_takes_only_those_laid_for_it():
    batch = Batch("1 1 m; 1 1 r; 2 2 c; 1 3 q; 1 3 r")
    needed = take_step(UNLAID, UNTOUCHED, batch, NOW)
    assert needed == MinesNeeded("safe", first_cell=6)
    for other in (needed._replace(first_cell=0), needed._replace(start="no-guess")):
        assert take_step(UNLAID, UNTOUCHED, batch, NOW, FreshMines(other, LAYOUT)) == needed
    step = take_step(UNLAID, UNTOUCHED, batch, NOW, FreshMines(needed, LAYOUT))
    assert (step.after.cells, step.new_layout) == ("m##121...", LAYOUT)


def request_for(game, moves, *numbering, **options):
    """With a copy of the game as it is now, as a socket would have."""
    stored = find_game(game.stored.public_id)
    player = Player(stored.user_id, stored.guest_key, "127.0.0.1")
    return MoveRequest(player, stored.public_id, Batch(moves, *numbering, **options), NOW, stored)


def test_a_step_worked_out_from_a_copy_is_stored_whole_and_leaves_the_copy_alone(guest):
    game = guest.imported("*.* ... ...")
    request = request_for(game, "1 3 r; 1 1 r; 3 1 m")
    (result,) = make_together([request])
    assert PlayState.of(game.stored) == PlayState.of(result.game) == result.step.after
    assert list(game.stored.moves.values_list(*MoveRow._fields)) == result.step.rows
    assert (result.before, request.cached_game.version) == (request.cached_game, 0)


REFUSED_AFTER = {
    "a pause": (lambda game: game.post("pause/"), ConflictError),
    "a deletion": (lambda game: game.post("delete/"), NotFoundError),
    "a sign-up": (lambda game: game.visitor.sign_up("newcomer"), NotFoundError),
}


@pytest.mark.parametrize(("happens", "refusal"), REFUSED_AFTER.values(), ids=REFUSED_AFTER)
def test_a_copy_stores_nothing_that_the_game_would_now_refuse(guest, happens, refusal):
    game = guest.imported("*.* ... ...", "1 3 r")
    request = request_for(game, "1 1 m")
    happens(game)
    before = everything_stored()
    assert isinstance(make_together([request])[0], refusal)
    assert everything_stored() == before


def test_a_move_from_a_stale_copy_keeps_what_happened_meanwhile(guest):
    game = guest.imported("*.* ... ...", "1 3 r")
    request = request_for(game, "1 1 m")
    game.play("3 1 m").post("hint/")
    (result,) = make_together([request])
    assert (result.game.cells, result.game.hinted) == (game.stored.cells, True)
    assert (game.stored.cells, game.stored.moves.count()) == ("m#m121...", 3)


def three_requests(guest):
    games = [guest.imported("*.* ... ...", "1 3 r") for _ in range(3)]
    return games, [request_for(game, "1 1 m") for game in games]


def test_moves_are_stored_together_with_a_fixed_number_of_statements(
    guest, django_assert_max_num_queries
):
    games, requests = three_requests(guest)
    with django_assert_max_num_queries(5):  # the lock, the games, the moves and a savepoint's two
        results = make_together(requests)
    assert [PlayState.of(game.stored) for game in games] == [each.step.after for each in results]


def test_a_refused_move_is_left_out_and_the_others_are_stored(guest):
    games, requests = three_requests(guest)
    games[1].post("pause/")
    assert [type(each) is MoveResult for each in make_together(requests)] == [True, False, True]
    assert [game.stored.moves.count() for game in games] == [2, 1, 2]


def test_one_games_fault_stores_nothing_of_it_and_fails_no_other(guest):
    games, requests = three_requests(guest)
    games[1].stored.moves.update(number=2)  # the number that its next move will take
    assert [type(each) is MoveResult for each in make_together(requests)] == [True, False, True]
    assert [game.stored.marks for game in games] == [1, 0, 1]


def test_many_moves_in_one_game_share_a_commit_and_each_meets_the_one_before(
    guest, django_assert_max_num_queries
):
    game = guest.imported("*.* ... ...", "1 3 r")
    requests = [request_for(game, "1 1 m", "a", number) for number in (1, 2, 2, *range(3, 52))]
    with django_assert_max_num_queries(5):
        results = make_together(requests)
    assert [each.game.marks for each in results[:4]] == [1, 0, 0, 1]
    assert (game.stored.marks, game.stored.moves.count()) == (1, 52)
    assert PlayState.of(game.stored) == results[-1].step.after


def test_a_move_that_shares_a_commit_with_the_end_of_its_game_is_refused(guest):
    game = guest.imported("*.* ... ...", "1 3 r")
    win, again = make_together([request_for(game, "2 1 r"), request_for(game, "1 1 r")])
    assert (win.game.status, game.stored.status) == ("won", "won")
    assert isinstance(make_together([again()])[0], ConflictError)


def test_a_move_waits_for_the_one_that_it_was_sent_after(guest):
    game = guest.imported("*.* ... ...", "1 3 r")
    first, second = request_for(game, "1 1 m", "a", 1), request_for(game, "3 1 m", "a", 2, after=1)
    assert make_together([second])[0].event == "out-of-order"
    assert [each.step.acknowledged for each in make_together([first, second])] == [1, 2]


def test_each_refusal_is_in_its_own_players_language(guest):
    game = guest.imported("*.* ... ...", "1 3 r")
    request = request_for(game, "9 9 r")
    english, spanish = make_together([request._replace(language=each) for each in ("en", "es")])
    assert ("off the board" in str(english), "tablero" in str(spanish)) == (True, True)


def test_a_move_that_ends_the_game_counts_once_against_the_limit(guest):
    request = request_for(guest.imported("*.* ... ..."), "1 3 r; 2 1 r")
    (result,) = make_together([request])
    assert (result.step.ending, BATCHED_MOVES.unpaid) == ("won", {"127.0.0.1": 2})
