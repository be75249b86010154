"""A move is worked out with no database, and then stored if the game has not moved on."""

from datetime import UTC, datetime, timedelta

import pytest
from django.db import transaction

from games.engine.rules import Rules
from games.models import Game
from games.services.play import StaleStepError, store_step, store_together
from games.services.step import Batch, FreshMines, MinesNeeded, MoveRow, PlayState, Setup, take_step
from minesweeper_site.common.refusals import ConflictError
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
    assert (step.after.cells, step.fresh_mines.layout) == ("m##121...", LAYOUT)


def worked_out_with_no_lock(game, moves):
    stored = game.stored
    return stored, take_step(Setup.of(stored), PlayState.of(stored), Batch(moves), NOW)


def test_a_step_worked_out_before_any_lock_is_stored_whole(guest):
    game = guest.imported("*.* ... ...")
    stored, step = worked_out_with_no_lock(game, "1 3 r; 1 1 r; 3 1 m")
    store_step(stored, step)
    assert PlayState.of(game.stored) == PlayState.of(stored) == step.after
    assert list(stored.moves.values_list(*MoveRow._fields)) == step.rows


MEANWHILE = {
    "a move": lambda game: game.play("1 1 m"),
    "a pause": lambda game: game.post("pause/"),
    "a hint": lambda game: game.post("hint/"),
    "a deletion": lambda game: game.post("delete/"),
    "a sign-up": lambda game: game.visitor.sign_up("newcomer"),
}


@pytest.mark.parametrize("happens", MEANWHILE.values(), ids=MEANWHILE)
def test_a_step_is_not_stored_if_the_game_changed_meanwhile(guest, happens):
    game = guest.imported("*.* ... ...", "1 3 r")
    stored, step = worked_out_with_no_lock(game, "2 1 r")
    happens(game)
    before = everything_stored()
    with pytest.raises(StaleStepError), transaction.atomic():
        store_step(stored, step)
    assert everything_stored() == before


def three_steps(guest):
    games = [guest.imported("*.* ... ...", "1 3 r") for _ in range(3)]
    worked_out = [worked_out_with_no_lock(game, "1 1 m") for game in games]
    return games, {stored.pk: step for stored, step in worked_out}


def test_steps_are_stored_together_with_a_fixed_number_of_statements(
    guest, django_assert_max_num_queries
):
    games, steps = three_steps(guest)
    with django_assert_max_num_queries(4):  # two of them for the test's own savepoint
        assert store_together(steps) == set(steps)
    assert [PlayState.of(game.stored) for game in games] == [step.after for step in steps.values()]


def test_a_game_that_has_moved_on_is_left_out_and_the_others_are_stored(guest):
    games, steps = three_steps(guest)
    games[1].post("pause/")
    assert store_together(steps) == set(steps) - {games[1].stored.pk}
    assert [game.stored.moves.count() for game in games] == [2, 1, 2]


def test_after_one_games_fault_nothing_is_stored_so_that_each_can_be_tried_alone(guest):
    games, steps = three_steps(guest)
    games[1].stored.moves.update(number=2)  # the number that its next move will take
    before = everything_stored()
    assert store_together(steps) == set()
    assert everything_stored() == before
