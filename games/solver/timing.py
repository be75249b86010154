"""What a call of the solver costs. It is measured only to be charged for, and changes no answer."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from games.solver.errors import NoBoardError

T = TypeVar("T")


def timed(function: Callable[..., T], *arguments: Any) -> tuple[T | NoBoardError, float]:
    """The answer, and its seconds of CPU time. Finding no board is the dearest answer of all."""
    started = time.thread_time()
    answer: T | NoBoardError
    try:
        answer = function(*arguments)
    except NoBoardError as error:
        answer = error
    return answer, time.thread_time() - started
