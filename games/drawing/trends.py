"""The charts of a player's progress."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from games import access
from games.drawing.charts import Chart, Trend, day_label, rolling_means
from games.models import Game, Size
from games.selectors.profiles import Performance

MEAN_OF = 5


class Win(Protocol):
    @property
    def elapsed_ms(self) -> int: ...
    @property
    def bbbv_per_second(self) -> float: ...
    @property
    def efficiency(self) -> int: ...


@dataclass(frozen=True, slots=True)
class Measure:
    """A figure by which wins can be charted."""

    key: str
    label: StrOrPromise
    title: StrOrPromise
    of: Callable[[Win], float]
    best: Callable[[Iterable[float]], float]

    def bests_so_far(self, values: Iterable[float], best: float = math.nan) -> list[float]:
        """The running best. NaN values are skipped, and it is NaN until the first real value."""
        bests = []
        for value in values:
            if not math.isnan(value):
                best = value if math.isnan(best) else self.best([best, value])
            bests.append(best)
        return bests


MEASURES = {
    measure.key: measure
    for measure in (
        Measure(
            "time",
            _("Time"),
            _("Seconds to win: %(size)s"),
            lambda win: win.elapsed_ms // 10 / 100,
            min,
        ),
        Measure(
            "pace", _("3BV/s"), _("3BV/s: %(size)s"), lambda win: round(win.bbbv_per_second, 2), max
        ),
        Measure(
            "efficiency",
            _("Efficiency"),
            _("Efficiency in percent: %(size)s"),
            lambda win: win.efficiency,
            max,
        ),
    )
}
MEASURE_CHOICES = [(key, measure.label) for key, measure in MEASURES.items()]


def each_win_series(
    values: Sequence[float], bests: Sequence[float]
) -> Mapping[str, Sequence[float]]:
    return {
        gettext("Each win"): values,
        gettext("Mean of 5"): rolling_means(values, MEAN_OF),
        gettext("Best"): bests,
    }


def trend_of(wins: list[Game], size: Size, measure: Measure, earlier: Performance | None) -> Trend:
    """The line of bests follows only ranked wins, so that it ends at the personal best."""
    labels, values, ranked = [], [], []
    for win in wins:
        figures = access.recorded_figures(win)
        # While the mines are sealed, as today's daily's are, only the time may show.
        if win.counted_on and (figures or measure.key == "time"):
            pace, efficiency = (figures.bbbv_per_second, figures.efficiency) if figures else (0, 0)
            value = measure.of(Performance(win.elapsed_ms, pace or 0, efficiency))
            labels.append(day_label(win.counted_on))
            values.append(value)
            ranked.append(value if win.ranked and not win.is_held else math.nan)
    bests = measure.bests_so_far(ranked, measure.of(earlier) if earlier else math.nan)
    title = measure.title % {"size": size.label}
    return Trend(title, gettext("Day"), labels, each_win_series(values, bests))


def activity_chart(days: Mapping[date, tuple[int, int]]) -> Chart:
    wins, losses = zip(*days.values(), strict=True)
    title = ngettext(
        "Games in the last %(count)s day", "Games in the last %(count)s days", len(days)
    )
    series = {gettext("Wins"): wins, gettext("Losses"): losses}
    return Chart(title % {"count": len(days)}, gettext("Day"), list(map(day_label, days)), series)
