"""Live standings, tables of results and lists of people, for the templates in `scoreboard`.

What repeats for each player is built here, because a template takes ten times as long over 200.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import NamedTuple

from django.utils.functional import cached_property
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from games.models.participant import Participant

MEDALS: dict[int | None, str] = {1: "first", 2: "second", 3: "third"}  # CSS classes, by place
PODIUM_STEPS = len(MEDALS)


def is_named_account(who: Participant) -> bool:
    return who.user_id is not None and not who.is_removed


def name_tag(who: Participant) -> SafeString:
    """The content of a `.player-name`: an avatar, the name and, for an account, a tick."""
    html = (
        f'<i class="avatar colour-{who.colour}" data-initial="{escape(who.initial)}" '
        f'aria-hidden="true"></i><bdi>{escape(str(who))}</bdi>'
    )
    if is_named_account(who):
        label = escape(_("Has an account"))
        html += f'<i class="account-mark" role="img" aria-label="{label}" title="{label}"></i>'
    return SafeString(html)


def person_html(who: Participant, url: str = "", badge: str = "") -> str:
    """The content of an item of `people_list`."""
    if url:
        link = f'id="member-{who.number}" class="player-name" href="{escape(url)}"'
        html = f"<a {link}>{name_tag(who)}</a>"
    else:
        html = f'<span class="player-name">{name_tag(who)}</span>'
    return f'{html} <span class="badge">{escape(badge)}</span>' if badge else html


def people_list(people: Mapping[int, str], away: Collection[int], own: int = 0) -> SafeString:
    """`people` holds each one's `person_html` by number. `away` and `own` are numbers too."""
    label = escape(_("away"))
    items = "\n".join(
        f'<li data-number="{number}" data-if-away="{label}" '
        f'class="{"you" * (number == own)} {"away" * (number in away)}">{html}</li>'
        for number, html in people.items()
    )
    return SafeString(f'<ul class="people">{items}</ul>')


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


BLANK_ROW = Row(0, None, "", False, "", 0, 0, "")  # the script copies it for each new player


def rows_html(rows: Sequence[Row], own: int = 0) -> SafeString:
    """The items of the live standings. `own` is the viewer's number."""
    account, out, hits = map(escape, (_("Has an account"), _("out"), _("Mines hit:")))
    return SafeString(
        "\n".join(
            f'<li class="{row.status}{" you" * (0 < row.number == own)}" '
            f'data-number="{row.number}">'
            f'<b class="place" data-by="{row.number}">{row.place or ""}</b> '
            f'<span class="player-name"><bdi>{escape(row.name)}</bdi> <i class="account-mark" '
            f'role="img" aria-label="{account}"{" hidden" * (not row.is_account)}></i></span> '
            f'<small class="out">{out}</small> <span class="hits"{" hidden" * (not row.hits)}>'
            f'<span class="unseen">{hits}</span> <b>{row.hits}</b></span> '
            f'<span class="figure">{escape(row.figure)}</span> '
            f'<progress max="100" value="{row.percent}" aria-hidden="true"></progress></li>'
            for row in rows
        )
    )


class Figure(NamedTuple):
    """A cell of a table."""

    text: str
    note: str = ""  # in small print beside it
    css_class: str = ""


@dataclass(frozen=True)
class Line:
    """A player in a table."""

    place: int | None
    who: Participant
    figures: Sequence[Figure]
    reasons: Sequence[str] = ()  # what decided the place, which the podium shows
    url: str = ""

    @property
    def medal(self) -> str:
        return MEDALS.get(self.place, "")

    @cached_property
    def cells_html(self) -> str:
        name = f'<span class="player-name">{name_tag(self.who)}</span>'
        if self.url:
            name = f'<a class="player-name" href="{escape(self.url)}">{name_tag(self.who)}</a>'
        place = f'<td class="rank"><span class="place {self.medal}">{self.place}</span></td>'
        cells = [place if self.place else "", f'<th scope="row" class="name">{name}</th>']
        for figure in self.figures:
            note = f" <small>{escape(figure.note)}</small>" if figure.note else ""
            cells.append(f'<td class="number {figure.css_class}">{escape(figure.text)}{note}</td>')
        return " ".join(cells)

    @cached_property
    def ranking_html(self) -> SafeString:
        """The place, name and last figure, for `scoreboard/ranking.html`."""
        return SafeString(
            f'<li data-number="{self.who.number}"><b class="place {self.medal}">{self.place}</b> '
            f'<span class="player-name"><bdi>{escape(str(self.who))}</bdi></span> '
            f"<b>{escape(self.figures[-1].text)}</b></li>"
        )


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

    def with_lines_of(self, other: "Table") -> "Table":
        """This table, followed by those of the other's lines that it lacks."""
        numbers = {line.who.number for line in self.lines}
        missing = [line for line in other.lines if line.who.number not in numbers]
        return replace(self, lines=[*self.lines, *missing])


def lines_html(table: Table, own: int = 0) -> SafeString:
    """The rows of a table's body. `own` is the viewer's number."""
    marked = ' class="you"'
    return SafeString(
        "\n".join(
            f'<tr data-number="{line.who.number}"{marked * (line.who.number == own)}>'
            f"{line.cells_html}</tr>"
            for line in table.lines
        )
    )
