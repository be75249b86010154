"""Best times are kept for each kind of board, and each has its most efficient win."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0018_fill_efficiency_and_clean_records"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="besttime",
            name="best_time_of_user",
        ),
        migrations.RemoveIndex(
            model_name="game",
            name="game_created",
        ),
        migrations.RemoveField(
            model_name="besttime",
            name="no_guess",
        ),
        migrations.AlterField(
            model_name="besttime",
            name="efficient_game",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="best_efficiencies",
                to="games.game",
            ),
        ),
        migrations.AddIndex(
            model_name="besttime",
            index=models.Index(
                fields=[
                    "size",
                    "board_kind",
                    "span",
                    "since",
                    "elapsed_ms",
                    "game",
                    "no_flag",
                    "user",
                ],
                name="best_time_table",
            ),
        ),
        migrations.AddIndex(
            model_name="besttime",
            index=models.Index(
                fields=[
                    "size",
                    "board_kind",
                    "span",
                    "since",
                    "-efficiency",
                    "efficient_ms",
                    "efficient_game",
                    "no_flag",
                    "user",
                ],
                name="best_efficiency_table",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                fields=[
                    "created_at",
                    "id",
                    "size",
                    "board_kind",
                    "rules",
                    "origin",
                    "ranked",
                    "moderation",
                    "user",
                ],
                name="game_created",
            ),
        ),
        migrations.AddConstraint(
            model_name="besttime",
            constraint=models.UniqueConstraint(
                fields=("user", "size", "board_kind", "no_flag", "span"), name="best_time_of_user"
            ),
        ),
    ]
