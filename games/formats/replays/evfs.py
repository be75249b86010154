"""EVFS, Metasweeper's set of games. Each is a name, a length, an EVF and a checksum."""

import re
from collections.abc import Iterator

_HEADER_LENGTH = 3  # a version, and the length of each checksum
_NAME_AND_LENGTH = re.compile(rb"([^\x00]{0,1000})\x00(\x00...)", re.DOTALL)
# The end of a name, a length, and the start of an EVF 4 as far as its country and date.
_GAME = re.compile(rb"\x00\x00...\x04.{15}[A-Z]{2}\x00[\x00-\x0f]", re.DOTALL)
_SHORTEST_GAME = 48


def games_in_set(data: bytes) -> Iterator[bytes]:
    """Each game's bytes. After a wrong length, the next game is found by searching for a header."""
    at, checksum_length = _HEADER_LENGTH, int.from_bytes(data[1:_HEADER_LENGTH])
    next_game = 0
    while at < len(data):
        name, start, length = b"", at, 0
        if head := _NAME_AND_LENGTH.match(data, at):
            name, start, length = head[1], head.end(), int.from_bytes(head[2])
        if next_game < start:
            found = _GAME.search(data, start)
            next_game = found.start() if found else len(data)
        yield data[start : min(start + length, next_game)]
        at = start + length + checksum_length
        if length >= _SHORTEST_GAME and at <= next_game and _is_game_at(data, at):
            continue
        longest_name = len(name) + _SHORTEST_GAME if next_game < len(data) else 0
        if length and next_game - at > longest_name:
            yield b""  # a placeholder for a game whose header is damaged
        at = next_game


def _is_game_at(data: bytes, at: int) -> bool:
    head = _NAME_AND_LENGTH.match(data, at)
    return bool(head and int.from_bytes(head[2]) >= _SHORTEST_GAME)
