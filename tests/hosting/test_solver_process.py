"""The solver has a process of its own, with a bounded queue and a limit by cost."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import pytest

from games.services import solver_calls
from minesweeper_site.common import limits
from minesweeper_site.common.limits import Usage
from minesweeper_site.common.processes import BusyError
from tests.boards import A
from tests.hosting.playing import eventually, score, send
from tests.servers import Caller, children_of
from tests.views.reading import words
from tests.visitors import BROWSER, HTMX, JSON

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it finds processes in /proc")


def solver_of(server):
    (solver,) = (pid for worker in children_of(server.process.pid) for pid in children_of(worker))
    return solver


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except FileNotFoundError:
        return False


@needs_linux
def test_moves_go_on_while_the_solver_is_stuck_and_a_full_queue_is_a_503(sites):
    server = sites.prepared().start()
    caller = Caller(server)
    game, other = caller.imported(A), caller.imported(A)
    no_guess = caller.begin("/games/new/", size="small", start="no-guess")
    send(caller, game, "8 1 r")
    os.kill(solver := solver_of(server), signal.SIGSTOP)
    with ThreadPoolExecutor(solver_calls.MOST_WAITING + 1) as pool, caller.socket() as line:
        try:
            asked = range(solver_calls.MOST_WAITING + 1)
            hints = [pool.submit(caller.post, game + "hint/", JSON) for _ in asked]
            refused = next(as_completed(hints)).result()
            assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
            assert "solver is busy" in refused.json()["error"]
            assert line.ask(no_guess, moves="4 4 r")["refused"] == "503"
            assert line.ask(other, moves="8 1 r")["ack"] == "1"
            assert send(caller, other, "3 3 m").status == 200
        finally:
            os.kill(solver, signal.SIGCONT)
        assert [hint.result().status for hint in hints].count(200) == solver_calls.MOST_WAITING
        assert line.ask(no_guess, moves="4 4 r")["ack"] == "1"


@needs_linux
def test_a_solver_that_dies_is_replaced_and_none_outlives_its_worker(sites):
    server = sites.prepared().start()
    caller = Caller(server)
    game = caller.imported(A)
    send(caller, game, "8 1 r")
    os.kill(solver_of(server), signal.SIGKILL)
    assert [caller.post(game + "hint/", JSON).status for _ in range(2)] == [503, 200]
    solver = solver_of(server)
    os.kill(children_of(server.process.pid)[-1], signal.SIGKILL)
    eventually(lambda: not is_running(solver))
    assert score(caller, game)["status"] == "playing"


@pytest.fixture
def busy_solver(monkeypatch):
    def refuse(_work):
        raise BusyError

    return lambda: monkeypatch.setattr(solver_calls.SOLVER, "run", refuse)


@pytest.mark.parametrize("headers", [JSON, BROWSER], ids=["script", "no script"])
def test_a_hint_that_the_solver_was_too_busy_for_costs_no_ranking(guest, busy_solver, headers):
    game = guest.started()
    busy_solver()
    assert game.post("hint/", headers).status_code == 503
    assert game.score["ranked"]


@pytest.mark.parametrize("headers", [HTMX, BROWSER], ids=["script", "no script"])
@pytest.mark.parametrize(
    ("route", "shown"), [("hint/", "Reveal"), ("why/", "a mine"), ("overlay/", "%")]
)
def test_help_is_worked_out_and_charged_once(guest, monkeypatch, headers, route, shown):
    game, calls = guest.imported(A, "8 1 r; 3 3 r"), []

    def timed(function, *arguments):
        calls.append(function)
        return function(*arguments), 0

    monkeypatch.setattr(solver_calls, "timed", timed)
    response = guest.post(game.url + route, headers=headers, follow=True)
    if (route, headers) == ("overlay/", HTMX):
        response = game.get("risks/")
    assert shown in words(response)
    assert (len(calls), Usage.objects.get(key="solver calls:127.0.0.1").used) == (1, 1)


def test_the_last_hint_within_the_limit_is_shown_and_a_reload_is_charged(guest):
    game = guest.imported(A, "8 1 r")
    limits.SOLVER_CALLS.spend("127.0.0.1", limits.SOLVER_CALLS.most - 1)
    url = game.post("hint/", BROWSER).url
    assert "Too many solver calls" not in words(guest.text(url))
    assert "Too many solver calls" in words(guest.text(url))


@pytest.mark.parametrize("route", ["hint/", "why/", "overlay/"])
def test_help_that_is_refused_at_the_limit_is_not_recorded(guest, route):
    game = guest.imported(A, "8 1 r; 3 3 r")
    limits.SOLVER_CALLS.spend("127.0.0.1", limits.SOLVER_CALLS.most)
    assert game.post(route, BROWSER).status_code == 429
    assert not game.stored.hinted


def test_pages_open_without_a_busy_solver(guest, busy_solver):
    lost, with_risks = guest.imported().lose(), guest.imported(A, "8 1 r").then("overlay/")
    busy_solver()
    assert "You lost" in words(lost.page)
    assert "solver is busy" in words(lost.get("replay/"))
    assert "solver is busy" in words(with_risks.page)


@pytest.mark.parametrize(("seconds", "calls"), [(0, 1), (0.01, 1), (0.011, 3), (0.25, 481)])
def test_each_millisecond_past_the_tenth_counts_as_two_calls(guest, solver_takes, seconds, calls):
    solver_takes(seconds=seconds)
    guest.imported(A, "8 1 r").post("hint/", JSON)
    assert Usage.objects.get(key="solver calls:127.0.0.1").used == calls


def test_a_long_search_is_charged_for_its_time_even_if_it_finds_no_board(
    guest, time, solver_takes, monkeypatch
):
    def lay(*_terms):
        raise solver_calls.NoBoardError("None found.")

    solver_takes(seconds=1.2)
    monkeypatch.setattr(solver_calls, "lay", lay)
    game = guest.new("square", side=100, mines=4900, start="no-guess")
    statuses = [game.send("50 50 r").status_code for _ in range(20)]
    assert Usage.objects.get(key="solver calls:127.0.0.1").used >= limits.SOLVER_CALLS.most
    # A minute's allowance is this many seconds of the solver.
    assert 1.2 * statuses.count(409) == pytest.approx(15, abs=1.2)
    assert statuses[-1] == 429
