"""What a fair board did about each guess, as the replay and the review show it."""

import pytest

from games.engine.laying import Ruling
from games.models import Board, BoardKind, Game
from games.services import coaching
from games.services.solver_calls import SolverBusyError
from tests.boards import SEALED_PAIR, A
from tests.views.reading import words
from tests.views.test_zini import frames

FAIR = "On this fair board a forced guess was safe."
STRICT = "a forced guess was safe, and a needless one was certain to hit."


def as_if_played_on(start, game, *rulings):
    """The stored mines are a fair game's last, so any ended game can stand for one."""
    Board.objects.filter(games__public_id=game.id).update(start=start)
    Game.objects.filter(public_id=game.id).update(board_kind=BoardKind.FAIR, rulings=rulings)
    return game


def forced_guess(guest):
    return guest.imported(SEALED_PAIR, "1 8 r; 2 1 r").win()


def needless_hit(guest):
    return guest.imported(A, "8 1 r; 1 8 r", rules="classic")


def forced_hit(guest):
    return guest.imported(SEALED_PAIR, "1 8 r; 1 1 r", rules="classic")


@pytest.mark.parametrize(
    ("play", "start", "ruling", "row"),
    [
        (forced_guess, "fair", Ruling.RESCUED, "Forced guess|rescued: the mines were moved"),
        (forced_guess, "strict", None, "Forced guess|safe on a fair board"),
        (needless_hit, "strict", Ruling.PUNISHED, "mine hit|strict: a mine was moved here"),
        (needless_hit, "strict", None, "mine hit|certain to hit on a strict board"),
        (forced_hit, "fair", Ruling.TANGLED, "mine hit|too tangled to move the mines"),
    ],
)
def test_it_shows_in_the_tables_the_caption_and_the_json(guest, play, start, ruling, row):
    game = as_if_played_on(start, play(guest), *([[2, ruling]] if ruling else []))
    page, note = game.get("replay/").text, row.partition("|")[2]
    assert words(page).count(row.replace("|", " ")) == 2  # among the turning points, and in all
    assert words(page).count({"fair": FAIR, "strict": STRICT}[start]) == 2  # the chart has it too
    assert [frame.get("ruling") for frame in frames(page)[:2]] == [None, note]
    assert f"0:00 · {note}" in words(game.get("replay/?move=1&ahead=on"))
    assert ("Rescues 1" in words(page)) == (ruling is Ruling.RESCUED) == game.score["rescues"]
    moves = game.get("review.json").json()["moves"]
    assert [move.get("ruling") for move in moves[:2]] == [None, ruling]


def test_a_needless_guess_on_a_fair_board_has_its_real_risk(guest):
    page = as_if_played_on("fair", needless_hit(guest)).get("replay/").text
    assert "Needless guess mine hit 38%" in words(page)


def test_a_later_game_on_those_mines_has_no_promise(guest):
    again = as_if_played_on("strict", needless_hit(guest)).then("start-over/").play("8 1 r; 1 8 r")
    assert "strict board" not in words(again.get("replay/"))


def test_the_captions_have_the_rulings_when_the_review_is_refused(guest, monkeypatch):
    def refuse(*_):
        raise SolverBusyError("Busy.", retry_after=1)

    game = as_if_played_on("fair", forced_guess(guest), [2, Ruling.RESCUED])
    monkeypatch.setattr(coaching, "solve", refuse)
    assert frames(game.get("replay/").text)[1]["ruling"] == "rescued: the mines were moved"
