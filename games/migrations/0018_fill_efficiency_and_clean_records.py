"""Works the new records out from stored games, for a few players at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F, Q
from django.db.models.functions import Coalesce

PLAYERS_AT_A_TIME = 200


def _rows(apps: Apps, editor: BaseDatabaseSchemaEditor, model: str) -> Any:
    # `restore` migrates a backup file, which is not the default database.
    return apps.get_model("games", model).objects.using(editor.connection.alias)


def _batches_of_players(apps: Apps, editor: BaseDatabaseSchemaEditor) -> Iterator[list[int]]:
    """Everyone with a result has a row of totals."""
    totals = _rows(apps, editor, "PlayerStats").filter(size="all").order_by("user_id")
    user_ids, last = totals.values_list("user_id", flat=True), 0
    while batch := list(user_ids.filter(user_id__gt=last)[:PLAYERS_AT_A_TIME]):
        yield batch
        last = batch[-1]


def fill_kinds(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    _rows(apps, editor, "BestTime").filter(no_guess=True).update(board_kind="no-guess")


def fill_efficiencies(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    times = _rows(apps, editor, "BestTime")
    # Each row starts from its fastest win, so that none is left without a game.
    times.update(efficient_game=F("game"), efficient_ms=F("elapsed_ms"), efficiency=0)
    wins = _rows(apps, editor, "Game").filter(ranked=True, counted_on__isnull=False)
    wins = wins.exclude(moderation="held").order_by("ended_at", "pk")
    of_table = ("user", "size", "board_kind")
    of_win = ("counted_on", "ever_marked", "bbbv", "clicks", "elapsed_ms", "pk")
    for user_ids in _batches_of_players(apps, editor):
        rows = defaultdict(list)
        for row in times.filter(user__in=user_ids).values_list(*of_table, "pk", "since", "no_flag"):
            rows[row[:3]].append(row[3:])
        best: dict[int, tuple[int, int, int]] = {}
        for win in wins.filter(user__in=user_ids).values_list(*of_table, *of_win).iterator():
            day, ever_marked, bbbv, clicks, ms, game_id = win[3:]
            efficiency = 1_000_000 * bbbv // clicks
            for pk, since, no_flag in rows[win[:3]]:
                if day < since or (no_flag and ever_marked):
                    continue
                if pk not in best or (efficiency, -ms) > (best[pk][0], -best[pk][1]):
                    best[pk] = efficiency, ms, game_id
        with editor.connection.cursor() as cursor:  # `bulk_update` takes many times as long
            cursor.executemany(
                "UPDATE games_besttime "
                "SET efficiency = %s, efficient_ms = %s, efficient_game_id = %s WHERE id = %s",
                [(*figures, pk) for pk, figures in best.items()],
            )


def fill_clean_records(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    records = _rows(apps, editor, "CleanRecord")
    presets = Q(size__in=["small", "medium", "expert"], board__logic="any") | Q(size="evil")
    attempts = (
        _rows(apps, editor, "Game")
        .filter(presets, origin="new")
        .exclude(moderation="void")
        .annotate(
            began_at=Coalesce("past_opening_at", "ended_at"),
            is_clean=Q(status="won", hits=0, hinted=False) & ~Q(moderation="held"),
        )
        .exclude(began_at=None)
        .order_by("began_at", F("ended_at").asc(nulls_last=True), "pk")
        .values_list("user", "size", "board_kind", "began_at", "ended_at", "is_clean")
    )
    for user_ids in _batches_of_players(apps, editor):
        rows: dict[tuple[Any, ...], Any] = {}
        unfinished = Counter[tuple[Any, ...]]()
        for attempt in attempts.filter(user__in=user_ids).iterator():
            key, (began_at, ended_at, is_clean) = attempt[:3], attempt[3:]
            if ended_at is None:
                unfinished[key] += 1
                continue
            if key not in rows:
                rows[key] = records.model(user_id=key[0], size=key[1], board_kind=key[2])
            rows[key].counted_until = began_at
            _count(rows[key], "0" * unfinished.pop(key, 0) + "01"[is_clean], ended_at)
        records.bulk_create(rows.values())


def _count(row: Any, outcomes: str, ended_at: Any) -> None:
    for outcome in outcomes:
        row.streak = row.streak + 1 if outcome == "1" else 0
    row.latest = (row.latest + outcomes)[-100:]
    if row.streak > row.best_streak:
        row.best_streak, row.best_streak_at = row.streak, ended_at
    if row.latest.count("1") > row.mastery:
        row.mastery, row.mastery_at = row.latest.count("1"), ended_at


class Migration(migrations.Migration):
    dependencies = [("games", "0017_efficiency_and_clean_records")]

    operations = [
        migrations.RunPython(fill_kinds),
        migrations.RunPython(fill_efficiencies),
        migrations.RunPython(fill_clean_records),
    ]
