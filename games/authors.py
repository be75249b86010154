"""Who last changed each cell of a shared game.

An author is a player's number in the game's crew, or 0 for nobody. `Game.authors` stores one
character for each cell, called its sign: "0" for nobody, "1" for author 1, and so on.
"""

from collections.abc import Iterable
from typing import NamedTuple

_NOBODY = "0"


class Picture(NamedTuple):
    """A game's cells and, if it is shared, their authors."""

    cells: str
    authors: str | None


def unsigned(area: int) -> str:
    """The authors of a board that nobody has changed."""
    return _NOBODY * area


def signed(authors: str, cells: Iterable[int], author: int) -> str:
    """`authors`, after this author has changed these cells."""
    signs = list(authors)
    for index in cells:
        signs[index] = sign_of(author)
    return "".join(signs)


def reassigned(authors: str, author: int, new_author: int) -> str:
    return authors.replace(sign_of(author), sign_of(new_author))


def sign_of(author: int) -> str:
    return chr(ord(_NOBODY) + author)


def author_of(sign: str) -> int:
    """0 for nobody."""
    return ord(sign) - ord(_NOBODY)
