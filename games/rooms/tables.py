"""A room's players and results, as the lists, tables and sentences that its pages show."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.drawing.caching import drawn_once
from games.drawing.scoreboard import Figure, Line, Row, Table, is_named_account, person_html
from games.rooms.models import Entry, Participation, Round
from games.rooms.records import place_text
from games.rooms.roster import Roster, Total
from games.rooms.snapshots import RoomSnapshot
from games.selectors.progress import ProgressScale

_MAX_CACHED_LINES = 4000
_LATEST_ARRIVALS = 30


class Tables(NamedTuple):
    """What a page shows after a round."""

    round: Table
    totals: Table


def row_of(snapshot: RoomSnapshot, number: int) -> Row | None:
    """A member's line in the live standings."""
    result, scale = snapshot.results.get(number), snapshot.roster.scale
    if result is None or scale is None or snapshot.status != "playing":
        return None
    member, format = snapshot.roster.members[number], snapshot.room.format
    progress = format.percent(result, scale), result.hits, format.main_figure(result, scale)
    return Row(
        number, result.place, str(member), is_named_account(member), result.status, *progress
    )


def round_table(
    round: Round,
    entries: Sequence[Entry],
    scale: ProgressScale | None,
    replay_ids: Mapping[int, str] | None = None,
) -> Table:
    """Of an ended round. A name links to its game if that has a public id in `replay_ids`."""
    format, lines = round.room.format, []
    for entry in entries:
        result, public_id = entry.result, replay_ids and replay_ids.get(entry.game_id or 0)
        url = reverse("replay", args=[public_id]) if public_id else ""
        words = format.table_cells(result, scale), format.reasons(result, scale)
        lines.append(Line(entry.place, entry.member, *words, url))
    notes = _notes(round, entries)
    return Table("round-table", str(round), format.headings, lines, notes, format.scoring)


def _notes(round: Round, entries: Iterable[Entry]) -> list[str]:
    return round.room.format.notes([(each.member, each.result) for each in entries])


def _totals_table(totals: Sequence[Total]) -> Table:
    lines = [
        Line(each.place, each.member, [Figure(str(each.wins)), Figure(str(each.points))])
        for each in totals
    ]
    return Table("totals-table", _("All rounds"), [_("Wins"), _("Points")], lines)


def _roster_key(roster: Roster, *options: Hashable) -> Hashable:
    return roster.cache_key, options


@drawn_once(_MAX_CACHED_LINES, _roster_key, size=lambda both: sum(len(t.lines) for t in both))
def _leaders(roster: Roster, round_lines: int, total_lines: int) -> Tables:
    assert roster.round is not None
    entries = [roster.entries[number] for number in roster.stored_results]
    table = round_table(roster.round, entries[:round_lines], roster.scale)
    table = replace(table, notes=_notes(roster.round, entries))
    return Tables(table, _totals_table(roster.totals[:total_lines]))


def own_lines(roster: Roster, number: int) -> Tables:
    """An ended round's tables with only this member's lines."""
    assert roster.round is not None
    entries = [roster.entries[number]] if number in roster.stored_results else []
    totals = [total for total in roster.totals if total.member.number == number]
    return Tables(round_table(roster.round, entries, roster.scale), _totals_table(totals))


def leaders_and_own_lines(
    roster: Roster, round_lines: int, total_lines: int, number: int
) -> Tables:
    """An ended round's tables, cut to so many lines, and then this member's if they were cut."""
    leaders, own = _leaders(roster, round_lines, total_lines), own_lines(roster, number)
    return Tables(*map(Table.with_lines_of, leaders, own))


@drawn_once(_MAX_CACHED_LINES, _roster_key, size=len)
def players(roster: Roster, with_links: bool) -> dict[int, str]:
    """Each player as HTML, by number. The links lead to the host's page for managing them."""
    return {
        each.number: person_html(
            each,
            url=reverse("room_member", args=[roster.room.code, each.number]) if with_links else "",
            badge=_("Host") if each.is_host else "",
        )
        for each in roster.players
    }


@drawn_once(_MAX_CACHED_LINES, _roster_key, size=len)
def arrivals(roster: Roster) -> dict[int, str]:
    """The latest to join as HTML, by number. The newest is first, so that each sees their name."""
    return {each.number: person_html(each) for each in roster.players[::-1][:_LATEST_ARRIVALS]}


@drawn_once(16, _roster_key)
def crew_html(roster: Roster) -> SafeString:
    """The hidden list from which the script takes each co-op player's colour and initial."""
    members = roster.members.values() if roster.room.format.shows_authors else ()
    return render_to_string("games/partials/crew.html", {"crew": members})


def own_result(snapshot: RoomSnapshot, number: int) -> str:
    """How the ended round went for this member, and why."""
    entry = snapshot.roster.entries.get(number)
    if entry is None or snapshot.status != "ended" or entry.member.is_removed:
        return ""
    if entry.part == Participation.VOID:
        return _("Your result was voided")
    if entry.part == Participation.ABSENT:
        return _("You made no move, so this round does not count for you.")
    if entry.place is None:
        return ""
    points = ngettext("%(count)s point", "%(count)s points", entry.points) % {"count": entry.points}
    reasons = snapshot.room.format.reasons(entry.result, snapshot.roster.scale)
    placed = snapshot.roster.placed_count
    return " · ".join([place_text(entry.place, placed), *reasons, points])
