"""The call on real sockets."""

import time

from games.live.calls import SECONDS_BETWEEN_FULL_READS
from games.live.session import MOST_SUBSCRIPTIONS
from tests.boards import A
from tests.hosting.databases import connect, query
from tests.hosting.playing import eventually
from tests.hosting.rooms import begin_round, follow_call, room_of, state, win
from tests.servers import Caller


def topic(room):
    return f"room:{room.split('/')[2]}"


def test_each_start_on_another_server_is_heard_without_waiting_for_a_full_read(sites):
    host, player = map(Caller, sites.started_pair())
    room = room_of([host, player])
    with player.socket() as line:
        first = follow_call(line)
        assert (first["topics"], "<dialog" in first) == (topic(room), False)
        waited = 0
        for _round in range(3):
            host.begin(room + "start/")
            began = time.monotonic()
            call = line.hear()
            waited += time.monotonic() - began
            assert f'href="{state(player, room)["game"]}"' in call
            host.begin(room + "end/")
            assert "<dialog" not in line.hear()
        assert waited < SECONDS_BETWEEN_FULL_READS


def test_the_call_ends_with_ones_game_and_the_topic_on_leaving(server):
    host, player = Caller(server), Caller(server)
    room = room_of([host, player])
    game = begin_round(host, player, room)
    with player.socket() as line:
        assert game in follow_call(line)
        win(server, player, game)
        after = line.hear()
        assert (after["topics"], game in after) == (topic(room), False)
        player.begin(room + "leave/")
        assert line.hear()["topics"] == ""


def test_a_socket_hears_of_what_is_joined_after_it_opened(server):
    player = Caller(server)
    player.get("/")
    with player.socket() as line:
        assert follow_call(line)["topics"] == ""
        room = room_of([player])
        assert line.hear()["topics"] == topic(room)


def test_a_silent_socket_keeps_its_player_present_and_nobody_else(sites):
    server = sites.prepared().start()
    player, visitor = Caller(server), Caller(server)
    room_of([player]), visitor.get("/")
    with visitor.socket() as idle, player.socket() as line:
        follow_call(idle), follow_call(line)
        ((owner,),) = query(server, "SELECT owner FROM games_presence")
        with connect(server) as database:
            database.execute("DELETE FROM games_presence")
        eventually(lambda: query(server, "SELECT owner FROM games_presence"))
        assert query(server, "SELECT owner FROM games_presence") == [(owner,)]


def test_many_games_do_not_crowd_the_call_out_and_it_speaks_the_sockets_language(server):
    player = Caller(server)
    room = room_of([player])
    with player.socket({"Accept-Language": "es"}) as line:
        refusal = follow_call(line, "yours")
        assert (refusal["refused"], refusal["call"]) == ("400", "yours")
        follow_call(line)
        for _game in range(MOST_SUBSCRIPTIONS + 1):
            line.ask(player.imported(A))
        player.begin(room + "start/")
        assert "Ir al tablero" in line.hear()
