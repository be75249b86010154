"""The places where clicks were spent beyond need."""

from random import Random

import pytest

from games.engine import spare_clicks
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.replay import Replay
from games.engine.rules import Rules
from games.engine.sizes import PRESETS
from games.engine.spare_clicks import ClickLog
from games.engine.zini import GreedyLine, zini_line
from games.formats.moves import read_moves
from tests.boards import A, layout, winning_moves
from tests.engine.test_zini import scattered
from tests.whole_games import seeded_games

SIX_NUMBERS = ".*. ... .*."  # its middle, two marks and a chord clear it
CLASSIC = Rules(health=1)


def log_of(board, moves, rules=CLASSIC):
    log = ClickLog(board, rules)
    for number, move, changes, _hit in Replay(board, rules, moves):
        log.add(number, move, changes)
    return log


def places(drawing, moves, rules=CLASSIC):
    board = layout(drawing)
    return log_of(board, read_moves(moves, board.grid), rules).costliest_places(3)


def counts(*game):
    return [(place.spent, place.needed) for place in places(*game)]


def boards(count):
    random = Random(1)
    return [scattered(*PRESETS[size][:2], random) for size in PRESETS for _ in range(count)]


def test_reveals_are_held_against_the_chord_that_would_have_done():
    (place,) = places(SIX_NUMBERS, ";".join(winning_moves(layout(SIX_NUMBERS))))
    assert (place.spent, place.needed, place.number, len(place.points)) == (7, 4, 1, 7)


def test_the_zini_line_has_none_wherever_it_stops():
    for board in boards(5):
        line = zini_line(board)
        ends = [number for number, move in enumerate(line, 1) if move.action is Action.CHORD]
        for end in [*ends[::4], len(line)]:
            assert log_of(board, line[:end]).costliest_places(3) == []


def test_idle_clicks_are_found_in_any_game_and_the_three_worst_come_in_order():
    for board in boards(5)[5:]:
        line, grid = zini_line(board), board.grid
        corners = [grid.point(cell) for cell in (0, grid.width - 1, grid.area - 1, 8 * grid.width)]
        idle = [
            Move(at, Action.CHORD)
            for at, times in zip(corners, (20, 40, 10, 30), strict=True)
            for _ in range(times)
        ]
        found = log_of(board, idle + line).costliest_places(3)
        assert [place.number for place in found] == [21, 71, 1]
        for place, times in zip(found, (40, 30, 20), strict=True):
            assert times <= place.spent - place.needed < times + 5


def test_the_three_are_the_worst_of_all():
    for board, moves, _ in seeded_games():
        log = log_of(board, moves)
        assert log.costliest_places(3) == log.costliest_places(1000)[:3]


def test_a_place_leads_to_its_costliest_visit():
    (place,) = places(A, "8 1 r; 1 8 q; 1 8 q; 8 1 r; 8 1 r; 8 1 r; 8 1 r")[:1]
    assert (place.spent, place.needed, place.number, str(place.move)) == (5, 1, 4, "8 1 r")


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ("8 1 r; 3 3 r", []),  # a hit is a mistake, but no spare click
        ("8 1 r; 3 3 m", []),  # a chord could still have used that mark
        ("8 1 r; 2 3 m", [(1, 0)]),  # a wrong mark
        ("8 1 r; 3 3 m; 3 3 m", [(2, 0)]),
        ("4 4 r", []),  # the edge of an opening that was never found
        ("4 4 r; 8 1 r", [(1, 0)]),
    ],
)
def test_an_unfinished_game_is_judged_by_what_it_solved(moves, expected):
    assert counts(A, moves) == expected


def test_marks_that_the_rules_ask_for_are_needed():
    moves = "1 1 m; 2 2 r; 2 1 r; 1 2 r"
    assert counts("*. ..", moves, Rules.named("flag-all")) == [(4, 3)]
    assert counts("*.. ... ...", "1 1 m; 3 3 r", Rules.named("flag-all")) == []
    assert counts("*.. ... ...", "1 1 m; 3 3 r") == [(2, 1)]


def test_one_click_that_marks_two_mines_counts_once():
    moves = "1 1 r; 1 2 r; 1 1 a; 3 1 r; 3 2 r"
    assert counts(".*. .*.", moves, Rules.named("flag-all")) == []


def test_a_very_long_game_fills_no_memory():
    board = layout(A)
    log = log_of(board, read_moves("1 1 m; 8 8 m;" * 10, board.grid) * 200)
    assert [(place.spent, place.needed) for place in log.costliest_places(3)] == [(2000, 0)] * 2
    assert all(len(area.visits) <= 2 for area in log._areas.values())


def test_the_game_can_really_be_won_with_the_clicks_needed(monkeypatch):
    """Each place's clicks are swapped for the greedy ones, made as soon as they can be."""
    lines, tried = [], 0
    monkeypatch.setattr(
        spare_clicks, "GreedyLine", lambda *a, **k: lines.append(GreedyLine(*a, **k)) or lines[-1]
    )
    for board, moves, _ in seeded_games():
        log = log_of(board, moves)
        lines.clear()
        found = {tuple(place.points): place for place in log.costliest_places(1000)}
        areas = sorted(log._areas.values(), key=lambda area: area.most_spare, reverse=True)
        for area, line in zip(areas, lines[1:], strict=True):
            if not (place := found.get(tuple(sorted(area.points)))):
                continue
            others = [move for move in moves if move.point not in area.points]
            greedy = [Move(log._squares.point(at), action) for at, action in line.clicks]
            own = [move for move in moves if move.point in area.points]
            assert min(clicks_to_win(board, others, each) for each in (greedy, own)) <= place.needed
            tried += 1
    assert tried > 100


def clicks_to_win(board, others, own):
    """Those of `own` that it takes, and any mark that a chord lacks. Marks are made first."""
    grid, field = board.grid, Minefield.on(board, CLASSIC)
    uncovering = [move for move in own if move.action is not Action.MARK]
    waiting = uncovering + [move for move in others if move.action is not Action.MARK]
    chords = [grid.index(move.point) for move in waiting if move.action is Action.CHORD]
    marks = {grid.point(at) for cell in chords for at in grid.neighbours(cell) if board.mined[at]}
    for point in marks:
        field.apply(Move(point, Action.MARK))
    while not field.ended:
        count = len(waiting)
        waiting = [move for move in waiting if field.ended or not field.apply(move)]
        assert field.ended or len(waiting) < count
    assert field.won
    return len(uncovering) + len(marks - {move.point for move in others if move.action == "m"})
