"""Plays a little on a new site and prints its database as SQL, for test_compatibility.py.

    uv run python -m tests.hosting.make_dump [CHECKOUT] > tests/hosting/dumps/VERSION.sql

CHECKOUT is another version to play on, in which `uv sync` has been run.
Add a dump for a release that changes the schema. Never remake an old one: it stands for the
sites that already exist.
"""

import sys
import tempfile

from games.engine.grid import Grid
from games.engine.layout import Layout
from tests.boards import A, layout, winning_moves
from tests.hosting.databases import connect, query
from tests.hosting.playing import answer, score, send, signed_up
from tests.hosting.rooms import MEDIUM, begin_round, layout_of, room_of, state, win
from tests.replays import files
from tests.replays.takes import WON
from tests.servers import MANAGE, Caller, Server, manage_of
from tests.visitors import PASSWORD

GUEST_COOKIE = "guest".ljust(43, "0")
SCOUT_COOKIE = "scout".ljust(43, "0")
VISITOR_COOKIE = "visitor".ljust(43, "0")
PUPIL_COOKIE = "pupil".ljust(43, "0")
OPENING = "1 1 r; 3 3 m"
WINNING = ";".join(winning_moves(layout(A)))


def play(server):
    ada, grace, guest = signed_up(server, "Ada"), signed_up(server, "Grace"), Caller(server)
    guest.cookies["guest"] = GUEST_COOKIE

    won = ada.imported(A)
    ada.begin(won + "moves/", moves=WINNING)
    assert ada.get(won + "review.json").status == 200
    grace.begin(ada.begin(won + "challenge/"))
    grace.begin("/daily/")
    grace.begin("/games/new/", size="expert")

    for player in (ada, guest):
        saved, in_progress = player.imported(A), player.imported(A)
        for game in (saved, in_progress):
            assert send(player, game, OPENING, tab="old", number=1).status == 200
        player.begin(saved + "save/", name="For later")


def compete(server):
    """Results whose meaning a later version must keep."""
    late, early, friend = (signed_up(server, name) for name in ("late", "early", "friend"))
    for player in (early, late):
        win_a_ranked_game(server, player)

    lost = early.imported(A, rules="classic")
    early.begin(lost + "moves/", moves="8 1 r; 1 8 r")
    assert early.get(lost + "review.json").json()["loss"]
    again = early.begin(lost + "start-over/")
    early.begin(again + "moves/", moves=f"8 7 r; {WINNING}")
    link = early.begin(again + "challenge/")

    scout = Caller(server)
    scout.cookies["guest"] = SCOUT_COOKIE
    scout.begin(scout.begin(link) + "moves/", moves="8 1 r")
    attempt = friend.begin(link)
    friend.begin(attempt + "moves/", moves=WINNING)
    late.begin(late.begin(friend.begin(attempt + "challenge/")) + "moves/", moves=WINNING)


def do_more(server):
    """A race, a co-op game under way, puzzles and an upload."""
    host, visitor = signed_up(server, "host"), Caller(server)
    visitor.cookies["guest"] = VISITOR_COOKIE
    host.begin("/preferences/language/", language="es")
    race, co_op = (room_of([host, visitor], kind=kind) for kind in ("race", "co-op"))
    win(server, visitor, begin_round(host, visitor, race))
    host.begin(race + "end/")
    game = begin_round(host, visitor, co_op)
    visitor.begin(game + "moves/", moves=f"{MEDIUM.point(layout_of(server, game).mines[0])} m")

    assert answer(host, host.begin("/puzzles/next/"))["correct"]
    host.begin("/puzzles/next/")
    host.begin(host.imported(A, rules="classic") + "moves/", moves="8 1 r; 3 3 r")
    host.begin("/puzzles/next/", source="mine")
    assert host.upload(files.avf(WON)).json()["results"][0]["game"]


def leave_records(server):
    """Staff void a race's win, and an account that they dealt with is deleted.

    In the race, `cheat` comes before `honest` and a guest. `leaver` hosts a co-op game, joins it
    again as a guest on a phone, and signs in there.
    """
    server.env["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
    server.command("createsuperuser", "--noinput", "--username=chief", check=True)
    chief, pupil, phone = Caller(server), Caller(server), Caller(server)
    chief.begin("/accounts/login/", username="chief", password=PASSWORD)
    pupil.cookies["guest"] = PUPIL_COOKIE
    cheat, honest, leaver = (signed_up(server, name) for name in ("cheat", "honest", "leaver"))

    def void(game):
        ((pk,),) = query(server, f"SELECT id FROM games_game WHERE public_id = '{game[7:-1]}'")
        fields = {"action": "void_results", "_selected_action": pk, "confirmed": "yes"}
        chief.begin("/admin/games/game/", **fields)

    race = room_of([honest, cheat, leaver, pupil])
    win(server, cheat, voided := begin_round(honest, cheat, race))
    for player in (honest, leaver):
        win(server, player, state(player, race)["game"])
    pupil.begin(state(pupil, race)["game"] + "moves/", moves="1 1 m")
    honest.begin(race + "end/")
    void(voided)

    co_op = room_of([leaver, honest], kind="co-op")
    phone.begin(co_op + "join/", nickname="Leaver's phone")
    win(server, phone, begin_round(leaver, phone, co_op))
    phone.begin("/accounts/login/", username="leaver", password=PASSWORD)

    saved = leaver.imported(A)
    leaver.begin(saved + "save/", name="Leaver's save")
    leaver.begin(saved + "resume/")
    leaver.begin(saved + "moves/", moves=WINNING)
    void(saved)
    for (pk,) in query(
        server, "SELECT id FROM accounts_user WHERE username IN ('leaver', 'cheat')"
    ):
        fields = {"action": "make_reset_link", "_selected_action": pk}
        assert "/accounts/reset/" in chief.post("/admin/accounts/user/", **fields).text
    leaver.begin("/accounts/delete/", password=PASSWORD)


def race_on(server):
    """A room in its second round, in which `keeper` has moved, and `sleeper` and `idler` have not.

    `banned` won the first before `keeper`, and was then removed. The host renamed `sleeper`.
    """
    players = [signed_up(server, name) for name in ("keeper", "banned", "sleeper", "idler")]
    keeper, banned, sleeper, _idler = players
    race = room_of(players)
    win(server, banned, begin_round(keeper, banned, race))
    win(server, keeper, state(keeper, race)["game"])
    sleeper.begin(state(sleeper, race)["game"] + "moves/", moves="1 1 m")
    keeper.begin(race + "end/")
    keeper.begin(race + "players/2/remove/")
    keeper.begin(race + "players/3/", nickname="Dozy")
    keeper.begin(begin_round(keeper, keeper, race) + "moves/", moves="8 8 r")


def win_a_ranked_game(server, player):
    while True:
        game = player.begin("/games/new/", size="small")
        player.begin(game + "moves/", moves="4 4 r")
        ((bitmap,),) = query(server, "SELECT bitmap FROM games_board ORDER BY id DESC LIMIT 1")
        moves = winning_moves(Layout.unpack(Grid(8, 8), bitmap))
        player.post(game + "moves/", moves=";".join(moves))
        if score(player, game)["ranked"]:
            return


def main():
    program = manage_of(sys.argv[1]) if sys.argv[1:] else MANAGE
    limits = "small=1000000,medium=1000000"
    with tempfile.TemporaryDirectory() as folder:
        with Server(folder, program=program, MINESWEEPER_SPEED_LIMITS=limits) as server:
            play(server)
            compete(server)
            do_more(server)
            leave_records(server)
            race_on(server)
        with connect(server) as database:
            print(*database.iterdump(), sep="\n")


if __name__ == "__main__":
    main()
