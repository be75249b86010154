"""Measuring a solver call's CPU time for the rate limits. The time never affects an answer."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from games.solver.errors import NoBoardError

T = TypeVar("T")


def timed(function: Callable[..., T], *arguments: Any) -> tuple[T | NoBoardError, float]:
    """The result and its CPU seconds. `NoBoardError` is returned, so its long search is charged."""
    started = time.thread_time()
    answer: T | NoBoardError
    try:
        answer = function(*arguments)
    except NoBoardError as error:
        answer = error
    return answer, time.thread_time() - started
