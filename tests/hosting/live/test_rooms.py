"""Rooms on real servers: their sockets, several processes at once, and backups."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Barrier

from games.engine.minefield import Minefield
from games.engine.rules import Rules
from games.formats.moves import read_moves
from games.rooms.live import MAX_WATCHERS
from minesweeper_site.hosting.server import allow_many_sockets
from tests.benchmarks.load.wire import Browser
from tests.boards import winning_moves
from tests.hosting.databases import connect, query
from tests.hosting.playing import score
from tests.hosting.rooms import MEDIUM, follow_call, layout_of, room_of, state, wait_out_countdown
from tests.servers import Caller

LATEST = "id = (SELECT max(id) FROM rooms_round)"
COUNTS = {"number", "place", "name", "is_account", "status", "percent", "hits", "figure"}
CALL_DATA = {"call", "topics", "styles", "topic", "key", "starts-in", "before-start", "after-start"}


def follow(line, room, **fields):
    line.connection.send(json.dumps({"room": room.split("/")[2], **fields}))
    return line.hear()


def until(line, condition):
    """Every message up to the first that meets it."""
    heard = [line.hear()]
    while not condition(heard[-1]):
        heard.append(line.hear())
    return heard


@contextmanager
def countdown_held(server):
    """So that a slow machine is still in it."""
    ((starts_at,),) = query(server, f"SELECT starts_at FROM rooms_round WHERE {LATEST}")
    with connect(server) as database:
        database.execute(f"UPDATE rooms_round SET starts_at = ends_at WHERE {LATEST}")
        yield
        database.execute(f"UPDATE rooms_round SET starts_at = '{starts_at}' WHERE {LATEST}")


def figures(message):
    return json.loads(re.search("<i>(.*?)</i>", message)[1])


def test_eight_players_on_two_servers_end_on_one_board_that_replays(sites):
    servers = sites.started_pair()
    callers = [Caller(servers[number % 2]) for number in range(8)]
    room = room_of(callers, kind="co-op", health=9)
    game = callers[0].begin(room + "start/")
    wait_out_countdown(callers[1], room)
    layout, gate = layout_of(servers[0], game), Barrier(8)
    mine, *others = map(MEDIUM.point, layout.mines)
    *reveals, last = winning_moves(
        layout, "".join(callers[0].get(game + "map.txt").text.split()[1:])
    )
    moves = [
        [f"{mine} r", *reveals[n::4], *(f"{each} set" for each in others[n::8])] for n in range(8)
    ]

    def play(caller, own_moves):
        """Keeps its board as a page does, from what the socket tells it and nothing else."""
        with caller.socket() as line:
            heard = [line.ask(game)]
            for number, move in enumerate(own_moves, 1):
                if number < 3:
                    gate.wait()
                line.send(game, moves=move, tab="same", number=number, version=heard[-1]["version"])
                heard += until(line, lambda each: each["ack"] or each["refused"])
                assert heard[-1]["ack"] == str(number)
            if gate.wait() == 0:
                caller.begin(game + "moves/", moves=last)
            heard += until(line, lambda each: each["status"] == "won")
        assert [each["since"] for each in heard[1:]] == [each["version"] for each in heard[:-1]]
        return {point: shown for each in heard for point, shown in each.cells.items()}

    with ThreadPoolExecutor(8) as pool:
        boards = list(pool.map(play, callers, moves))
    assert all(board == boards[0] for board in boards)

    stored = query(servers[0], "SELECT x, y, action, author FROM games_move ORDER BY number")
    field = Minefield.on(layout, Rules(9))
    for x, y, action, _author in stored:
        field.apply(*read_moves(f"{x} {y} {action}", MEDIUM))
    assert query(servers[1], "SELECT cells FROM games_game") == [(field.cells,)]
    assert (field.won, score(callers[3], game)["health"]) == (True, 8)
    for author, own_moves in enumerate(moves, 1):
        made = [(x, y) for x, y, _action, by in stored[:-1] if by == author]
        assert made == [tuple(map(int, move.split()[:2])) for move in own_moves]
    assert sum(each["hits"] for each in state(callers[5], room)["players"]) == 1


def test_until_a_race_ends_the_socket_tells_only_counts_and_ones_own_cells(server):
    host, loser, winner, _watcher = callers = [Caller(server) for _ in range(4)]
    room, pages = room_of(callers[:3], rules="classic"), ("room", "game", "screen", "boards")
    with ExitStack() as stack:
        lines = [(stack.enter_context(each.socket()), page) for each in callers for page in pages]
        called = [stack.enter_context(each.socket()) for each in callers]
        calls = [[follow_call(line)] for line in called]
        host.begin(room + "start/")
        with countdown_held(server):
            for line, told in zip(called[:3], calls, strict=False):
                told += until(line, lambda each: "<dialog" in each)
            heard = [follow(line, room, page=page) for line, page in lines]
            lost, won = (state(each, room)["game"] for each in (loser, winner))
            own = stack.enter_context(loser.socket())
            assert set(own.ask(lost).cells.values()) == {"covered"}
            assert own.ask(lost, moves="1 1 r")["refused"] == "409"
            assert own.ask(won)["refused"] == "404"
        opening = own.hear()
        layout = layout_of(server, lost)
        mine = MEDIUM.point(layout.mines[0])
        ending = own.ask(lost, moves=f"{mine} r")
        assert (ending["status"], ending.cells) == ("lost", {mine: "hit"})
        winner.begin(won + "moves/", moves=";".join(winning_moves(layout)))
        for line, _page in lines:
            heard += until(
                line, lambda each: {"won", "lost"} <= {row[4] for row in figures(each)["rows"]}
            )
        everything = own.ask(lost)
        assert {at for at, shown in everything.cells.items() if shown != "covered"} == {
            *opening.cells,
            mine,
        }
        assert "3BV" not in ending + everything

        for message in heard:
            assert "data-state" not in message
            assert figures(message)["boards"] == figures(message)["pointers"] == []
            shared = figures(message)
            wait = shared.pop("wait", "")
            assert re.fullmatch(r"(Waiting up to 30 seconds for \d players? to begin)?", wait)
            assert set(shared) == {"rows", "boards", "width", "health", "pointers"}
            assert all(len(row) == len(COUNTS) for row in figures(message)["rows"])
            assert set(re.findall(r"/games/\w+/", message)) <= {message["play"]}
        for caller, line, told in zip(callers, called, calls, strict=True):
            if caller in (loser, winner):
                told += until(line, lambda each: "<dialog" not in each)
            everything = "".join([*told, follow_call(line)])
            assert set(re.findall(r"/games/\w+/", everything)) == {state(caller, room)["game"]} - {
                None
            }
            assert set(re.findall(r"data-([\w-]+)", everything)) <= CALL_DATA
        host.begin(room + "end/")
        assert until(own, lambda each: "mine" in each.cells.values())


def test_the_opening_and_the_limit_reach_a_socket_with_nobody_asking(server):
    caller = Caller(server)
    room = room_of([caller])
    game = caller.begin(room + "start/")
    with connect(server) as database:  # the shortest limit is a minute
        database.execute(f"UPDATE rooms_round SET ends_at = starts_at WHERE {LATEST}")
    with caller.socket() as line:
        assert line.ask(game)["status"] == "ready"
        assert until(line, lambda each: each["status"] == "given-up")


def test_a_panel_is_sent_only_to_a_page_that_lacks_it(server):
    host = Caller(server)
    room = room_of([host])
    with Caller(server).socket() as line:
        first = follow(line, room)
        assert "Player 1" in first
        assert "Player 1" not in follow(line, room, version=first["version"])
        Caller(server).begin(room + "join/", nickname="Newcomer")
        assert "Newcomer" in line.hear()
        refusals = [follow(line, "/rooms/CCCCCC/"), follow(line, room, page="x")]
        assert [(each["refused"], each["room"]) for each in refusals] == [
            ("404", "CCCCCC"),
            ("400", room[7:-1]),
        ]


def test_a_room_takes_a_thousand_watchers_and_then_still_its_players(sites):
    allow_many_sockets()
    server = sites.prepared().start()
    room = room_of([host := Caller(server)])

    async def fill():
        watchers = [await Browser(server).open_socket() for _ in range(MAX_WATCHERS)]
        for each in watchers:
            each.send(json.dumps({"room": room[7:-1]}))
            await each.receive()
        with Caller(server).socket() as late, host.socket() as own:
            answers = follow(late, room)["refused"], follow(own, room)["status"]
        for each in watchers:
            each.close()
        return answers

    with ThreadPoolExecutor(1) as pool:  # Playwright may have a loop running in this thread
        assert pool.submit(asyncio.run, fill()).result() == ("429", "lobby")


def test_a_backup_from_mid_round_goes_on_where_it_was(sites, tmp_path):
    server = sites.prepared().start()
    ann, bo = Caller(server), Caller(server)
    room = room_of([ann, bo], kind="co-op")
    game = ann.begin(room + "start/")
    wait_out_countdown(bo, room)
    first, second, *_ = map(MEDIUM.point, layout_of(server, game).mines)
    bo.begin(game + "moves/", moves=f"{first} set")
    server.command("backup", str(tmp_path / "backup"), check=True)
    ann.begin(room + "end/")
    server.stop()
    server.command("restore", str(tmp_path / "backup"), check=True)
    server.start()
    ann.begin(game + "moves/", moves=f"{second} r")
    assert [(each["marks"], each["hits"]) for each in state(bo, room)["players"]] == [
        (0, 1),
        (1, 0),
    ]


def test_each_socket_hears_of_a_room_in_its_own_language(server):
    room = room_of([caller := Caller(server)])
    for language, heading in (("es", "1 jugador"), ("zh", "1 名玩家"), ("en", "1 player")):
        with caller.socket({"Accept-Language": language}) as line:
            assert heading in follow(line, room)
