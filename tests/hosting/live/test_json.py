"""The socket with `?format=json`."""

import json

import pytest
from websockets.exceptions import InvalidStatus

from tests.boards import A
from tests.hosting.playing import score, send, signed_up
from tests.servers import Caller
from tests.visitors import JSON, PASSWORD


@pytest.fixture
def caller(server):
    caller = Caller(server)
    caller.get("/")
    return caller


def hear(line):
    return json.loads(line.hear())


def ask(line, **message):
    line.connection.send(json.dumps(message))
    return hear(line)


def without_clock(answer):
    return {name: value for name, value in answer.items() if name not in ("game", "ms", "stamp")}


def test_each_answer_is_what_the_route_gives(caller):
    posted, sent = caller.imported(A), caller.imported(A)
    with caller.socket(query="?format=json") as line:
        for move in ("2 2 set", "8 1 r", "3 3 m; 4 4 c", "1 6 r", "4 6 r; 7 6 r"):
            answer = ask(line, game=sent[7:-1], moves=move)
            by_route = caller.post(posted + "moves/", JSON, moves=move).json()
            assert (answer["game"], without_clock(answer)) == (sent[7:-1], without_clock(by_route))
    assert answer["status"] == "lost"


def test_a_game_is_started_played_and_followed(caller):
    with caller.socket(query="?format=json") as line:
        new = ask(line, new={"size": "square", "side": 20, "mines": 80, "cell": "5 5"})
        game, path = new["game"], f"/games/{new['game']}/"
        assert (new["width"], new["mines"], new["status"], new["ack"]) == (20, 80, "playing", 1)
        assert [5, 5, "0"] in new["cells"]
        assert score(caller, path)["revealed"] == len(new["cells"])
        x, y, _ = next(cell for cell in ask(line, game=game)["cells"] if cell[2] == "covered")
        send(caller, path, f"{x} {y} m")
        news = hear(line)
        assert (news["cells"], news["since"], news["ack"]) == ([[x, y, "marked"]], 1, None)
        caller.begin(path + "delete/")
        assert (gone := hear(line))["refused"] == 404
        assert gone["game"] == game


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        ({"new": "small"}, "JSON object"),
        ({"new": {}}, "Size: "),
        ({"new": {"size": ["small"]}}, "text or a whole number"),
        ({"new": {"size": "small", "cell": "0 0"}}, "off the board"),
        ({"room": "ABCDEF"}, "only games"),
        ({"number": "²" * 40}, "Name the game"),
    ],
)
def test_a_bad_message_is_refused_as_json(caller, message, reason):
    with caller.socket(query="?format=json") as line:
        answer = ask(line, **message)
    assert (answer["refused"], answer["game"], reason in answer["error"]) == (400, None, True)


@pytest.mark.parametrize("moves", ["9 9 r", ["1 1 r"]])
def test_a_refusal_names_its_move(caller, moves):
    game = caller.imported(A)[7:-1]
    with caller.socket(query="?format=json") as line:
        answer = ask(line, game=game, moves=moves, tab="bot", number=7)
    assert (answer["refused"], answer["game"], answer["number"]) == (400, game, 7)


def test_no_game_is_started_that_its_socket_could_not_play(server, caller):
    with Caller(server).socket(query="?format=json") as without_cookies:
        assert ask(without_cookies, new={"size": "small"})["refused"] == 403
    with caller.socket(query="?format=json") as line:
        caller.begin("/accounts/signup/", username="bot", password1=PASSWORD, password2=PASSWORD)
        assert ask(line, new={"size": "small"})["refused"] == 403


def test_where_guests_may_not_play_only_an_account_starts_a_game(sites):
    server = sites.prepared(MINESWEEPER_GUESTS="rooms").start()
    guest, member = Caller(server), signed_up(server, "ada")
    guest.get("/")
    for caller, status in ((guest, 403), (member, None)):
        with caller.socket(query="?format=json") as line:
            assert ask(line, new={"size": "small"}).get("refused") == status


def test_an_unknown_format_is_refused(caller):
    with pytest.raises(InvalidStatus) as refused:
        caller.socket(query="?format=xml")
    assert refused.value.response.status_code == 400
