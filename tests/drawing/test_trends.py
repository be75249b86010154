"""The chart of results, their rolling mean and the line of bests."""

import math
import re

import pytest

from games.drawing.charts import Trend, rolling_means
from games.drawing.trends import MEASURES, each_win_series


def trend(values, counted=None):
    bests = MEASURES["time"].bests_so_far(counted or values)
    return Trend("Times", "Day", ["12 Mar"] * len(values), each_win_series(values, bests))


def test_a_mean_waits_for_enough_values():
    first, *rest = rolling_means([2, 4, 9], 2)
    assert (math.isnan(first), rest) == (True, [3, 6.5])


def test_one_very_long_game_does_not_flatten_the_rest():
    chart = trend([22.0, 25.0, 3600.0, 21.0])
    assert float(chart.value_ticks[-1].text) < 100
    assert chart.shapes.count("beyond") == 1
    assert "3600" in chart.table_body


@pytest.mark.parametrize(
    "values", [[0.0], [0.0, 0.0, 9.0], [0.31, 0.35], [100] * 6, [36000.0, 1.0, 2.0, 3.0, 4.0]]
)
@pytest.mark.parametrize("is_ranked", [False, True])
def test_every_shape_is_inside_the_plot(values, is_ranked):
    shapes = trend(values, None if is_ranked else [math.nan] * len(values)).shapes
    assert "nan" not in shapes
    assert all(0 <= float(number) <= 100 for number in re.findall(r"-?\d+\.\d+", shapes))
