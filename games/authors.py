"""Who last changed each cell of a shared game, as one character for each cell."""

from collections.abc import Iterable
from typing import NamedTuple

_NOBODY = "0"  # and so on up, by the numbers of the game's crew


class Picture(NamedTuple):
    """A game's cells and, if it is shared, their authors."""

    cells: str
    authors: str | None


def unsigned(area: int) -> str:
    return _NOBODY * area


def signed(authors: str, cells: Iterable[int], author: int) -> str:
    signs = list(authors)
    for index in cells:
        signs[index] = sign_of(author)
    return "".join(signs)


def signed_over(authors: str, author: int, heir: int) -> str:
    return authors.replace(sign_of(author), sign_of(heir))


def sign_of(author: int) -> str:
    return chr(ord(_NOBODY) + author)


def author_of(sign: str) -> int:
    """0 for nobody."""
    return ord(sign) - ord(_NOBODY)
