"""Storing a round's results, and what a removal, a void or a deleted account does to them."""

from collections.abc import Collection, Iterable, Sequence

from django.db import transaction
from django.db.models import QuerySet

from games.models import Status
from games.models.game import ENDED
from games.rooms import selectors
from games.rooms.models import COUNTED, Entry, Member, Participation, Result, Room, Round
from games.rooms.services.locking import locked_room, save_change
from games.selectors.progress import progress_of
from games.services.timed_games import lock_games
from minesweeper_site.common import prepared


def store_results(room: Room, entries: Sequence[Entry], results: dict[int, Result]) -> None:
    """Rank one round's results, given by member number, and save them in its entries.

    An entry that leaves the table keeps its result, in case its member is let back.
    """
    members = {entry.member.number: entry.member for entry in entries}
    placed = room.format.standings(members, results)
    changed = []
    for entry in entries:
        unplaced = results.get(entry.member.number, entry.result)._replace(place=None, points=0)
        if (result := placed.get(entry.member.number, unplaced)) != entry.result:
            entry.result = result
            changed.append(entry)
    prepared.bulk_update(changed, Result._fields)


def update_places(room: Room, rounds: Iterable[Round]) -> None:
    """Rank these ended rounds again, after a change to who counts. The room must be locked."""
    for round in rounds:
        lock_games(selectors.games_of(round))  # erasing also locks games before entries
        entries = selectors.entries_of(round)
        store_results(room, entries, {each.member.number: each.result for each in entries})


def rounds_played_by(member: Member) -> QuerySet[Round]:
    played = member.entries.filter(part__in=COUNTED).values("round")
    return Round.objects.filter(pk__in=played, has_ended=True).order_by("number")


@transaction.atomic
def void_entries(game_ids: Collection[int]) -> None:
    """Take voided games out of their rounds' tables, so that the others move up."""
    for round in Round.objects.filter(entries__game__in=game_ids).distinct().order_by("room", "pk"):
        room = locked_room(round.room_id)
        round.refresh_from_db()
        lock_games(selectors.games_of(round))
        round.entries.filter(game__in=game_ids).update(part=Participation.VOID)
        update_places(room, [round] if round.has_ended else [])
        save_change(room)


def keep_results(round: Round, user_id: int) -> None:
    """With the room locked, copy an account's results so far before its games are erased."""
    entries = list(round.entries.filter(game__user=user_id).select_related("member"))
    progress = progress_of([entry.game_id for entry in entries if entry.game_id])
    results = round.room.format.results_so_far(round, entries, progress, {})
    for entry in entries:
        result = results[entry.member.number]
        status = result.status if result.status in ENDED else Status.GIVEN_UP
        entry.game, entry.result = None, result._replace(status=status)
        entry.save()
