"""A room's results, as the tables and sentences that its pages show."""

from collections.abc import Iterable, Sequence

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.drawing.scoreboard import Figure, Line, Row, Table, is_named_account
from games.rooms.models import Entry, Round
from games.rooms.records import place_text
from games.rooms.results import Part
from games.rooms.roster import Total
from games.rooms.snapshots import RoomSnapshot
from games.selectors.progress import ProgressScale


def row_of(snapshot: RoomSnapshot, number: int) -> Row | None:
    """A member's line in the live standings."""
    result, scale = snapshot.results.get(number), snapshot.roster.scale
    if result is None or scale is None or snapshot.status != "playing":
        return None
    member, format = snapshot.roster.members[number], snapshot.room.format
    figures = format.percent(result, scale), result.hits, format.main_figure(result, scale)
    return Row(number, result.place, str(member), is_named_account(member), result.status, *figures)


def notes_on(round: Round, entries: Iterable[Entry]) -> list[str]:
    return round.room.format.notes([(each.member, each.result) for each in entries])


def round_table(
    round: Round, entries: Sequence[Entry], scale: ProgressScale | None, *, with_links: bool = False
) -> Table:
    """Of an ended round. A link leads to the replay of a player's own game."""
    format, lines = round.room.format, []
    for entry in entries:
        result, game = entry.result, entry.game if with_links else None
        has_replay = game is not None and not game.is_deleted and not game.is_shared
        url = reverse("replay", args=[game.public_id]) if game and has_replay else ""
        words = format.figures(result, scale), format.reasons(result, scale)
        lines.append(Line(entry.place, entry.member, *words, url))
    notes = notes_on(round, entries)
    return Table("round-table", str(round), format.headings, lines, notes, format.scoring)


def totals_table(totals: Sequence[Total]) -> Table:
    lines = [
        Line(each.place, each.member, [Figure(str(each.wins)), Figure(str(each.points))])
        for each in totals
    ]
    return Table("totals-table", _("All rounds"), [_("Wins"), _("Points")], lines)


def own_result(snapshot: RoomSnapshot, number: int) -> str:
    """How the ended round went for this member, and why."""
    entry = snapshot.roster.entries.get(number)
    if entry is None or snapshot.status != "ended" or entry.member.is_removed:
        return ""
    if entry.part == Part.VOID:
        return _("Your result was voided")
    if entry.part == Part.ABSENT:
        return _("You made no move, so this round does not count for you.")
    if entry.place is None:
        return ""
    points = ngettext("%(count)s point", "%(count)s points", entry.points) % {"count": entry.points}
    reasons = snapshot.room.format.reasons(entry.result, snapshot.roster.scale)
    placed = snapshot.roster.placed_count
    return " · ".join([place_text(entry.place, placed), *reasons, points])
