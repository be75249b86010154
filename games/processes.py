"""Child processes, for work such as the solver's, and reading files from anyone.

Such work would hold the interpreter lock while players wait, and may need limits on time and
memory, which only a process can have. A call and its answer travel as pickles over the child's
standard input and output. The child is a fresh interpreter that imports only what its calls name:
one from `multiprocessing` would import the main module, and Django with it. It ends when its input
closes, so it never outlives its parent by more than one call.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, TypeVar, cast

T = TypeVar("T")

_READY = b"ready"


class BusyError(Exception):
    """Too many calls are waiting. The work may be asked for again in a moment."""


class DiedError(Exception):
    """The child ended without an answer."""


class ChildProcess:
    """Runs one call at a time. The child starts when it is needed, also after a death."""

    def __init__(
        self,
        *,
        most_waiting: int,
        low_priority: bool = True,
        seconds: float | None = None,
        megabytes: int | None = None,
        idle_seconds: float | None = None,
    ) -> None:
        """`seconds` limits a call, and `megabytes` the child, which ends after `idle_seconds`."""
        self.most_waiting, self.low_priority = most_waiting, low_priority
        self.seconds, self.megabytes, self.idle_seconds = seconds, megabytes, idle_seconds
        self._places = threading.BoundedSemaphore(most_waiting)
        self._turn = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._cleanup = ExitStack()
        self._idle_timer: threading.Timer | None = None

    def run(self, work: Callable[[], T]) -> T:
        """As `wait_and_run`, but raises `BusyError` if `most_waiting` calls are here already."""
        if not self._places.acquire(blocking=False):
            raise BusyError
        try:
            return self.wait_and_run(work)
        finally:
            self._places.release()

    def wait_and_run(self, work: Callable[[], T]) -> T:
        """Raises what the work raises, or `TimeoutError`, or `DiedError`."""
        call = pickle.dumps(work)
        with self._turn:
            answer, error = self._ask(call)
        if error:
            raise error
        return cast(T, answer)

    def stop(self) -> None:
        with self._turn:
            self._end_child()

    def _ask(self, call: bytes) -> tuple[object, Exception | None]:
        if self._idle_timer:
            self._idle_timer.cancel()
        child, is_late = self._living_child(), threading.Event()

        def kill() -> None:
            is_late.set()
            child.kill()

        deadline = _start_timer(self.seconds, kill)
        try:
            _write(cast(IO[bytes], child.stdin), call)
            answer, error = pickle.load(cast(IO[bytes], child.stdout))
        except Exception:  # part of an answer may be left in the pipe, so the child is of no use
            self._end_child()
            raise (TimeoutError if is_late.is_set() else DiedError)() from None
        finally:
            if deadline:
                deadline.cancel()
            self._idle_timer = _start_timer(self.idle_seconds, self.stop)
        return answer, error

    def _living_child(self) -> subprocess.Popen[bytes]:
        if self._child and self._child.poll() is None:
            return self._child
        self._end_child()
        program = f"from {__name__} import serve; serve({self.low_priority}, {self.megabytes})"
        paths = os.pathsep.join(str(Path(path).resolve()) for path in sys.path)
        child = subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": paths},
        )
        self._child = self._cleanup.enter_context(child)
        self._cleanup.callback(child.kill)
        if cast(IO[bytes], child.stdout).read(len(_READY)) != _READY:
            self._end_child()
            raise RuntimeError("A child process did not start.")
        return child

    def _end_child(self) -> None:
        self._child = None
        with suppress(OSError):  # its pipe may be broken
            self._cleanup.close()


def _start_timer(seconds: float | None, action: Callable[[], None]) -> threading.Timer | None:
    if seconds is None:
        return None
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


def _write(pipe: IO[bytes], data: bytes) -> None:
    pipe.write(data)
    pipe.flush()


def serve(low_priority: bool, megabytes: int | None) -> None:
    """The child's main function."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches it too, but its parent ends it
    _limit_self(low_priority, megabytes)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that printing cannot spoil an answer
    with suppress(EOFError, BrokenPipeError):
        _write(answers, _READY)
        while True:
            _write(answers, pickle.dumps(_outcome(pickle.load(sys.stdin.buffer))))


def _outcome(work: Callable[[], object]) -> tuple[object, Exception | None]:
    try:
        return work(), None
    except MemoryError:
        return None, MemoryError()  # a new one, because the traceback still holds the memory
    except Exception as error:
        error.add_note(f"In the child process:\n{traceback.format_exc()}")  # pickle drops it
        return None, error


def _limit_self(low_priority: bool, megabytes: int | None) -> None:
    if sys.platform != "win32":
        import resource

        if low_priority:
            os.nice(10)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if megabytes:
            with suppress(ValueError):  # macOS may refuse it
                resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
