"""Spotting the commonest 50/50s in a layout without solving it."""

from games.solver.bitboard import Bitboard


def has_coin_toss(board: Bitboard, mines: int) -> bool:
    """Whether some mines could swap with safe cells beside them and change no other number.

    No logic can tell such a pair of layouts apart. Half of all expert layouts hold one.
    """
    stride = board.stride
    safe = board.everything ^ mines

    # A mine beside a safe cell, with no safe cell among the three beyond each end.
    for along, across in ((1, stride), (stride, 1)):
        pairs = mines & safe >> along | safe & mines >> along
        witnesses = safe | safe << across | safe >> across
        if pairs & ~(witnesses << along | witnesses >> 2 * along):
            return True

    # Two mines on the diagonal of a square, with no safe cell beyond any of its corners.
    falling, rising = mines & safe >> 1, safe & mines >> 1
    squares = falling & rising >> stride | rising & falling >> stride
    witnesses = safe << 1 | safe >> 2
    return bool(squares & ~(witnesses << stride | witnesses >> 2 * stride))
