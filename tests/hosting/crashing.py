"""Kills a server while sockets play on it, and checks what it has stored."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

from websockets.exceptions import WebSocketException

from games.engine.grid import Point
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.rules import Rules
from tests.boards import layout
from tests.hosting.databases import query
from tests.hosting.playing import eventually
from tests.servers import Caller

PLAYERS = 8
BATCH = 3
IN_FLIGHT = 4  # batches
BOARD = " ".join(["." * 19 + "*"] * 20)


def _move(number):
    """Marks toggle, so one that is lost or doubled changes the board."""
    return Move(Point(number % 19 + 1, number // 19 % 20 + 1), Action.MARK)


class Toggler:
    def __init__(self, server):
        self.server, self.caller, self.acknowledged = server, Caller(server), 0
        self.game = self.caller.imported(BOARD)

    def play_until_cut_off(self):
        """It begins with the batches that the last crash cut off, stored or not."""
        sent = self.acknowledged
        with suppress(OSError, WebSocketException), self.caller.socket() as line:
            while True:
                while sent < self.acknowledged + IN_FLIGHT * BATCH:
                    moves = ";".join(str(_move(sent + n)) for n in range(1, BATCH + 1))
                    line.send(self.game, moves=moves, tab="tab", number=sent + 1, after=sent)
                    sent += BATCH
                answer = line.hear()
                assert answer["ack"] == str(self.acknowledged + BATCH), answer
                self.acknowledged += BATCH

    def check(self):
        where = f"WHERE public_id = '{self.game.split('/')[2]}'"
        ((cells, count),) = query(self.server, f"SELECT cells, move_count FROM games_game {where}")
        joined = f"games_move JOIN games_game game ON game_id = game.id {where}"
        stored = query(self.server, f"SELECT number, x, y FROM {joined} ORDER BY number")
        assert count in [self.acknowledged + n * BATCH for n in range(IN_FLIGHT + 1)]
        assert stored == [(number, *_move(number).point) for number in range(1, count + 1)]
        field = Minefield.on(layout(BOARD), Rules())
        for number in range(1, count + 1):
            field.apply(_move(number))
        assert cells == field.cells


def _crash(server, players, random):
    marks = [player.acknowledged for player in players]
    with ThreadPoolExecutor(len(players)) as pool:
        playing = [pool.submit(player.play_until_cut_off) for player in players]
        try:
            eventually(lambda: all(p.acknowledged > m for p, m in zip(players, marks, strict=True)))
            time.sleep(random.uniform(0, 0.1))
        finally:
            server.kill()
    for each in playing:
        each.result()


def crash_under_load(server, kills):
    """Fails if a move is lost, doubled or half applied. Returns how many were acknowledged."""
    random, players = Random(0), [Toggler(server) for _ in range(PLAYERS)]
    for _ in range(kills):
        _crash(server, players, random)
        server.start()
        for player in players:
            player.check()
    return sum(player.acknowledged for player in players)
