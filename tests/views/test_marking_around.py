"""The move that marks a number's mines."""

from games.engine.moves import Action, Move
from tests.boards import TWO_GUESSES, picture, play
from tests.rooms.party import Party, single_reveals


def test_it_marks_the_cells_that_must_all_be_mines_and_only_those():
    assert picture(play(TWO_GUESSES, "1 8 r; 3 1 q; 4 1 a"))[:2] == ["##m2.1##", "13m2.111"]
    assert picture(play(TWO_GUESSES, "1 8 r; 3 1 r; 4 1 a; 4 1 a"))[:2] == ["##*2.1##", "13m2.111"]
    for move in ("1 2 a", "1 1 a", "1 8 a"):
        assert play(TWO_GUESSES, f"1 8 r; {move}").marks == 0


def a_full_number(game):
    stored = game.stored
    points = map(stored.board.grid.point, range(len(stored.cells)))
    return next(p for p in points if stored.minefield().apply(Move(p, Action.MARK_AROUND)))


def test_it_is_help_once_it_marks_something(member):
    game = member.started("medium", start="no-guess", logic="any")
    assert game.play("4 4 a").score["ranked"]
    reply = game.send(f"{a_full_number(game)} a")
    assert "one-click marking was used" in reply.text
    assert (game.score["ranked"], game.score["marks"] > 0) == (False, True)


def test_it_is_refused_where_help_is(time, member):
    for game in (member.begin("/daily/"), Party(time).joined_by("Ann").begin().game("Ann")):
        assert game.send(f"{a_full_number(game)} a").status_code == 403
        assert (game.stored.marks, game.stored.hinted) == (0, False)


def test_that_refusal_tells_nothing_of_what_the_batch_would_have_done(time, member):
    for game in (member.begin("/daily/"), Party(time).joined_by("Ann").begin().game("Ann")):
        for cell in (game.mines[0], single_reveals(game)[0].removesuffix(" r")):
            assert game.send(f"{cell} r; {cell} a").status_code == 403
        assert game.stored.move_count == 1


def test_other_programs_get_it_as_single_marks(guest):
    game = guest.imported(TWO_GUESSES, "1 8 r; 4 1 a; 7 1 r", rules="classic")
    events = game.get("export/?format=rawvf").text
    assert [line.split()[2:4] for line in events.splitlines() if " rc " in line] == [
        ["3", "1"],
        ["3", "2"],
    ]
