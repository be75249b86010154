"""The geometry of charts, in percentages so that they stretch without stretching their text."""

import html
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from statistics import median
from typing import NamedTuple

from django.utils.dateformat import format as format_date
from django.utils.formats import get_format
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

_MOST_LABELS = 4
_GRID_LINES = 4
_OUTLIER = 3  # times the median


class Tick(NamedTuple):
    at: float
    text: str


@dataclass(frozen=True)
class Chart:
    """One or more series over shared labels, drawn as stacked bars or as joined dots."""

    title: str
    label_heading: str
    labels: Sequence[str]
    series: Mapping[str, Sequence[float]]
    dots: bool = False
    floor: int = 0  # the value at the foot of the axis, for dots

    @property
    def is_empty(self) -> bool:
        return not self.labels or not (self.dots or any(map(any, self.series.values())))

    @property
    def headings(self) -> list[str]:
        return [self.label_heading, *self.series]

    @property
    def rows(self) -> list[tuple[object, ...]]:
        return list(zip(self.labels, *self.series.values(), strict=True))

    @property
    def table_body(self) -> SafeString:
        """The table's rows. They are built in Python because a template loop is too slow."""
        row = '<tr><th scope="row">{}</th>' + "<td>{}</td>" * len(self.series) + "</tr>"
        columns = map(_figures, self.series.values())
        return SafeString("".join(map(row.format, self._escaped_labels, *columns)))

    @property
    def _escaped_labels(self) -> Iterable[str]:
        return map(html.escape, self.labels)

    @cached_property
    def _foot(self) -> int:
        return self.floor

    @property
    def _highest(self) -> float:
        stacks = zip(*self.series.values(), strict=True)
        return max(map(max, stacks) if self.dots else map(sum, stacks))

    @cached_property
    def _step(self) -> float:
        """The round number between grid lines."""
        highest = self._highest - self._foot
        if highest <= 2 and highest % 1:  # such as a 3BV/s
            return 0.25 if highest <= 1 else 0.5
        rough = max(highest / _GRID_LINES, 1)
        power: float = 10 ** math.floor(math.log10(rough))
        steps = (power * factor for factor in (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10))
        return next(step for step in steps if step >= rough and step % 1 == 0)

    @property
    def value_ticks(self) -> list[Tick]:
        step = self._step
        return [
            Tick(100 - 100 * line / _GRID_LINES, _short(self._foot + step * line))
            for line in range(_GRID_LINES + 1)
        ]

    @property
    def label_ticks(self) -> list[Tick]:
        count = len(self.labels)
        every = 1 if sum(map(len, self.labels)) < 28 else math.ceil(count / _MOST_LABELS)
        return [
            Tick(round(100 * (place + 0.5) / count, 2), self.labels[place])
            for place in range(every // 2, count, every)
        ]

    @property
    def axes(self) -> SafeString:
        """The grid lines and the labels of both axes, as SVG."""
        rules = "".join(
            f'<line class="rule" x1="0" x2="100%" y1="{at}%" y2="{at}%"/>'
            f'<text class="value" x="-8" y="{at}%" dy="4">{text}</text>'
            for at, text in self.value_ticks
        )
        labels = "".join(
            f'<text x="{at}%" y="100%" dy="18">{html.escape(text)}</text>'
            for at, text in self.label_ticks
        )
        return SafeString(rules + labels)

    @property
    def shapes(self) -> SafeString:
        scale, slot = 100 / (self._step * _GRID_LINES), 100 / len(self.labels)
        tops = [0.0] * len(self.labels)
        shapes, width = [], f"{slot * 0.76:.2f}%"
        for number, values in enumerate(self.series.values()):
            shapes.append(f'<g class="series-{number}">')
            previous = ""
            for place, value in enumerate(values):
                height = (value - self._foot) * scale
                if self.dots:
                    x, y = f"{slot * (place + 0.5):.2f}%", f"{100 - height:.2f}%"
                    shapes.append(f'<circle cx="{x}" cy="{y}" r="3"/>')
                    shapes.append(f'<line {previous} x2="{x}" y2="{y}"/>' if previous else "")
                    previous = f'x1="{x}" y1="{y}"'
                elif value:
                    tops[place] += height
                    shapes.append(
                        f'<rect x="{slot * (place + 0.12):.2f}%" y="{100 - tops[place]:.2f}%" '
                        f'width="{width}" height="{height:.2f}%"/>'
                    )
            shapes.append("</g>")
        return SafeString("".join(shapes))


@dataclass(frozen=True)
class Trend(Chart):
    """Three series: results as dots, their mean as a line, and the best so far as steps.

    A series is NaN where it has no value yet. One very long game would flatten the rest, so the
    axis ends below such a result, which is drawn as a ring on the top edge.
    """

    dots: bool = True
    is_trend = True

    @cached_property
    def _foot(self) -> int:
        """A round number a little under the lowest value, so that the lines fill the plot."""
        lowest = min(v for values in self.series.values() for v in values if not math.isnan(v))
        unit = 10 if lowest >= 10 else 1
        return int(0.95 * lowest) // unit * unit

    @property
    def _highest(self) -> float:
        results, _means, bests = self.series.values()
        usual = min(max(results), _OUTLIER * median(results))
        return usual if math.isnan(bests[-1]) else max(usual, bests[-1])

    def _points(self, values: Sequence[float]) -> list[tuple[float, float]]:
        scale, slot = 100 / (self._step * _GRID_LINES), 100 / len(self.labels)
        return [
            (slot * (place + 0.5), max(100 - (value - self._foot) * scale, 0))
            for place, value in enumerate(values)
            if not math.isnan(value)
        ]

    @property
    def shapes(self) -> SafeString:
        results, means, bests = map(self._points, self.series.values())
        dots = "".join(
            f'<circle class="{"within" if y else "beyond"}" cx="{x:.2f}%" cy="{y:.2f}%" r="3"/>'
            for x, y in results
        )
        line = " ".join(f"{x:.2f},{y:.2f}" for x, y in means)
        steps = "".join(f"H{x:.2f}V{y:.2f}" for x, y in bests)
        start = "M{:.2f} {:.2f}".format(*bests[0]) if bests else ""
        return SafeString(
            f'<g class="series-0">{dots}</g>'
            '<svg viewBox="0 0 100 100" preserveAspectRatio="none">'
            f'<polyline class="series-1" points="{line}"/>'
            f'<path class="series-2" d="{start}{steps}{"H100" if bests else ""}"/></svg>'
        )


def rolling_means(values: Sequence[float], count: int) -> list[float]:
    """Return the mean of each `count` consecutive values, with NaN until there are that many."""
    return [
        round(sum(values[end - count : end]) / count, 2) if end >= count else math.nan
        for end in range(1, len(values) + 1)
    ]


def day_label(day: date) -> str:
    return _day_label(day, get_language())


@lru_cache(maxsize=2048)  # a profile has over a hundred, most of them of the same few days
def _day_label(day: date, _language: str | None) -> str:
    # Translators: A day and a month, in the format of Django's `date` filter.
    return format_date(day, _("j M"))


def _figures(values: Sequence[float]) -> Sequence[object]:
    """A column of a table. Whole numbers are the same in every language."""
    if set(map(type, values)) == {int}:
        return values
    point = get_format("DECIMAL_SEPARATOR")
    return ["–" if math.isnan(value) else str(value).replace(".", point) for value in values]


def _short(number: float) -> str:
    text = f"{number / 1000:g}k" if number >= 10_000 else f"{number:g}"
    return text.replace(".", get_format("DECIMAL_SEPARATOR")) if "." in text else text
