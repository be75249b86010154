"""Charts of uploaded wins by the date played, which may span days or decades."""

from collections.abc import Callable
from datetime import date
from itertools import groupby
from statistics import fmean

from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from games.drawing.charts import Trend, day_label
from games.drawing.trends import Measure, each_win_series
from games.engine.sizes import CLASSIC_PRESETS
from games.models import Board, Size
from games.uploads.selectors import Shape, Win

MOST_POINTS = 40


def shape_label(board: Board) -> str:
    return str(Size(board.size).label if board.size in CLASSIC_PRESETS else board)


def trend_of(shape: Shape, measure: Measure) -> Trend | None:
    """None for fewer than two wins with a date."""
    dated = [(win.day, win) for win in shape.wins if win.day]
    if len(dated) < 2:
        return None
    labels, groups = zip(*_periods(dated), strict=True)
    values = [list(map(measure.of, group)) for group in groups]
    tops = list(map(measure.best, values))
    bests = measure.bests_so_far(tops)
    if len(groups) == len(dated):
        series = each_win_series(tops, bests)
    else:
        means = [round(fmean(each), 2) for each in values]
        series = {_("Best of the period"): tops, _("Mean"): means, _("Best"): bests}
    return Trend(measure.title % {"size": shape_label(shape.board)}, _("Played"), labels, series)


def _periods(dated: list[tuple[date, Win]]) -> list[tuple[str, list[Win]]]:
    """Single wins, days, months or years: the finest of which there are not too many."""
    day_name = day_label if dated[0][0].year == dated[-1][0].year else _month_label
    if len(dated) <= MOST_POINTS:
        return [(day_name(day), [win]) for day, win in dated]
    if len(days := _grouped(dated, lambda day: day)) <= MOST_POINTS:
        return [(day_name(day), wins) for day, wins in days]
    if len(months := _grouped(dated, lambda day: day.replace(day=1))) <= MOST_POINTS:
        return [(_month_label(month), wins) for month, wins in months]
    years = _grouped(dated, lambda day: day.replace(month=1, day=1))
    return [(str(year.year), wins) for year, wins in years]


def _grouped(
    dated: list[tuple[date, Win]], start_of: Callable[[date], date]
) -> list[tuple[date, list[Win]]]:
    groups = groupby(dated, key=lambda pair: start_of(pair[0]))
    return [(start, [win for _day, win in group]) for start, group in groups]


def _month_label(day: date) -> str:
    # Translators: A month and a year, in the format of Django's `date` filter.
    return format_date(day, _("M Y"))
