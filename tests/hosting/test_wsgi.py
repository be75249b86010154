"""`minesweeper_site.wsgi` serves everything but the socket, on a server that is not ours."""

import sys

from tests.boards import A, layout, winning_moves
from tests.hosting.playing import score, send
from tests.servers import Caller
from tests.visitors import JSON

_SERVE = """
import sys
from wsgiref.simple_server import make_server
from minesweeper_site.wsgi import application
make_server("127.0.0.1", int(sys.argv[3].partition("=")[2]), application).serve_forever()
"""


def test_a_game_is_played_with_the_same_limits_and_proxy_settings(sites):
    program = (sys.executable, "-c", _SERVE)
    server = sites.prepared(program=program, MINESWEEPER_TRUSTED_PROXY="127.0.0.1").start()
    caller = Caller(server)
    game = caller.imported(A)
    first, *rest = winning_moves(layout(A))
    assert send(caller, game, first).status == 200
    assert caller.post(game + "hint/", JSON).json()["risk"] == 0
    assert send(caller, game, ";".join(rest)).status == 200
    assert score(caller, game)["status"] == "won"
    assert caller.get(game + "replay/").status == 200
    assert caller.get("/static/js/socket.js").status == 200
    assert caller.request("POST", game + "moves/", None, {"Content-Length": 10**6}).status == 413
    assert caller.post("/games/new/", {"X-Forwarded-Proto": "https"}).status == 403  # no Origin
    assert caller.get("/live/", {"Upgrade": "websocket", "Connection": "Upgrade"}).status == 426
