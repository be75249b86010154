"""Tables of figures, for a page or a spreadsheet."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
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
    return codecs.BOM_UTF8 + csv_rows([table.headings, *table.rows])


def csv_rows(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_escape_formula, row) for row in rows)
    return text.getvalue().encode()


def _escape_formula(value: object) -> object:
    """Prefix an apostrophe to text that a spreadsheet would otherwise run as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
