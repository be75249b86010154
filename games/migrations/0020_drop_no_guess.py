"""A game's `board_kind` says whether it is no-guess."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0019_tables_by_board_kind")]

    operations = [migrations.RemoveField(model_name="game", name="no_guess")]
