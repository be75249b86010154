from datetime import timedelta
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Max, Min, OuterRef, Q, Subquery


def _rows(apps: Apps, editor: BaseDatabaseSchemaEditor, model: str) -> Any:
    # `restore` migrates a backup file, which is not the default database.
    return apps.get_model("games", model).objects.using(editor.connection.alias)


def give_challenges_their_terms(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    games = _rows(apps, editor, "Game")
    for challenge in _rows(apps, editor, "Challenge").select_related("source").order_by("pk"):
        source = challenge.source
        for name in ("board_id", "first_cell", "size", "rules", "full_health"):
            setattr(challenge, name, getattr(source, name))
        challenge.save()
        # The challenger's first attempt stays on the table if it began at the same cell.
        games.filter(
            board=source.board_id,
            user=source.user_id,
            guest_key=source.guest_key,
            first_attempt=True,
            first_cell=source.first_cell,
            challenge=None,
        ).update(challenge=challenge)


def date_guests_looks_past_the_opening(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Only a guest's game on a board that others can play can turn out to have scouted it."""
    games = _rows(apps, editor, "Game")
    challenged = _rows(apps, editor, "Challenge").values("board")
    shared = Q(board__day__isnull=False) | Q(board__in=challenged)
    later_reveals = Q(moves__number__gt=1, moves__action__in=["r", "c"])
    found = games.filter(shared, user=None, clicks__gt=1).values_list(
        "pk", "created_at", "is_deleted"
    )
    for pk, created_at, is_deleted, ms in list(
        found.annotate(ms=Min("moves__received_ms", filter=later_reveals))
    ):
        if ms is not None or is_deleted:  # a deleted game has lost its moves
            games.filter(pk=pk).update(past_opening_at=created_at + timedelta(milliseconds=ms or 0))


def date_last_ranked_wins(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    wins = _rows(apps, editor, "Game").filter(
        user=OuterRef("user"), ranked=True, counted_on__isnull=False
    )
    wins = wins.exclude(moderation="held").values("user")
    stats = _rows(apps, editor, "PlayerStats").filter(ranked_wins__gt=0)
    for rows, their_wins in (
        (stats.filter(size="all"), wins),
        (stats.exclude(size="all"), wins.filter(size=OuterRef("size"), first_attempt=True)),
    ):
        rows.update(
            last_ranked_win_at=Subquery(their_wins.annotate(at=Max("ended_at")).values("at"))
        )


class Migration(migrations.Migration):
    dependencies = [("games", "0002_fair_results")]

    operations = [
        migrations.RunPython(give_challenges_their_terms, migrations.RunPython.noop),
        migrations.RunPython(date_guests_looks_past_the_opening, migrations.RunPython.noop),
        migrations.RunPython(date_last_ranked_wins, migrations.RunPython.noop),
    ]
