"""Plays a little on a new site and prints its database as SQL, for test_compatibility.py.

    uv run python -m tests.hosting.make_dump > tests/hosting/dumps/VERSION.sql

Add a dump for a release that changes the schema. Never remake an old one: it stands for the
sites that already exist.
"""

import tempfile

from tests.boards import A, layout, winning_moves
from tests.hosting.databases import connect
from tests.hosting.playing import send, signed_up
from tests.servers import Caller, Server

GUEST_COOKIE = "guest".ljust(43, "0")
OPENING = "1 1 r; 3 3 m"


def play(server):
    ada, grace, guest = signed_up(server, "Ada"), signed_up(server, "Grace"), Caller(server)
    guest.cookies["guest"] = GUEST_COOKIE

    won = ada.imported(A)
    ada.begin(won + "moves/", moves=";".join(winning_moves(layout(A))))
    assert ada.get(won + "review.json").status == 200
    grace.begin(ada.begin(won + "challenge/"))
    grace.begin("/daily/")
    grace.begin("/games/new/", size="expert")

    for player in (ada, guest):
        saved, in_progress = player.imported(A), player.imported(A)
        for game in (saved, in_progress):
            assert send(player, game, OPENING, tab="old", number=1).status == 200
        player.begin(saved + "save/", name="For later")


def main():
    with tempfile.TemporaryDirectory() as folder:
        with Server(folder) as server:
            play(server)
        with connect(server) as database:
            print(*database.iterdump(), sep="\n")


if __name__ == "__main__":
    main()
