"""Whatever happens to a child process, its next call is answered."""

import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from games.formats.replays import reading
from games.formats.replays.signatures import Format
from games.processes import BusyError, ChildProcess, DiedError
from tests.hosting.playing import eventually
from tests.replays import files
from tests.replays.reading import refusal
from tests.replays.takes import WON


@pytest.fixture
def process():
    yield (process := ChildProcess(seconds=60, megabytes=256, most_waiting=2))
    process.stop()


def test_one_child_serves_call_after_call(process):
    assert process.run(os.getpid) == process.run(os.getpid) != os.getpid()


def test_what_the_work_prints_does_not_spoil_its_answer(process):
    assert process.run(partial(os.write, 1, b"noise")) == 5


def test_an_error_arrives_with_its_traceback_and_the_child_lives_on(process):
    child = process.run(os.getpid)
    with pytest.raises(ZeroDivisionError) as caught:
        process.run(partial(divmod, 1, 0))
    assert "Traceback" in caught.value.__notes__[0]
    assert process.run(os.getpid) == child


def test_a_child_imports_only_what_its_calls_name(process):
    process.run(partial(reading.replay_in, Format.AVF, files.avf(WON)))
    assert process.run(partial(eval, "'django' in __import__('sys').modules")) is False


def test_a_death_ends_only_that_call(process):
    with pytest.raises(DiedError):
        process.run(os.abort)
    assert process.run(partial(abs, -1)) == 1


def test_a_child_that_was_killed_while_idle_costs_no_call(process):
    os.kill(process.run(os.getpid), signal.SIGTERM)
    process._child.wait()
    assert process.run(partial(abs, -1)) == 1


def test_work_that_never_ends_is_ended(process):
    process.seconds = 0.2
    with pytest.raises(TimeoutError):
        process.run(partial(time.sleep, 1000))
    process.seconds = 60
    assert process.run(partial(abs, -1)) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
def test_memory_is_limited(process):
    with pytest.raises(MemoryError):
        process.run(partial(bytearray, 300 << 20))
    assert process.run(partial(abs, -1)) == 1


def test_only_so_many_wait(process):
    with ThreadPoolExecutor(3) as pool, process._turn:
        calls = [pool.submit(process.run, partial(abs, -1)) for _ in range(3)]
        eventually(lambda: any(call.done() for call in calls))
    assert [type(call.exception()) for call in calls].count(BusyError) == 1
    assert [call.result() for call in calls if not call.exception()] == [1, 1]


def test_an_idle_child_ends(process):
    process.idle_seconds = 0.05
    first = process.run(os.getpid)
    eventually(lambda: process._child is None)
    assert process.run(os.getpid) != first


@pytest.mark.parametrize(
    ("error", "reason"),
    [(TimeoutError, "took over 10 seconds"), (MemoryError, "took over 256 MB of memory")],
)
def test_a_limit_is_named_with_the_format(monkeypatch, error, reason):
    def run(*arguments):
        raise error

    monkeypatch.setattr(reading.READER, "run", run)
    assert refusal(files.avf(WON)) == f"AVF replay: reading it {reason}."
