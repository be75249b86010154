"""The solver's exceptions. Each message is written for the player."""


class ContradictionError(ValueError):
    """No layout of mines fits the position."""


class NoBoardError(Exception):
    """No board that needs no guess was found within the bound on work."""


class NothingToRevealError(Exception):
    """Every covered cell is a mine, so there is no cell to recommend."""
