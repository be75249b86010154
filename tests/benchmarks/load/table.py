from typing import NamedTuple

HEADING = "| Measure | Result | Beside | Target | Met |\n|---|---|---|---|---|"


class Row(NamedTuple):
    measure: str
    result: str
    beside: str
    target: str
    met: bool

    @classmethod
    def timed(cls, measure, ms, yardstick, yardstick_ms, most_ms):
        beside = f"{ms / yardstick_ms:.2f}× {yardstick} ({yardstick_ms:.1f} ms)"
        return cls(measure, f"{ms:.1f} ms", beside, f"< {most_ms} ms", ms < most_ms)

    @classmethod
    def at_least(cls, measure, figure, yardstick, yardstick_figure, least):
        ratio = figure / yardstick_figure
        beside = f"{ratio:.2f}× {yardstick} ({yardstick_figure:,.0f})"
        return cls(measure, f"{figure:,.0f}", beside, f"≥ {least}×", ratio >= least)

    def __str__(self):
        return "| " + " | ".join([*self[:-1], "yes" if self.met else "NO"]) + " |"
