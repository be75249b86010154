"""Tables of figures, for a page or a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass

from games.drawing.charts import Chart

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


@dataclass(frozen=True)
class Sheet:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


def as_csv(table: Sheet | Chart) -> bytes:
    """With a byte-order mark, without which Excel misreads every name that is not ASCII."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in [table.headings, *table.rows])
    return text.getvalue().encode("utf-8-sig")


def _inert(value: object) -> object:
    """A spreadsheet runs what looks like a formula, unless an apostrophe comes first."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
