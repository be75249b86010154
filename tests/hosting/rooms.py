"""Rooms on a real server."""

import json

from games.engine.grid import Grid
from games.engine.layout import Layout
from tests.boards import winning_moves
from tests.hosting.databases import query
from tests.hosting.playing import eventually

MEDIUM = Grid(16, 16)


def room_of(callers, **terms):
    """The first is its host. All join."""
    room = callers[0].begin("/rooms/new/", **{"kind": "race", "size": "medium", **terms})
    for number, caller in enumerate(callers, 1):
        caller.begin(room + "join/", nickname=f"Player {number}")
    return room


def state(caller, room):
    return caller.get(room + "state.json").json()


def follow_call(line, value="mine"):
    line.connection.send(json.dumps({"call": value}))
    return line.hear()


def layout_of(server, game):
    joined = "games_game JOIN games_board board ON board_id = board.id"
    ((bitmap,),) = query(server, f"SELECT bitmap FROM {joined} WHERE public_id = '{game[7:-1]}'")
    return Layout.unpack(MEDIUM, bytes(bitmap))


def wait_out_countdown(caller, room):
    eventually(lambda: state(caller, room)["status"] == "playing", every=0.2)


def begin_round(host, player, room):
    """Returns that player's game, once the countdown is over."""
    host.begin(room + "start/")
    wait_out_countdown(player, room)
    return state(player, room)["game"]


def win(server, player, game):
    player.begin(game + "moves/", moves=";".join(winning_moves(layout_of(server, game))))
