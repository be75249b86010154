from datetime import date, timedelta
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Exists, OuterRef, Q

# The engine's public names keep working in every version, so a migration can lean on them.
from games.engine.grid import Grid, Point
from games.engine.layout import Layout
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
from games.engine.rules import Rules


def _rows(apps: Apps, editor: BaseDatabaseSchemaEditor, model: str) -> Any:
    # `restore` migrates a backup file, which is not the default database.
    return apps.get_model("games", model).objects.using(editor.connection.alias)


def note_which_games_had_marks(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    games, moves = _rows(apps, editor, "Game"), _rows(apps, editor, "StoredMove")
    # A deleted game has lost its moves, so nothing shows that it had no marks.
    games.filter(Q(marks__gt=0) | Q(is_deleted=True)).update(ever_marked=True)
    tried_to_mark = Exists(moves.filter(game=OuterRef("pk"), action__in=["m", "s"]))
    unsure = games.filter(tried_to_mark, ever_marked=False)
    for pk in list(unsure.values_list("pk", flat=True)):
        if _placed_a_mark(games.select_related("board").get(pk=pk), moves.filter(game=pk)):
            games.filter(pk=pk).update(ever_marked=True)


def _placed_a_mark(game: Any, moves: Any) -> bool:
    """A mark on a revealed cell does nothing, so only playing the moves can tell."""
    board = game.board
    grid = Grid(board.width, board.height)
    layout = None if board.bitmap is None else Layout.unpack(grid, bytes(board.bitmap))
    field = Minefield(grid, board.mine_count, Rules.named(game.rules, game.full_health), layout)
    for x, y, action in moves.order_by("number").values_list("x", "y", "action"):
        field.apply(Move(Point(x, y), Action(action)))
        if field.marks:
            return True
    return False


def enter_no_flag_best_times(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    times = _rows(apps, editor, "BestTime")
    wins = _rows(apps, editor, "Game").filter(
        user__isnull=False, ranked=True, counted_on__isnull=False, ever_marked=False
    )
    wins = wins.exclude(moderation="held").order_by("ended_at", "pk")
    best: dict[tuple[Any, ...], dict[str, Any]] = {}
    columns = ("user", "size", "no_guess", "counted_on", "elapsed_ms", "pk")
    for user, size, no_guess, day, elapsed_ms, pk in wins.values_list(*columns).iterator():
        monday = day - timedelta(days=day.weekday())
        for span, since in (("today", day), ("week", monday), ("all", date(1970, 1, 1))):
            row = best.get(key := (user, size, no_guess, span))
            if row is None or row["since"] != since or elapsed_ms < row["elapsed_ms"]:
                best[key] = {"since": since, "elapsed_ms": elapsed_ms, "game_id": pk}
    rows = (
        times.model(user_id=user, size=size, no_guess=no_guess, no_flag=True, span=span, **row)
        for (user, size, no_guess, span), row in best.items()
    )
    times.bulk_create(rows, batch_size=1000)


def remove_no_flag_best_times(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    _rows(apps, editor, "BestTime").filter(no_flag=True).delete()


class Migration(migrations.Migration):
    dependencies = [("games", "0006_no_flag_and_luck")]

    operations = [
        migrations.RunPython(note_which_games_had_marks, migrations.RunPython.noop),
        migrations.RunPython(enter_no_flag_best_times, remove_no_flag_best_times),
    ]
