"""The solver has processes of its own, with bounded queues and a limit by cost."""

import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from games.processes import BusyError
from games.services import solver_calls
from minesweeper_site.common import limits
from minesweeper_site.common.lanes import MAIN_LANE
from minesweeper_site.common.limits import Usage
from minesweeper_site.common.threads import THREADS_FOR_REQUESTS
from tests.boards import A
from tests.hosting.databases import query
from tests.hosting.playing import answer, eventually, score, send
from tests.servers import Caller, children_of
from tests.views.reading import words
from tests.visitors import BROWSER, HTMX, JSON

CALLS = "SELECT used FROM hosting_usage WHERE key = 'solver calls:127.0.0.1'"

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it finds processes in /proc")


def solvers_of(server):
    """The one for play, and the heavy one if it has started."""
    solvers = (pid for worker in children_of(server.process.pid) for pid in children_of(worker))
    return sorted(solvers, key=lambda pid: os.getpriority(os.PRIO_PROCESS, pid))


@contextmanager
def stopped(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except FileNotFoundError:
        return False


@needs_linux
def test_play_goes_on_while_heavy_work_is_stuck_and_none_of_that_is_refused(sites):
    server = sites.prepared().start()
    caller = Caller(server)
    game, other = caller.imported(A), caller.imported(A)
    send(caller, game, "8 1 r")
    caller.post(game + "hint/", JSON)
    before = query(server, CALLS)
    with ThreadPoolExecutor(40) as pool, caller.socket() as line, stopped(solvers_of(server)[1]):
        hints = [pool.submit(caller.post, game + "hint/", JSON) for _ in range(40)]
        eventually(lambda: query(server, CALLS) > before)
        for _ in range(5):
            no_guess = caller.begin("/games/new/", size="small", start="no-guess")
            assert line.ask(no_guess, moves="4 4 r")["ack"] == "1"
            assert send(caller, other, "3 3 m").status == 200
        assert not any(hint.done() for hint in hints)
    assert [hint.result().status for hint in hints] == [200] * 40


@needs_linux
def test_large_boards_hold_few_request_threads_and_not_the_solver_of_play(sites):
    server = sites.prepared().start()
    caller, most = Caller(server), solver_calls.HEAVY_SOLVER.most_waiting
    large = {"size": "square", "side": 30, "mines": 90, "start": "no-guess"}
    send(caller, caller.begin("/games/new/", **large), "4 4 r")
    players = [Caller(server) for _ in range(most + 1)]
    games = [player.begin("/games/new/", **large) for player in players]
    with ThreadPoolExecutor(most + 1) as pool, stopped(solvers_of(server)[1]):
        starts = [pool.submit(send, *each, "4 4 r") for each in zip(players, games, strict=True)]
        refused = next(as_completed(starts)).result()
        assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
        assert "solver is busy" in refused.text
        usual = caller.begin("/games/new/", size="expert", start="no-guess")
        assert send(caller, usual, "4 4 r").status == 200
    assert [start.result().status for start in starts].count(200) == most


def test_waiting_for_the_solvers_leaves_threads_free_and_one_address_cannot_fill_the_line():
    solvers = (solver_calls.SOLVER, solver_calls.HEAVY_SOLVER)
    assert sum(solver.most_waiting for solver in solvers) < THREADS_FOR_REQUESTS
    assert MAIN_LANE.turns.for_an_address < solver_calls.SOLVER.most_waiting


@needs_linux
def test_a_class_that_starts_no_guess_games_over_sockets_waits_and_is_not_refused(sites):
    server = sites.prepared().start()
    pupils = [Caller(server) for _ in range(20)]
    games = [pupil.begin("/games/new/", size="small", start="no-guess") for pupil in pupils]
    with ExitStack() as stack:
        lines = [stack.enter_context(pupil.socket()) for pupil in pupils]
        with stopped(solvers_of(server)[0]):
            for line, game in zip(lines, games, strict=True):
                line.send(game, moves="4 4 r")
            eventually(lambda: query(server, CALLS) == [(MAIN_LANE.turns.for_an_address,)])
        assert [line.hear()["ack"] for line in lines] == ["1"] * 20


def test_a_class_that_answers_puzzles_at_once_is_not_refused(sites):
    server = sites.prepared().start()
    pupils = [Caller(server) for _ in range(40)]
    puzzles = [pupil.begin("/puzzles/next/") for pupil in pupils]
    with ThreadPoolExecutor(40) as pool:
        assert all(verdict["correct"] for verdict in pool.map(answer, pupils, puzzles))


@needs_linux
def test_a_solver_that_dies_is_replaced_and_none_outlives_its_worker(sites):
    server = sites.prepared().start()
    caller = Caller(server)
    game = caller.begin("/games/new/", size="expert", start="no-guess")
    os.kill(dead := solvers_of(server)[0], signal.SIGKILL)
    eventually(lambda: not is_running(dead))
    assert send(caller, game, "8 1 r").status == caller.post(game + "hint/", JSON).status == 200
    for_play, heavy = solvers_of(server)
    os.kill(children_of(server.process.pid)[-1], signal.SIGKILL)
    eventually(lambda: not (is_running(for_play) or is_running(heavy)))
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
