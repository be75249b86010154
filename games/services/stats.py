"""A player's win counts and best times. New results and rebuilds are counted by the same code."""

from collections.abc import Collection, Iterable
from datetime import date
from functools import lru_cache
from itertools import product
from operator import attrgetter
from typing import Any, cast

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
_totals_of, _time_of = attrgetter(*_FIGURES[PlayerStats]), attrgetter(*_FIGURES[BestTime])

# The `_FIGURES` of each of a player's rows, by its `_UNIQUE_FIELDS` after the user.
Figures = dict[tuple[Any, ...], tuple[Any, ...]]


class Record:
    """One player's rows, in memory. Add their results in the order in which they ended."""

    def __init__(self, user_id: int) -> None:
        self.user_id = user_id
        self.stats: dict[str, PlayerStats] = {}
        self.times: dict[tuple[str, bool, bool, str], BestTime] = {}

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
        no_flags = (False,) if game.ever_marked else (False, True)
        for no_flag, (span, since) in product(no_flags, _periods(day)):
            key = game.size, game.no_guess, no_flag, span
            row = self.times.get(key)
            if row is None:
                row = self.times[key] = BestTime(
                    user_id=self.user_id,
                    size=game.size,
                    no_guess=game.no_guess,
                    no_flag=no_flag,
                    span=span,
                )
            elif row.since == since and row.elapsed_ms <= game.elapsed_ms:
                continue
            row.since, row.elapsed_ms, row.game_id = since, game.elapsed_ms, game.pk
            changed.append(row)
        return changed

    def figures(self) -> Figures:
        return {
            **{(size,): _totals_of(row) for size, row in self.stats.items()},
            **{table: _time_of(row) for table, row in self.times.items()},
        }


@lru_cache(maxsize=4096)
def _periods(day: date) -> list[tuple[str, date]]:
    """Each span of the leaderboards, with the first day of its period that holds this day."""
    return [(span.value, span.first_day(day)) for span in Span]


def lock_records(user_ids: Iterable[int]) -> None:
    """Lock these players' statistics, in the order of their ids so that callers cannot deadlock.

    Call it inside a transaction, which on SQLite keeps all other writers out by itself.
    """
    if connection.features.has_select_for_update and (ids := list(user_ids)):
        users = User.objects.select_for_update(no_key=True).filter(pk__in=ids)
        list(users.order_by("pk").values_list("pk"))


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
    record = _recounted([user_id])[user_id]
    differences = _differences(_stored_figures([user_id])[user_id], record.figures())
    if differences and User.objects.filter(pk=user_id, pending_deletion__isnull=False).exists():
        return []  # an account that is being deleted loses its games before its figures
    if differences and not dry_run:
        PlayerStats.objects.filter(user_id=user_id).delete()
        BestTime.objects.filter(user_id=user_id).delete()
        prepared.bulk_insert(list(record.stats.values()))
        prepared.bulk_insert(list(record.times.values()))
    return differences


def in_doubt(user_ids: Collection[int]) -> list[int]:
    """Those whose stored figures differ from their games, in three queries for them all.

    It takes no lock, so it can also list someone who ends a game meanwhile. `rebuild` decides.
    """
    records, stored = _recounted(user_ids), _stored_figures(user_ids)
    return [user_id for user_id in user_ids if records[user_id].figures() != stored[user_id]]


def _recounted(user_ids: Collection[int]) -> dict[int, Record]:
    records = {user_id: Record(user_id) for user_id in user_ids}
    results = Game.objects.filter(user__in=user_ids).counted().order_by("user", "ended_at", "pk")
    held = {"is_held": Q(moderation=Moderation.HELD)}
    # Named tuples load several times faster than games do.
    rows = results.annotate(**held).values_list("user_id", *_TALLIED_FIELDS, named=True)
    for row in rows.iterator():
        records[row.user_id].add(cast(Game, row))
    return records


def _stored_figures(user_ids: Collection[int]) -> dict[int, Figures]:
    found: dict[int, Figures] = {user_id: {} for user_id in user_ids}
    for model, key_fields in _UNIQUE_FIELDS.items():
        rows = model._default_manager.filter(user__in=user_ids)
        for row in rows.values_list(*key_fields, *_FIGURES[model]):
            found[row[0]][row[1 : len(key_fields)]] = row[len(key_fields) :]
    return found


def _differences(stored: Figures, right: Figures) -> list[str]:
    old, new = _by_name(stored), _by_name(right)
    return [
        f"{name}: {old.get(name, 'nothing')} stored, {new.get(name, 'nothing')} by the games"
        for name in sorted(old.keys() | new.keys())
        if old.get(name) != new.get(name)
    ]


def _by_name(figures: Figures) -> dict[str, object]:
    named = {}
    for (label, *table), values in figures.items():
        if table:
            no_guess, no_flag, span = table
            label = f"best time ({label}{', no-guess' * no_guess}{', no-flag' * no_flag}, {span})"
        for name, value in zip(_FIGURES[BestTime if table else PlayerStats], values, strict=True):
            named[f"{label} {name}"] = value
    return named
