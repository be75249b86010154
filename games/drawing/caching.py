"""Caching what many viewers ask for at the same moment, such as a full room's results."""

from collections.abc import Callable, Hashable
from threading import Condition
from typing import Any, ParamSpec, TypeVar

from cachetools import LRUCache, cached
from django.utils.translation import get_language

P = ParamSpec("P")
R = TypeVar("R")


def drawn_once(
    max_size: int, key: Callable[..., Hashable], size: Callable[[Any], int] = lambda _result: 1
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Keep a function's latest results in this process, for each language.

    `key` is called with the function's arguments, and must change whenever the result would.
    `max_size` bounds the sum of each result's `size`. While one thread draws a result, others that
    want it wait, so never call such a function on the event loop.
    """
    return cached(
        LRUCache(max_size, lambda result: max(size(result), 1)),
        lambda *arguments: (get_language(), key(*arguments)),
        condition=Condition(),
    )
