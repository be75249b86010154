"""Rooms in the site's records: a profile, an account's download, a CSV file and the statistics."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from django.db.models import Count, OuterRef, QuerySet, Subquery, Value
from django.utils.translation import gettext as _

from games.drawing.charts import Chart
from games.drawing.report import chart_by_day
from games.drawing.sheets import Sheet
from games.models import Game
from games.modes import Occasion
from games.rooms.models import FORMATS, Entry, EntryQuerySet, Member, Result, Room, Round
from games.rooms.roster import Roster
from games.rooms.selectors import WINS
from games.selectors.statistics import Rows, Statistics
from minesweeper_site.accounts.models import User
from minesweeper_site.common.compiled import compiled

LATEST_RACES = 5

_EXPORTED = [name for name in Result._fields if name != "part"]
_SHEET_FIELDS = ("status", "revealed", "marks", "hits", "elapsed_ms", "points")


def races_of(user: User) -> dict[str, Any]:
    """How many rounds were `played`, how many `won`, and the `latest` entries."""
    ((played, won),) = _race_counts(user.pk)
    latest = _latest_races(user.pk)[:LATEST_RACES] if played else []
    return {"played": played, "won": won, "latest": latest}


def _placed_entries(user_id: int) -> EntryQuerySet:
    return Entry.objects.placed().filter(member__in=_members_of(user_id))


@compiled
def _race_counts(user_id: int) -> QuerySet[Entry, Any]:
    one_group = _placed_entries(user_id).annotate(group=Value(0)).values("group")
    return one_group.annotate(
        played=Count("round", distinct=True), won=Count("round", distinct=True, filter=WINS)
    ).values_list("played", "won")


@compiled
def _latest_races(user_id: int) -> QuerySet[Entry]:
    entries = _with_player_counts(_placed_entries(user_id)).select_related("round__board")
    return entries.order_by("-round__starts_at", "pk")


def _with_player_counts(entries: EntryQuerySet) -> QuerySet[Entry]:
    """Adds each entry's room, and as `player_count` how many have a place in its round."""
    # Rounds that version 1.1 stored still hold the places of players who were removed later.
    placed = Entry.objects.filter(round=OuterRef("round"), place__isnull=False).values("round")
    count = Subquery(placed.annotate(count=Count("pk")).values("count"))
    return entries.select_related("round__room", "member").annotate(player_count=count)


def place_text(place: int, player_count: int) -> str:
    return _("Place %(place)s of %(count)s") % {"place": place, "count": player_count}


def occasions_of(games: Sequence[Game]) -> dict[int, Occasion]:
    """Each game's room, round and place, by game id."""
    occasions = {}
    entry: Any
    for entry in _with_player_counts(Entry.objects.filter(game__in=games)):
        round, is_removed = entry.round, entry.member.is_removed
        url = round if round.has_ended and not is_removed else round.room
        place = (
            place_text(entry.place, entry.player_count) if entry.place and not is_removed else ""
        )
        occasions[entry.game_id] = Occasion(
            f"{round.room} · {round}", url.get_absolute_url(), place
        )
    return occasions


def _members_of(user_id: int) -> QuerySet[Member]:
    """It includes guests who signed in to this account but kept a result of their own."""
    raced_as_guest = Member.objects.filter(merged_into__user=user_id).exclude(name="")
    ids = Member.objects.filter(user=user_id).values("pk").union(raced_as_guest.values("pk"))
    return Member.objects.filter(pk__in=ids)


def rooms_of(user: User) -> Iterator[dict[str, Any]]:
    for member in list(_members_of(user.pk).select_related("room").order_by("pk")):
        entries = Entry.objects.counted().filter(member=member).order_by("round__number")
        fields = ("round", "game", *_EXPORTED)
        rounds = entries.values_list("round__number", "game__public_id", *_EXPORTED)
        yield {
            "code": member.room.code,
            "kind": member.room.kind,
            "name": member.name,
            "role": member.role,
            "host": member.is_host,
            "joined": member.joined_at,
            "rounds": [dict(zip(fields, each, strict=True)) for each in rounds],
        }


@compiled
def _counted_results(room_id: int) -> QuerySet[Entry, Any]:
    entries = Entry.objects.counted().filter(round__room=room_id)
    return entries.order_by("round__number", "place", "-revealed", "member").values_list(
        "member__number", "part", "round__number", "place", *_SHEET_FIELDS
    )


def results_sheet(roster: Roster) -> Sheet:
    """Every round's results. Programs read its headings, so they are the keys of `state.json`."""
    format, members = roster.room.format, roster.members
    names = {n: (str(each), "yes" if each.is_guest else "no") for n, each in members.items()}
    rows = [
        (round, place, *names[number], *totals, ms / 1000, points)
        for number, part, round, place, *totals, ms, points in _counted_results(roster.room.pk)
        # A member is missing if they joined, and their round ended, after the roster was read.
        if number in members and format.is_in_table(members[number], part)
    ]
    headings = "round place name guest status revealed marks hits seconds points"
    return Sheet(_("Results"), headings.split(), rows)


def daily_use(site: Statistics) -> Chart:
    series = {"Rooms opened": site.count_by_day(Room, "created_at")}
    for kind, format in FORMATS.items():
        rounds = site.count_by_day(Round, "starts_at", room__kind=kind)
        series[str(format.rounds_label or format.label)] = rounds
    return chart_by_day(site, "Rooms and their rounds", **series)


def use_by_kind(site: Statistics) -> Sheet:
    opened = dict(_rooms_by_kind(site.beginning))
    played = {kind: counts for kind, *counts in _rounds_by_kind(site.beginning)}
    rows = [
        (format.label, opened.get(kind, 0), *played.get(kind, (0, 0)))
        for kind, format in FORMATS.items()
    ]
    return Sheet("Rooms, by kind", ["Kind", "Opened", "Rounds", "Players"], rows)


@compiled
def _rooms_by_kind(since: datetime) -> Rows:
    return Room.objects.filter(created_at__gte=since).values_list("kind").annotate(Count("pk"))


@compiled
def _rounds_by_kind(since: datetime) -> Rows:
    rounds = Round.objects.filter(starts_at__gte=since).values_list("room__kind")
    return rounds.annotate(Count("pk", distinct=True), Count("entries__member", distinct=True))
