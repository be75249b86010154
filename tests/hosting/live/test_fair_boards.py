"""A fair board is one board: for every tab, player and server, and after a crash."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from json import loads
from random import Random

import pytest
from websockets.exceptions import WebSocketException

from games.engine.grid import Grid
from games.engine.layout import Layout
from games.engine.moves import move_at
from games.engine.position import Position
from games.engine.replay import Replay
from games.engine.rules import Rules
from games.solver.probabilities import analyse
from tests.boards import TWO_GUESSES_OTHERWISE
from tests.hosting.databases import query
from tests.hosting.playing import eventually, fair_game, score
from tests.servers import Caller
from tests.solver.fair_games import doubtful
from tests.visitors import at_once

# So dense that most moves are forced guesses, and many of those are rescued.
DENSE = {"size": "custom", "width": 12, "height": 8, "mines": 48, "health": 9}
GRID = Grid(12, 8)


def checked_cells(server, game):
    """The stored moves must give the stored cells on the stored mines."""
    where = f"WHERE public_id = '{game[7:-1]}'"
    board = f"games_game JOIN games_board board ON board_id = board.id {where}"
    ((cells, count, bitmap),) = query(server, f"SELECT cells, move_count, bitmap FROM {board}")
    moves = f"games_move JOIN games_game game ON game_id = game.id {where} AND number <= {count}"
    stored = query(server, f"SELECT x, y, action FROM {moves} ORDER BY number")
    replay = Replay(Layout.unpack(GRID, bitmap), Rules(9), [move_at(*row) for row in stored])
    assert replay.advance().cells == cells
    return cells


def rescues(server):
    rows = query(server, "SELECT CAST(rulings AS text) FROM games_game")
    return sum(len(loads(text)) for (text,) in rows)


def guess_on(caller, game, random, seen):
    """Play until the game ends. Every cell that is heard of goes into `seen`, and never changes."""
    cells = ["#"] * GRID.area
    with caller.socket(query="?format=json") as line:
        answer = loads(line.ask(game))
        while "refused" not in answer:
            for x, y, state in answer["cells"]:
                if state.isdigit() or state == "hit":
                    shown = {"0": ".", "hit": "*"}.get(state, state)
                    cells[GRID.index((x, y))] = shown
                    assert seen.setdefault((x, y), shown) == shown
            if answer["status"] != "playing":
                return
            if answer["ack"] is not None or len(answer["cells"]) == GRID.area:
                analysis = analyse(Position(GRID, DENSE["mines"], "".join(cells)))
                cell = random.choice(analysis.safe or doubtful(analysis))
                line.send(game, moves=f"{GRID.point(cell)} r")
            answer = loads(line.hear())


def on_server(caller, server):
    other = Caller(server)
    other.cookies = dict(caller.cookies)
    return other


def play_together(callers, game):
    seen = {}
    at_once([lambda c=c, n=n: guess_on(c, game, Random(n), seen) for n, c in enumerate(callers)])
    cells = checked_cells(callers[0].server, game)
    assert {point: cells[GRID.index(point)] for point in seen} == seen


def test_two_tabs_and_two_co_op_players_on_two_servers_see_one_board(sites):
    first, second = sites.started_pair()
    for start in ("fair", "strict") * 3:
        caller = Caller(first)
        game = caller.begin("/games/new/", start=start, cell="6 4", **DENSE)
        play_together([caller, on_server(caller, second)], game)
    alone = rescues(first)
    assert alone > 10

    ann, ben = Caller(first), Caller(second)
    room = ann.begin("/rooms/new/", kind="co-op", start="fair", **DENSE)
    for name, caller in (("Ann", ann), ("Ben", ben)):
        caller.begin(room + "join/", nickname=name)
    ann.begin(room + "start/")
    game = ann.get(room + "state.json").json()["game"]
    eventually(lambda: ann.get(room + "state.json").json()["status"] == "playing", every=0.2)
    play_together([ann, ben], game)
    assert rescues(first) > alone


def test_a_socket_that_knew_the_old_mines_plays_on_the_new_ones(sites):
    first, second = sites.started_pair()
    caller = Caller(first)
    game = fair_game(caller, TWO_GUESSES_OTHERWISE)
    with caller.socket() as one, on_server(caller, second).socket() as other:
        one.ask(game, moves="8 1 q")
        assert other.ask(game, moves="2 1 r").cells[2, 1] == "3"
        assert one.ask(game, moves="1 1 r").cells[1, 1] == "hit"
    assert score(caller, game)["health"] == 2


@pytest.mark.slow
def test_a_kill_leaves_a_rescue_with_its_move_or_neither(sites):
    server, random, games = sites.prepared().start(), Random(1), {}

    def play_until_cut_off(caller):
        with suppress(OSError, WebSocketException):
            while True:
                game = caller.begin("/games/new/", start="fair", cell="6 4", **DENSE)
                guess_on(caller, game, Random(game), games.setdefault(game, {}))

    for _kill in range(3):
        before = rescues(server)
        with ThreadPoolExecutor(4) as pool:
            playing = [pool.submit(play_until_cut_off, Caller(server)) for _ in range(4)]
            try:
                eventually(lambda before=before: rescues(server) > before + 20)
                time.sleep(random.uniform(0, 0.05))
            finally:
                server.kill()
        for each in playing:
            each.result()
        server.start()
        for game, seen in games.items():
            cells = checked_cells(server, game)
            assert {point: cells[GRID.index(point)] for point in seen} == seen
            assert "*" not in cells
