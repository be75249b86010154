"""Work is counted, never timed: the same input gives the same answer on any machine."""


class OutOfBudgetError(Exception):
    """Caught inside the solver, which then gives a weaker answer and says so."""


class Budget:
    """An allowance of steps. Callers price their work so that a step is about a microsecond."""

    __slots__ = ("limit", "spent")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.spent = 0

    def spend(self, steps: int) -> None:
        """Pay before doing the work. What is refused costs nothing."""
        if self.spent + steps > self.limit:
            raise OutOfBudgetError
        self.spent += steps
