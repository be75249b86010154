"""Limits on the solver's work. It counts steps, not time, so every machine gives one answer."""


class OutOfBudgetError(Exception):
    """Caught inside the solver, which then gives a weaker answer and says so."""


class Budget:
    """An allowance of steps. Callers scale their costs so that a step is about a microsecond."""

    __slots__ = ("limit", "spent")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.spent = 0

    def spend(self, steps: int) -> None:
        """Call this before doing the work. If it raises, nothing is spent."""
        if self.spent + steps > self.limit:
            raise OutOfBudgetError
        self.spent += steps
