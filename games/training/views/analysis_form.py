"""Reading the analysis board's form, so that a fault in one field loses nothing in any.

Without JavaScript the form also carries `drawn`, the position on the board, and `earlier`, the one
that Undo goes back to. The script can send a `file` in place of the text.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from django.http import HttpRequest
from django.utils.translation import gettext as _

from games.engine.grid import Grid
from games.engine.position import Position
from games.formats.errors import FormatError
from games.formats.positions import read_positions
from games.phrases import reason_of
from games.training.editing import BRUSHES, EMPTY, emptied, painted, resized
from games.training.forms import SizeForm
from games.training.views.common import clicked_cell
from games.translation import translate
from minesweeper_site.common.pages import cleaned
from minesweeper_site.common.refusals import RefusedError

MAX_POSITION_BYTES = 127 * 1024  # with the rest of the form, it fits in a request's 128 kB


@dataclass
class Entered:
    position: Position
    earlier: Position | None = None
    text: str | None = None  # a text that could not be read
    size: dict[str, str] = field(default_factory=dict)  # size fields that could not be set
    faults: dict[str, str] = field(default_factory=dict)  # by their names in the template

    @property
    def size_fields(self) -> dict[str, str]:
        return _size_of(self.position) | self.size

    @contextmanager
    def noting(self, name: str) -> Iterator[None]:
        try:
            yield
        except RefusedError as refusal:
            self.faults[name] = str(refusal)


def entered_in(request: HttpRequest) -> Entered:
    """The text comes first, and a click, a size and Clear each apply to what it gives."""
    form = request.POST
    text = (form if request.method == "POST" else request.GET).get("text", "")
    drawn = _carried(form.get("drawn"))
    entered = Entered(drawn or EMPTY, _carried(form.get("earlier")))
    file = request.FILES.get("file")
    if file or text.strip() or not drawn:
        entered.text = text
        with entered.noting("text_fault"):
            entered.position, entered.text = _read(file.read() if file else text), None
    if "undo" in form and entered.earlier:
        # A text that was never on the board is the latest change, so Undo can bring it back.
        if entered.position == drawn:
            entered.position, entered.earlier = entered.earlier, drawn
        else:
            entered.position, entered.earlier = drawn or EMPTY, entered.position
        return entered
    with entered.noting("notice"):
        if (cell := clicked_cell(request, entered.position.grid)) is not None:
            entered.position = painted(entered.position, cell, brush_of(request))
    if drawn or "resize" in form:
        shown = _size_of(drawn) if drawn else {}
        typed = {name: form[name] for name in SizeForm.base_fields if name in form}
        entered.size = {
            name: str(value) for name, value in typed.items() if value != shown.get(name)
        }
    if entered.size:
        with entered.noting("size_fault"):
            entered.position, entered.size = _resized(entered), {}
    if "clear" in form:
        entered.position = emptied(entered.position)
    if drawn and entered.position != drawn:
        entered.earlier = drawn
    return entered


def brush_of(request: HttpRequest) -> str:
    return next((brush for brush in BRUSHES if brush == request.POST.get("brush")), "1")


def _read(source: str | bytes) -> Position:
    try:
        position, *others = read_positions(source)
    except FormatError as error:
        raise RefusedError(translate(reason_of(error))) from None
    if others:
        raise RefusedError(_("The text holds several positions. Analyse one at a time."))
    return position


def _carried(text: str | None) -> Position | None:
    if text:
        with suppress(RefusedError):
            return _read(text)
    return None


def _size_of(position: Position) -> dict[str, str]:
    grid = position.grid
    return {"width": str(grid.width), "height": str(grid.height), "mines": str(position.mine_count)}


def _resized(entered: Entered) -> Position:
    size = cleaned(SizeForm(entered.size_fields))
    try:
        return resized(entered.position, Grid(size["width"], size["height"]), size["mines"])
    except ValueError as error:
        raise RefusedError(translate(reason_of(error))) from None
