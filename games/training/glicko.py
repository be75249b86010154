"""Glicko-2, after Mark Glickman's "Example of the Glicko-2 system"."""

from collections.abc import Sequence
from math import exp, hypot, log, pi, sqrt
from typing import NamedTuple

_SCALE = 400 / log(10)  # rating points in one of the system's own units
_TAU = 0.5  # how fast a volatility may change
_PRECISION = 1e-7


class Rating(NamedTuple):
    value: float
    deviation: float = 350
    volatility: float = 0.06

    def after(self, results: Sequence[tuple["Rating", bool]]) -> "Rating":
        """For one rating period: each opponent, and whether this side won."""
        information = surprise = 0.0
        for opponent, has_won in results:
            weight = 1 / sqrt(1 + 3 * (opponent.deviation / _SCALE / pi) ** 2)
            expected = 1 / (1 + exp(weight * (opponent.value - self.value) / _SCALE))
            information += weight**2 * expected * (1 - expected)
            surprise += weight * (has_won - expected)
        volatility = self._next_volatility(1 / information, surprise / information)
        variance = 1 / (hypot(self.deviation / _SCALE, volatility) ** -2 + information)
        return Rating(
            self.value + _SCALE * variance * surprise, _SCALE * sqrt(variance), volatility
        )

    def _next_volatility(self, variance: float, improvement: float) -> float:
        """Solve the paper's equation for the new volatility, on a logarithmic scale."""
        before, spread = log(self.volatility**2), (self.deviation / _SCALE) ** 2 + variance

        def slope(x: float) -> float:
            total = spread + exp(x)
            return exp(x) * (improvement**2 - total) / (2 * total**2) - (x - before) / _TAU**2

        low, high = before - _TAU, max(before, log(max(improvement**2 - spread, _PRECISION)))
        while high - low > _PRECISION:
            middle = (low + high) / 2
            low, high = (middle, high) if slope(middle) > 0 else (low, middle)
        return exp(low / 2)
