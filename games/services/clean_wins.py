"""Mastery and streaks of clean wins. New results and rebuilds are counted by the same code.

Attempts count in the order in which they went past the opening, not that in which they ended. One
that is unfinished, deleted or not, is a miss from the moment that a later one ends. So leaving a
bad game protects no streak, and neither does saving good ones to finish them in a row.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import datetime
from operator import attrgetter
from typing import Any, NamedTuple, cast

from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce

from games.contests import LEADERBOARDS
from games.models import MASTERY_ATTEMPTS, CleanRecord, Game, Moderation, Status
from games.modes import has_tables, mode_of
from minesweeper_site.common import prepared
from minesweeper_site.common.compiled import compiled

KEY_FIELDS = ("user", "size", "board_kind")

Key = tuple[int, str, str]  # the values of `KEY_FIELDS`


class Attempt(NamedTuple):
    """What is read of a game. The names are those of the ORM's look-ups."""

    pk: int
    user_id: int
    size: str
    board_kind: str
    origin: str
    board__logic: str
    status: str
    hits: int
    hinted: bool
    moderation: str
    past_opening_at: datetime | None
    ended_at: datetime | None

    @property
    def key(self) -> Key:
        return self.user_id, self.size, self.board_kind

    @property
    def counts(self) -> bool:
        """Whether it was on a preset's usual mines, laid for this game alone."""
        mode = mode_of(cast(Game, self))
        is_fresh = mode.contest is LEADERBOARDS and mode.counts_in_streaks
        return is_fresh and has_tables(self.size, self.board__logic)

    @property
    def began_at(self) -> datetime:
        moment = self.past_opening_at or self.ended_at
        assert moment, "an unfinished game is no attempt until it is past its opening"
        return moment

    @property
    def is_clean(self) -> bool:
        """A held win is not, until staff pass it."""
        is_held = self.moderation == Moderation.HELD
        return self.status == Status.WON and not (self.hits or self.hinted or is_held)


_fields_of = attrgetter(*(name.replace("__", ".") for name in Attempt._fields))


def count_results(games: Iterable[Game]) -> None:
    """Count players' games that have just ended, with their records locked."""
    ended = [each for each in map(Attempt._make, map(_fields_of, games)) if each.counts]
    if not ended:
        return
    keys = {attempt.key for attempt in ended}
    stored = prepared.find_all(CleanRecord, KEY_FIELDS, keys)
    records = {(row.user_id, row.size, row.board_kind): row for row in stored}
    counted_until = {key: row.counted_until for key, row in records.items()}

    def is_new(attempt: Attempt) -> bool:
        return attempt.began_at >= counted_until.get(attempt.key, attempt.began_at)

    since = min(counted_until.values()) if len(records) == len(keys) else None
    user_ids = prepared.as_json(sorted({attempt.user_id for attempt in ended}))
    unfinished = map(Attempt._make, _unfinished(user_ids, since))
    add_attempts(records, sorted(filter(is_new, [*ended, *unfinished]), key=_order))
    if stale := {each.key for each in ended if not is_new(each) and not _stays_a_miss(each)}:
        user_ids_again, sizes, kinds = zip(*stale, strict=True)
        records |= recounted(user_ids_again, size__in=sizes, board_kind__in=kinds)
    prepared.bulk_insert([records[key] for key in keys], KEY_FIELDS)


def _order(attempt: Attempt) -> tuple[datetime, bool, int]:
    return attempt.began_at, attempt.ended_at is None, attempt.pk


def _stays_a_miss(attempt: Attempt) -> bool:
    """Whether an attempt that a later one overtook was counted as a miss then, and rightly so."""
    return not attempt.is_clean and attempt.began_at != attempt.ended_at


@compiled
def _unfinished(user_ids: str, since: datetime | None) -> QuerySet[Game, Any]:
    """Deleted games too. `user_ids` is a JSON array."""
    games = Game.objects.filter(user__in=prepared.JsonIntegers(user_ids), ended_at=None)
    games = games.filter(past_opening_at__gte=since) if since else games
    return games.filter(past_opening_at__isnull=False).values_list(*Attempt._fields)


def recounted(user_ids: Collection[int], **filters: object) -> dict[Key, CleanRecord]:
    """Work these players' records out from their games, in one query."""
    games = Game.objects.filter(user__in=user_ids, **filters).exclude(moderation=Moderation.VOID)
    begun = games.alias(began_at=Coalesce("past_opening_at", "ended_at")).exclude(began_at=None)
    in_order = begun.order_by("began_at", F("ended_at").asc(nulls_last=True), "pk")
    records: dict[Key, CleanRecord] = {}
    add_attempts(records, map(Attempt._make, in_order.values_list(*Attempt._fields).iterator()))
    return records


def add_attempts(records: dict[Key, CleanRecord], in_order: Iterable[Attempt]) -> None:
    """Unfinished attempts after a record's last ended one are left for next time."""
    unfinished = Counter[Key]()
    for attempt in in_order:
        key = attempt.key
        if not attempt.counts:
            continue
        if attempt.ended_at is None:
            unfinished[key] += 1
            continue
        if key not in records:
            records[key] = CleanRecord(user_id=key[0], size=key[1], board_kind=key[2])
        _add(records[key], attempt, misses_before=unfinished.pop(key, 0))


def _add(row: CleanRecord, attempt: Attempt, misses_before: int) -> None:
    outcomes = row.latest + "0" * misses_before + ("1" if attempt.is_clean else "0")
    row.latest, row.counted_until = outcomes[-MASTERY_ATTEMPTS:], attempt.began_at
    if not attempt.is_clean:
        row.streak = 0
        return
    row.streak = 1 if misses_before else row.streak + 1
    if row.streak > row.best_streak:
        row.best_streak, row.best_streak_at = row.streak, attempt.ended_at
    if (wins := row.latest.count("1")) > row.mastery:
        row.mastery, row.mastery_at = wins, attempt.ended_at
