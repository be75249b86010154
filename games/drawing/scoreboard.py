"""What the templates in `scoreboard` draw: live rows, tables of results and a podium."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from games.models.participant import Participant

MEDALS: dict[int | None, str] = {1: "first", 2: "second", 3: "third"}  # as classes
PODIUM_STEPS = len(MEDALS)


def is_named_account(who: Participant) -> bool:
    return who.user_id is not None and not who.is_removed


def name_tag(who: Participant) -> SafeString:
    """What goes in a `.player-name`. Not a template, because a page can hold 600 of them.

    Most players in a room are guests, so it is the accounts that are marked.
    """
    html = (
        f'<i class="avatar colour-{who.colour}" data-initial="{escape(who.initial)}" '
        f'aria-hidden="true"></i><bdi>{escape(who)}</bdi>'
    )
    if is_named_account(who):
        label = escape(_("Has an account"))
        html += f'<i class="account-mark" role="img" aria-label="{label}" title="{label}"></i>'
    return SafeString(html)


def left_off_podium(places: Sequence[int | None]) -> int:
    """How many tie for a place on the podium, but have no step to stand on."""
    return sum(place <= PODIUM_STEPS for place in filter(None, places[PODIUM_STEPS:]))


class Row(NamedTuple):
    """A player in the live standings. It travels as JSON, to `js/scoreboard.js`."""

    number: int
    place: int | None
    name: str
    is_account: bool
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

    @property
    def medal(self) -> str:
        return MEDALS.get(self.place, "")


@dataclass(frozen=True)
class Table:
    name: str  # its id in the page
    caption: str
    headings: Sequence[StrOrPromise]
    lines: Sequence[Line]
    notes: Sequence[str] = ()
    scoring: StrOrPromise = ""  # how the places are decided

    @property
    def has_places(self) -> bool:
        return any(line.place for line in self.lines)

    @property
    def podium(self) -> Sequence[Line]:
        return self.lines[:PODIUM_STEPS] if self.has_places else ()
