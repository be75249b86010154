"""Moves over the socket, on a real server."""

import json
import re

import pytest

from games.formats.maps import write_layout
from tests.boards import A, layout, winning_moves
from tests.hosting.databases import connect, query
from tests.hosting.live.answers import timeless
from tests.hosting.playing import WIDE, score, send, signed_up
from tests.servers import Answer, Caller
from tests.visitors import at_once, cell_states
from tests.whole_games import seeded_games


@pytest.fixture
def caller(server):
    return Caller(server)


@pytest.fixture
def game(caller):
    return caller.imported(A)


@pytest.fixture
def line(caller, game):
    with caller.socket() as line:
        yield line


def comparable(html):
    """Without what differs between any two replies: the game's ID, the time and CSRF's mask."""
    html = re.sub(r' data-game="\w+"|value="\w{64}"|/games/\w{14}/', "", timeless(html))
    return re.sub(r"[\d,.]+ s\b|(?<=3BV/s</dt><dd > )\S+", "", html)


@pytest.mark.parametrize(
    "moves",
    [
        ["2 2 set", "8 1 r", "3 3 m; 4 4 c", "1 6 r", "1 8 q", "4 6 r; 7 6 r"],
        ["1 1 clear", *winning_moves(layout(A))],
    ],
    ids=["lost", "won"],
)
def test_each_answer_is_what_the_route_gives_htmx(server, moves):
    posting, talking = Caller(server), Caller(server)
    posted, talked = posting.imported(A), talking.imported(A)
    with talking.socket() as line:
        for version, move in enumerate(moves):
            fields = {"tab": "t", "number": 10 * version + 1, "version": version}
            answer = line.ask(talked, moves=move, **fields)
            assert answer["game"] == talked.split("/")[2]
            assert comparable(answer) == comparable(send(posting, posted, move, **fields).text)
    assert answer["status"] in ("won", "lost")


def test_a_whole_expert_game_is_won_and_stored_as_it_was_played(server):
    caller, whole = signed_up(server, "expert"), seeded_games()[-1]
    game = caller.begin("/games/import/", text=write_layout(whole.layout))
    page = cell_states(caller.get(game).text)
    with caller.socket() as line:
        for number, move in enumerate(whole.moves, 1):
            answer = line.ask(game, moves=str(move), tab="t", number=number, version=number - 1)
            assert answer["ack"] == str(number)
            page |= answer.cells
    result = score(caller, game)
    assert (result["status"], result["wins"], result["bbbv"]) == ("won", 1, whole.bbbv)
    assert page == cell_states(caller.get(game).text)
    (stored,) = caller.get("/accounts/data.json").json()["games"]
    assert [move for _, move in stored["moves"]] == list(map(str, whole.moves))


def test_a_move_is_stored_before_it_is_acknowledged(server, game, line):
    where = f"FROM games_game WHERE public_id = '{game.split('/')[2]}'"
    line.ask(game, moves="1 1 m")
    with connect(server) as other:
        other.execute(f"BEGIN{'' if 'DATABASE_URL' in server.env else ' IMMEDIATE'}")
        other.execute(f"UPDATE games_game SET name = name WHERE id = (SELECT id {where})")
        line.send(game, moves="2 1 m")
        with pytest.raises(TimeoutError):
            line.hear(timeout=0.3)
    assert line.hear().cells == {(2, 1): "marked"}
    assert query(server, f"SELECT marks {where}") == [(2,)]


def test_moves_keep_their_numbers_across_the_socket_and_the_route(caller, game, line):
    assert line.ask(game, moves="1 1 m", tab="t", number=1)["ack"] == "1"
    assert Answer(send(caller, game, "1 1 m; 2 1 m", tab="t", number=1).text)["ack"] == "2"
    assert line.ask(game, moves="2 1 m", tab="t", number=2)["ack"] == "2"
    assert line.ask(game, moves="2 1 m; 3 1 m", tab="t", number="2", ages=[5, 0])["ack"] == "3"
    assert line.ask(game, moves="3 1 m", tab="t", number=3).cells == {}
    assert (score(caller, game)["clicks"], score(caller, game)["marks"]) == (3, 3)


def send_without_waiting(line, game, moves, first=1, tab="t"):
    for number, move in enumerate(moves, first):
        after = {"after": number - 1} if number > first else {}
        line.send(game, moves=move, tab=tab, number=number, **after)


def test_moves_in_flight_are_made_in_order_and_once(caller, game, line):
    moves = [f"{x} 1 m" for x in (1, 2, 1, 3, 2, 1) * 5]
    for _ in range(2):
        send_without_waiting(line, game, moves)
    assert [line.hear()["ack"] for _ in moves * 2] == [str(n) for n in range(1, 31)] * 2
    assert (score(caller, game)["clicks"], score(caller, game)["marks"]) == (30, 2)


def test_a_refusal_keeps_the_moves_before_it_and_lets_none_overtake_it(caller, game, line):
    send_without_waiting(line, game, ["1 1 m", "2 1 m", "9 9 m", "4 1 m", "5 1 m"])
    answers = [line.hear() for _ in range(5)]
    assert [each["ack"] or each["refused"] for each in answers] == ["1", "2", "400", "409", "409"]
    assert (answers[-1]["event"], score(caller, game)["marks"]) == ("out-of-order", 2)
    send_without_waiting(line, game, ["4 1 m", "5 1 m"], first=4)
    assert [line.hear()["ack"] for _ in range(2)] == ["4", "5"]
    assert score(caller, game)["marks"] == 4


def test_two_tabs_with_moves_in_flight_each_end_with_the_whole_board(caller):
    game = caller.imported(WIDE)

    def mark_a_row(y):
        with caller.socket() as line:
            answer = line.ask(game)
            cells = answer.cells
            send_without_waiting(line, game, [f"{x} {y} m" for x in range(1, 41)], tab=f"row{y}")
            while answer["version"] != "80":
                version, answer = answer["version"], line.hear()
                assert answer["since"] == version
                cells |= answer.cells
        return cells

    first, second = at_once([lambda: mark_a_row(1), lambda: mark_a_row(2)])
    assert first == second == cell_states(caller.get(game).text)
    assert score(caller, game)["marks"] == 80


def test_a_stale_version_gets_every_cell(game, line):
    line.ask(game, moves="1 1 m")
    assert len(line.ask(game, moves="2 1 m", version=0).cells) == 64


@pytest.mark.parametrize(
    ("route", "status"), [("pause/", "409"), ("start-over/", "409"), ("delete/", "404")]
)
def test_the_servers_copy_of_a_game_never_outvotes_the_database(caller, game, line, route, status):
    line.ask(game, moves="8 1 r")
    caller.begin(game + route)
    assert line.ask(game, moves="1 6 m")["refused"] == status


def test_a_game_that_was_resumed_elsewhere_takes_moves_again(caller, game, line):
    line.ask(game, moves="8 1 r", tab="t", number=1)
    caller.begin(game + "pause/")
    assert line.ask(game, moves="8 1 r", tab="t", number=1).cells == {}  # and now it knows
    assert line.ask(game, moves="1 6 m")["event"] == "paused"
    caller.begin(game + "resume/")
    assert line.ask(game, moves="1 6 m").cells == {(1, 6): "marked"}


def test_a_guests_socket_loses_its_games_when_the_guest_signs_up(caller, game, line):
    line.ask(game, moves="1 1 m")
    caller.begin("/accounts/signup/", username="moved", password1="x7-q9-z3", password2="x7-q9-z3")
    assert line.ask(game, moves="2 1 m")["refused"] == "404"
    assert score(caller, game)["marks"] == 1


def test_a_no_guess_board_is_laid_or_refused_as_the_route_does_it(caller, line):
    laid = caller.begin("/games/new/", size="expert", start="no-guess")
    assert line.ask(laid, moves="9 9 r").cells[9, 9] == "0"
    dense = caller.begin("/games/new/", size="square", side=5, mines=12, start="no-guess")
    with connect(caller.server) as database:
        database.execute("UPDATE games_board SET mine_count = 20 WHERE width = 5")
    refusal = line.ask(dense, moves="3 3 r")
    assert (refusal["refused"], refusal["event"]) == ("409", "offer-ordinary")


MALFORMED = [
    ("", 400),
    ("{", 400),
    ("[]", 400),
    ("null", 400),
    (b"\xff\xfe\x00", 400),
    ("[" * 20_000, 400),
    ('{"version": ' + "9" * 9000 + "}", 400),
    ("{}", 400),
    ({"game": "nothing"}, 404),
    ({"game": "a\0"}, 404),
    ({"game": "a" * 14}, 404),
    ({"game": ["a"]}, 400),
    ({"moves": ""}, 400),
    ({"moves": ["1 1 r"]}, 400),
    ({"moves": "9 9 r"}, 400),
    ({"moves": "1 1 m; \ud800"}, 400),
    ({"moves": "1 1 m;" * 501}, 400),
    ({"moves": "1 1 m", "tab": "t"}, 400),
    ({"moves": "1 1 m", "after": 3}, 400),
    ({"moves": "1 1 m", "tab": "t", "number": -1}, 400),
    ({"moves": "1 1 m", "tab": "t", "number": True}, 400),
    ({"moves": "1 1 m", "tab": "t", "number": 1.5}, 400),
    ({"moves": "1 1 m", "tab": "t", "number": '"><script>'}, 400),
    ({"moves": "<script>"}, 400),
    ({"version": 10**30}, 400),
    ({"moves": "1 1 m", "padding": "x" * 33_000}, 413),
]


def test_a_malformed_message_is_refused_and_harms_no_other_players_moves(
    server, caller, game, line
):
    def misbehave():
        for message, status in MALFORMED:
            is_raw = not isinstance(message, dict)
            line.connection.send(
                message if is_raw else json.dumps({"game": game.split("/")[2], **message})
            )
            answer = line.hear()
            assert answer["refused"] == str(status), message
            assert re.fullmatch("<p[^<>]*>[^<>]+</p>", answer)

    def play():
        other = Caller(server)
        own = other.imported(WIDE)
        with other.socket() as socket:
            for x in range(1, 61):
                assert socket.ask(own, moves=f"{x} 1 m").cells == {(x, 1): "marked"}

    at_once([misbehave, play, play, play])
    assert line.ask(game, moves="1 1 m").cells == {(1, 1): "marked"}
    assert score(caller, game)["clicks"] == 1
    assert "Traceback" not in server.log.read_text()
