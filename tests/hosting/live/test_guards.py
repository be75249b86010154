"""The socket is guarded as the routes are."""

import json
import re
import time
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from games.live import guards
from games.live.session import SIGNED_OUT
from minesweeper_site.common import limits
from minesweeper_site.hosting.server import LONGEST_MESSAGE_BYTES
from tests.boards import TWO_GUESSES, TWO_GUESSES_OTHERWISE, A
from tests.hosting.databases import connect, query
from tests.hosting.live.answers import timeless
from tests.hosting.playing import WIDE, eventually, fair_game, score, send, signed_up
from tests.servers import ROOT, Caller
from tests.visitors import PASSWORD


def refusal_of_handshake(caller, headers=None):
    with pytest.raises(InvalidStatus) as refused:
        caller.socket(headers)
    return refused.value.response


@pytest.mark.parametrize(
    "origin", ["", "null", "http://elsewhere.example", "http://127.0.0.1:1", "https://{host}"]
)
def test_a_socket_from_another_origin_is_refused(server, origin):
    origin = origin.format(host=server.url.removeprefix("http://"))
    refusal = refusal_of_handshake(Caller(server), {"Origin": origin})
    assert (refusal.status_code, b"Origin" in refusal.body) == (403, True)


def test_a_plain_request_is_told_what_a_proxy_must_do(guest):
    refusal = guest.get("/live/")
    assert (refusal.status_code, "Upgrade" in refusal.text) == (426, True)


@pytest.mark.parametrize("owned_by", ["member", "guest"])
def test_the_socket_serves_a_games_owner_and_nobody_else(server, owned_by):
    owner = signed_up(server, "owner") if owned_by == "member" else Caller(server)
    stranger, staff = (signed_up(server, f"{role}-{owned_by}") for role in ("stranger", "staff"))
    with connect(server) as database:
        database.execute(
            "UPDATE accounts_user SET is_staff = true, is_superuser = true "
            "WHERE username LIKE 'staff%'"
        )
    other_guest = Caller(server)
    other_guest.imported(A)
    others = [stranger, other_guest, Caller(server), staff]
    playing, published = owner.imported(A), owner.imported(A)
    send(owner, published, "3 3 r; 1 6 r; 4 6 r")
    owner.begin(published + "publish/")
    messages = [{}, {"version": 1}, {"moves": "1 1 m"}, {"moves": "1 1 m", "version": 1}]

    def answers(callers, game):
        """Several sockets each, so that some share a process, and its copy, with the owner's."""
        found = set()
        for caller in callers * 3:
            with caller.socket() as line:
                found |= {line.ask(game, **message).replace(game[7:-1], "") for message in messages}
        return found

    (no_such_game,) = answers(others, f"/games/{'a' * 14}/")
    assert 'data-refused="404"' in no_such_game
    with owner.socket() as line:
        assert line.ask(playing, moves="8 1 r")["ack"] == "1"
        assert line.ask(playing)["status"] == "playing"
        assert line.ask(published)["status"] == "lost"
        assert answers(others, playing) == answers(others, published) == {no_such_game}
    assert score(owner, playing)["clicks"] == 1
    owner.begin(published + "delete/")
    assert answers([owner], published) == {no_such_game}


@pytest.mark.parametrize("query", ["", "?format=json"])
def test_games_that_differ_only_in_hidden_mines_give_the_same_messages(server, query):
    def everything_heard(drawing):
        caller = Caller(server)
        game, heard = caller.imported(drawing), []
        with caller.socket(query=query) as player, caller.socket(query=query) as follower:
            heard.append(follower.ask(game))
            for move in ("8 1 r", "3 3 r", "1 8 set", "4 4 c", "2 8 q", "1 8 clear", "1 8 c"):
                heard += [player.ask(game, moves=move), follower.hear()]
            for route in ("hint/", "overlay/", "pause/", "resume/"):
                caller.begin(game + route)
                heard.append(follower.hear())
            heard += [player.ask(game, version=version) for version in (None, *range(12))]
        return [re.sub(rf'{game[7:-1]}|value="\w{{64}}"', "", timeless(each)) for each in heard]

    heard = everything_heard(A)
    assert heard == everything_heard(A.replace("*..*.*.*", ".**.*.*."))
    assert heard != everything_heard(A.replace("*..*..**", "*...*.**"))  # these ones are in sight


@pytest.mark.parametrize("query", ["", "?format=json"])
@pytest.mark.parametrize("start", ["fair", "strict"])
def test_so_do_fair_games_whether_or_not_the_mines_had_to_move(server, start, query):
    def everything_heard(drawing):
        caller = Caller(server)
        game, heard = fair_game(caller, drawing, start), []
        with caller.socket(query=query) as player, caller.socket(query=query) as follower:
            heard.append(follower.ask(game))
            for move in ("2 1 r", "1 1 set", *["8 8 r"] * (start == "strict")):
                heard += [player.ask(game, moves=move), follower.hear()]
            heard += [player.ask(game, version=version) for version in (None, *range(5))]
        return [re.sub(rf'{game[7:-1]}|value="\w{{64}}"', "", timeless(each)) for each in heard]

    assert everything_heard(TWO_GUESSES) == everything_heard(TWO_GUESSES_OTHERWISE)


def test_todays_daily_keeps_its_mines_from_the_socket_after_a_loss(server):
    caller = Caller(server)
    game = caller.begin("/daily/")
    everywhere = ";".join(f"{x} {y} r" for x in range(1, 17) for y in range(1, 17))
    with caller.socket() as player, caller.socket() as follower:
        follower.ask(game)
        heard = [player.ask(game, moves=everywhere), follower.hear(), player.ask(game)]
    assert {each["status"] for each in heard} == {"lost"}
    assert not any("mine" in each.cells.values() or "3BV<" in each for each in heard)
    with caller.socket(query="?format=json") as bot:
        states = {state for _x, _y, state in json.loads(bot.ask(game))["cells"]}
    assert ("hit" in states, "mine" in states) == (True, False)


def sign_out(caller, _name):
    caller.begin("/accounts/logout/")


def change_password_elsewhere(caller, name):
    elsewhere, new = Caller(caller.server), PASSWORD + " staple"
    elsewhere.begin("/accounts/login/", username=name, password=PASSWORD)
    fields = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    elsewhere.begin("/accounts/password/", **fields)


def deactivate(caller, name):
    with connect(caller.server) as database:
        database.execute(f"UPDATE accounts_user SET is_active = false WHERE username = '{name}'")


def delete_account(caller, _name):
    caller.begin("/accounts/delete/", password=PASSWORD)


def test_a_socket_ends_with_its_sign_in_and_no_other_does(server):
    assert guards.SECONDS_BETWEEN_SIGN_IN_CHECKS <= 2  # well within the 5 that are promised
    endings = [sign_out, change_password_elsewhere, deactivate, delete_account]
    callers = [signed_up(server, ending.__name__) for ending in endings]
    bystander = signed_up(server, "bystander")
    with ExitStack() as stack:
        lines = [stack.enter_context(caller.socket()) for caller in callers]
        staying = stack.enter_context(bystander.socket())
        for ending, caller in zip(endings, callers, strict=True):
            ending(caller, ending.__name__)
        for line in lines:
            with pytest.raises(ConnectionClosed) as closed:
                line.hear()
            assert closed.value.rcvd.code == SIGNED_OUT
        assert staying.ask(bystander.imported(A), moves="1 1 m")["ack"] == "1"


def test_a_message_far_past_the_limit_ends_the_socket(server):
    with Caller(server).socket() as line:
        line.connection.send("x" * (LONGEST_MESSAGE_BYTES + 1))
        with pytest.raises(ConnectionClosed):
            line.hear()


@pytest.fixture
def strict_server(sites, tmp_path):
    """Its limits are low enough to be met in a moment."""
    (tmp_path / "strict_settings.py").write_text(
        "from minesweeper_site.settings import *\nROOT_URLCONF = 'strict_urls'\n"
    )
    (tmp_path / "strict_urls.py").write_text(
        "from games.live import guards\nfrom minesweeper_site.urls import *\n"
        "guards.MOST_SOCKETS, guards.MESSAGES_IN_A_BURST, guards.MESSAGES_A_SECOND = 3, 10, 2\n"
    )
    path = f"{tmp_path}:{ROOT}"
    return sites.prepared(DJANGO_SETTINGS_MODULE="strict_settings", PYTHONPATH=path).start()


def test_a_client_has_only_so_many_sockets_and_messages(strict_server):
    guest, member = Caller(strict_server), signed_up(strict_server, "ada")
    game = guest.imported(WIDE)
    lines = [guest.socket() for _ in range(3)]
    for line in lines:
        line.ask(game, moves="100 30 q")
    refusal = refusal_of_handshake(Caller(strict_server))
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "10")
    member.socket().connection.close()

    answers = (lines[0].ask(game, moves=f"{x} 1 m") for x in range(1, 100))
    taken, refusal = next((n, answer) for n, answer in enumerate(answers) if answer["refused"])
    assert (refusal["refused"], refusal["retry-after"]) == ("429", "1")
    assert score(guest, game)["marks"] == taken >= 9
    time.sleep(1)
    assert lines[0].ask(game, moves="1 2 m")["ack"] == "1"

    for line in lines:
        line.connection.close()

    def reconnects():
        try:
            guest.socket().connection.close()
        except InvalidStatus:
            return False
        return True

    eventually(reconnects)


def test_moves_over_the_socket_count_against_their_limit(sites):
    server = sites.prepared().start()
    caller = Caller(server)
    game, hundred = caller.imported(A), ";".join(["1 1 m"] * 100)
    with caller.socket() as line:
        for _ in range(25):
            assert line.ask(game, moves=hundred)["ack"] == "100"
        ((used,),) = query(server, "SELECT used FROM hosting_usage WHERE key LIKE 'moves:%'")
        assert 1500 < used <= 2500
        with connect(server) as database:
            database.execute(f"UPDATE hosting_usage SET used = {limits.MOVES.most}")
        statuses = [line.ask(game, moves=hundred)["refused"] for _ in range(12)]
        assert statuses[-3:] == ["429"] * 3
        assert line.ask(game, moves="1 1 m")["refused"] == "429"
    assert send(caller, game, "1 1 m").status == 429
