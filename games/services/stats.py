"""A player's win counts and best wins. New results and rebuilds are counted by the same code."""

from collections.abc import Collection, Iterable, Mapping
from datetime import date
from functools import lru_cache
from itertools import product
from operator import attrgetter
from typing import Any, cast

from django.db import connection, transaction
from django.db.models import Model, Q

from games.models import (
    ALL_SIZES,
    BestTime,
    BoardKind,
    CleanRecord,
    Game,
    Moderation,
    PlayerStats,
    Span,
    Status,
)
from games.models.records import stored_efficiency
from games.modes import mode_of
from games.services import clean_wins
from minesweeper_site.accounts.models import User
from minesweeper_site.common import prepared

_FIGURES: dict[type[Model], tuple[str, ...]] = {
    PlayerStats: ("wins", "losses", "ranked_wins", "last_ranked_win_at", "streak", "best_streak"),
    BestTime: ("since", "elapsed_ms", "game_id", "efficiency", "efficient_ms", "efficient_game_id"),
    CleanRecord: (
        *("mastery", "mastery_at", "streak", "best_streak", "best_streak_at"),
        *("latest", "counted_until"),
    ),
}
_UNIQUE_FIELDS: dict[type[Model], tuple[str, ...]] = {
    PlayerStats: ("user", "size"),
    BestTime: ("user", "size", "board_kind", "no_flag", "span"),
    CleanRecord: clean_wins.KEY_FIELDS,
}
_TALLIED_FIELDS = (
    "pk",
    "origin",
    "status",
    "ended_at",
    "size",
    "board_kind",
    "ever_marked",
    "first_attempt",
    "ranked",
    "is_held",
    "counted_on",
    "elapsed_ms",
    "bbbv",
    "clicks",
)

_table_of = attrgetter("size", "board_kind", "no_flag", "span")
_figures_of = {model: attrgetter(*fields) for model, fields in _FIGURES.items()}

# The `_FIGURES` of each of a player's rows, by its model and its `_UNIQUE_FIELDS` after the user.
Figures = dict[tuple[Any, ...], tuple[Any, ...]]


class Record:
    """One player's rows, in memory. Add their results in the order in which they ended."""

    def __init__(self, user_id: int) -> None:
        self.user_id = user_id
        self.stats: dict[str, PlayerStats] = {}
        self.times: dict[tuple[str, str, bool, str], BestTime] = {}
        self.clean: dict[tuple[str, str], CleanRecord] = {}  # filled only by a recount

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
        return changed + self._add_best(game, game.counted_on) if ranked else changed

    def _add_best(self, game: Game, day: date) -> list[Model]:
        changed: list[Model] = []
        ms, efficiency = game.elapsed_ms, stored_efficiency(game.bbbv or 0, game.clicks)
        no_flags = (False,) if game.ever_marked else (False, True)
        for no_flag, (span, since) in product(no_flags, _periods(day)):
            key = game.size, game.board_kind, no_flag, span
            row = self.times.get(key)
            if row is None:
                row = self.times[key] = BestTime(
                    user_id=self.user_id,
                    size=game.size,
                    board_kind=game.board_kind,
                    no_flag=no_flag,
                    span=span,
                )
            is_first, row.since = row.since != since, since
            if is_first or ms < row.elapsed_ms:
                row.elapsed_ms, row.game_id = ms, game.pk
            if is_first or (efficiency, -ms) > (row.efficiency, -row.efficient_ms):
                row.efficiency, row.efficient_ms, row.efficient_game_id = efficiency, ms, game.pk
            if game.pk in (row.game_id, row.efficient_game_id):
                changed.append(row)
        return changed

    def rows(self) -> dict[type[Model], Mapping[Any, Model]]:
        """Each model's rows, by their `_UNIQUE_FIELDS` after the user."""
        stats = {(size,): row for size, row in self.stats.items()}
        return {PlayerStats: stats, BestTime: self.times, CleanRecord: self.clean}

    def figures(self) -> Figures:
        return {
            (model, *key): _figures_of[model](row)
            for model, rows in self.rows().items()
            for key, row in rows.items()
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
    in_order = sorted(games, key=attrgetter("pk"))  # as a rebuild has games that end together
    counted = [(game.user_id, game) for game in in_order if game.user_id and game.is_counted]
    sizes = {(user_id, size) for user_id, game in counted for size in (ALL_SIZES, game.size)}
    ranked_sizes = {(user_id, game.size) for user_id, game in counted if game.ranked}
    records = {user_id: Record(user_id) for user_id, _game in counted}
    for totals in prepared.find_all(PlayerStats, ("user", "size"), sizes):
        records[totals.user_id].stats[totals.size] = totals
    for time in prepared.find_all(BestTime, ("user", "size"), ranked_sizes):
        records[time.user_id].times[_table_of(time)] = time
    # By identity, because a new row has no primary key, and two games can change the same row.
    changed = {id(row): row for user_id, game in counted for row in records[user_id].add(game)}
    for model in (PlayerStats, BestTime):
        rows = [row for row in changed.values() if isinstance(row, model)]
        prepared.bulk_insert(rows, _UNIQUE_FIELDS[model])
    clean_wins.count_results(game for _user_id, game in counted)


@transaction.atomic
def rebuild(user_id: int, *, dry_run: bool = False) -> list[str]:
    """Work a player's figures out again from their games, and describe each that was wrong."""
    lock_records([user_id])
    record = _recounted([user_id])[user_id]
    differences = _differences(_stored_figures([user_id])[user_id], record.figures())
    if differences and User.objects.filter(pk=user_id, pending_deletion__isnull=False).exists():
        return []  # an account that is being deleted loses its games before its figures
    if differences and not dry_run:
        for model, rows in record.rows().items():
            model._default_manager.filter(user_id=user_id).delete()
            prepared.bulk_insert(list(rows.values()))
    return differences


def in_doubt(user_ids: Collection[int]) -> list[int]:
    """Those whose stored figures differ from their games, in five queries for them all.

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
    for (user_id, size, board_kind), clean in clean_wins.recounted(user_ids).items():
        records[user_id].clean[size, board_kind] = clean
    return records


def _stored_figures(user_ids: Collection[int]) -> dict[int, Figures]:
    found: dict[int, Figures] = {user_id: {} for user_id in user_ids}
    for model, key_fields in _UNIQUE_FIELDS.items():
        rows = model._default_manager.filter(user__in=user_ids)
        for row in rows.values_list(*key_fields, *_FIGURES[model]):
            found[row[0]][(model, *row[1 : len(key_fields)])] = row[len(key_fields) :]
    return found


def _differences(stored: Figures, right: Figures) -> list[str]:
    old, new = _by_name(stored), _by_name(right)
    return [
        f"{name}: {old.get(name, 'nothing')} stored, {new.get(name, 'nothing')} by the games"
        for name in sorted(old.keys() | new.keys())
        if old.get(name) != new.get(name)
    ]


def _by_name(figures: Figures) -> dict[str, object]:
    return {
        f"{_label(model, *key)} {name}": value
        for (model, *key), values in figures.items()
        for name, value in zip(_FIGURES[model], values, strict=True)
    }


def _label(
    model: type[Model], size: str, board_kind: str = "", no_flag: bool = False, span: str = ""
) -> str:
    if model is PlayerStats:
        return size
    kind = "" if board_kind == BoardKind.ORDINARY else board_kind
    terms = ", ".join(filter(None, [size, kind, "no-flag" * no_flag, span]))
    return f"best time ({terms})" if model is BestTime else f"clean wins ({terms})"
