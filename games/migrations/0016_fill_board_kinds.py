"""Games were either no-guess or not. They get the kind of board that says so."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def fill_kinds(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    games = apps.get_model("games", "Game").objects.using(editor.connection.alias)
    games.filter(no_guess=True).update(board_kind="no-guess")


class Migration(migrations.Migration):
    dependencies = [("games", "0015_fair_boards_and_levels")]

    operations = [migrations.RunPython(fill_kinds)]
