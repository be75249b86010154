"""A player's win counts and best times. New results and rebuilds are counted by the same code."""

from collections.abc import Iterable
from datetime import date
from itertools import product
from operator import attrgetter
from typing import cast

from django.db import connection, transaction
from django.db.models import Model, Q

from games.models import ALL_SIZES, BestTime, Game, Moderation, PlayerStats, Span, Status
from games.modes import mode_of
from minesweeper_site.accounts.models import User
from minesweeper_site.common import prepared

_FIGURES: dict[type[Model], tuple[str, ...]] = {
    PlayerStats: ("wins", "losses", "ranked_wins", "last_ranked_win_at", "streak", "best_streak"),
    BestTime: ("since", "elapsed_ms", "game_id"),
}
_UNIQUE_FIELDS: dict[type[Model], tuple[str, ...]] = {
    PlayerStats: ("user", "size"),
    BestTime: ("user", "size", "no_guess", "no_flag", "span"),
}
_TALLIED_FIELDS = (
    "pk",
    "origin",
    "status",
    "ended_at",
    "size",
    "no_guess",
    "ever_marked",
    "first_attempt",
    "ranked",
    "is_held",
    "counted_on",
    "elapsed_ms",
)

_table_of = attrgetter("size", "no_guess", "no_flag", "span")


class Record:
    """One player's rows, in memory. Add their results in the order in which they ended."""

    def __init__(
        self, user_id: int, stats: Iterable[PlayerStats] = (), times: Iterable[BestTime] = ()
    ) -> None:
        self.user_id = user_id
        self.stats = {row.size: row for row in stats}
        self.times = {_table_of(row): row for row in times}

    def add(self, game: Game) -> list[Model]:
        """Count a result, and return the rows that it changed."""
        if game.counted_on is None:
            return []
        won, ranked = game.status == Status.WON, game.ranked and not game.is_held
        fair_try = mode_of(game).counts_for_streak
        changed: list[Model] = []
        for size in (ALL_SIZES, game.size) if fair_try else (ALL_SIZES,):
            if size not in self.stats:
                self.stats[size] = PlayerStats(user_id=self.user_id, size=size)
            row = self.stats[size]
            row.wins += won
            row.losses += not won
            if ranked:
                row.ranked_wins += 1
                row.last_ranked_win_at = game.ended_at
            if fair_try:
                row.streak = row.streak + 1 if won else 0
                row.best_streak = max(row.best_streak, row.streak)
            changed.append(row)
        return changed + self._add_time(game, game.counted_on) if ranked else changed

    def _add_time(self, game: Game, day: date) -> list[Model]:
        changed: list[Model] = []
        for no_flag, span in product((False,) if game.ever_marked else (False, True), Span):
            key, since = (game.size, game.no_guess, no_flag, span.value), span.first_day(day)
            row = self.times.get(key)
            if row is None:
                row = self.times[key] = BestTime(
                    user_id=self.user_id,
                    size=game.size,
                    no_guess=game.no_guess,
                    no_flag=no_flag,
                    span=span.value,
                )
            elif row.since == since and row.elapsed_ms <= game.elapsed_ms:
                continue
            row.since, row.elapsed_ms, row.game_id = since, game.elapsed_ms, game.pk
            changed.append(row)
        return changed

    def figures(self) -> dict[str, object]:
        """Every figure under a readable name, for comparing two records."""
        rows: dict[str, Model] = {**self.stats}
        for (size, no_guess, no_flag, span), time in self.times.items():
            table = size + ", no-guess" * no_guess + ", no-flag" * no_flag
            rows[f"best time ({table}, {span})"] = time
        return {
            f"{label} {name}": getattr(row, name)
            for label, row in rows.items()
            for name in _FIGURES[type(row)]
        }


def lock_records(user_ids: Iterable[int]) -> None:
    """Lock these players' statistics, in the order of their ids so that callers cannot deadlock.

    Call it inside a transaction, which on SQLite keeps all other writers out by itself.
    """
    if connection.features.has_select_for_update and (ids := list(user_ids)):
        users = User.objects.select_for_update(no_key=True).filter(pk__in=ids)
        list(users.order_by("pk").values_list("pk"))


def _stored_record(user_id: int) -> Record:
    return Record(
        user_id,
        PlayerStats.objects.filter(user_id=user_id),
        BestTime.objects.filter(user_id=user_id),
    )


def count_results(games: Iterable[Game]) -> None:
    """Call once, in the transaction that ends the games, with their players' records locked."""
    counted = [(game.user_id, game) for game in games if game.user_id and game.is_counted]
    sizes = {(user_id, size) for user_id, game in counted for size in (ALL_SIZES, game.size)}
    ranked_sizes = {(user_id, game.size) for user_id, game in counted if game.ranked}
    records = {user_id: Record(user_id) for user_id, _game in counted}
    for totals in prepared.find_all(PlayerStats, ("user", "size"), sizes):
        records[totals.user_id].stats[totals.size] = totals
    for time in prepared.find_all(BestTime, ("user", "size"), ranked_sizes):
        records[time.user_id].times[_table_of(time)] = time
    # By identity, because a new row has no primary key, and two games can change the same row.
    changed = {id(row): row for user_id, game in counted for row in records[user_id].add(game)}
    for model, unique_fields in _UNIQUE_FIELDS.items():
        rows = [row for row in changed.values() if isinstance(row, model)]
        prepared.bulk_insert(rows, unique_fields)


@transaction.atomic
def rebuild(user_id: int, *, dry_run: bool = False) -> list[str]:
    """Work a player's figures out again from their games, and describe each that was wrong."""
    lock_records([user_id])
    record = Record(user_id)
    results = Game.objects.filter(user_id=user_id).counted()
    held = {"is_held": Q(moderation=Moderation.HELD)}
    results = results.annotate(**held).order_by("ended_at", "pk")
    # Named tuples load several times faster than games do, and the record is locked meanwhile.
    for row in results.values_list(*_TALLIED_FIELDS, named=True).iterator():
        record.add(cast(Game, row))
    stored, right = _stored_record(user_id).figures(), record.figures()
    differences = [
        f"{name}: {stored.get(name, 'nothing')} stored, {right.get(name, 'nothing')} by the games"
        for name in sorted(stored.keys() | right.keys())
        if stored.get(name) != right.get(name)
    ]
    if differences and User.objects.filter(pk=user_id, pending_deletion__isnull=False).exists():
        return []  # an account that is being deleted loses its games before its figures
    if differences and not dry_run:
        PlayerStats.objects.filter(user_id=user_id).delete()
        BestTime.objects.filter(user_id=user_id).delete()
        PlayerStats.objects.bulk_create(record.stats.values())
        BestTime.objects.bulk_create(record.times.values())
    return differences
