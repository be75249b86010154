"""What the templates in `scoreboard` draw: live rows, tables of results and a podium."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from games.models.participant import Participant

PODIUM_STEPS = 3


def name_tag(who: Participant, is_signed: bool = False) -> SafeString:
    """Not a template, because a page can hold 600 of them."""
    html = f"<bdi>{escape(who)}</bdi>"
    if is_signed:
        initial = escape(who.initial)
        html = f'<i class="chip colour-{who.colour}" aria-hidden="true">{initial}</i> {html}'
    if who.is_guest:
        html += f' <small class="guest">{escape(_("guest"))}</small>'
    return SafeString(html)


def left_off_podium(places: Sequence[int | None]) -> int:
    """How many tie for a place on the podium, but have no step to stand on."""
    return sum(place <= PODIUM_STEPS for place in filter(None, places[PODIUM_STEPS:]))


class Row(NamedTuple):
    """A player in the live standings. It travels as JSON, to `js/scoreboard.js`."""

    number: int
    place: int | None
    name: str
    is_guest: bool
    status: str
    percent: int
    hits: int
    figure: str


class Figure(NamedTuple):
    text: str
    note: str = ""  # in small print beside it
    style: str = ""


class Line(NamedTuple):
    """A player in a table."""

    place: int | None
    who: Participant
    figures: Sequence[Figure]
    reasons: Sequence[str] = ()  # for the podium
    url: str = ""


@dataclass(frozen=True)
class Table:
    name: str  # its id in the page
    caption: str
    headings: Sequence[StrOrPromise]
    lines: Sequence[Line]
    is_signed: bool = False  # each name has its colour and initial
    notes: Sequence[StrOrPromise] = ()

    @property
    def has_places(self) -> bool:
        return any(line.place for line in self.lines)

    @property
    def podium(self) -> Sequence[Line]:
        return self.lines[:PODIUM_STEPS] if self.has_places else ()
