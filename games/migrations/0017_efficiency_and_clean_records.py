"""Room for the new records. The next migration fills them in, and the one after requires them."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

KINDS = [("opening", "Ordinary"), ("fair", "Fair"), ("no-guess", "No-guess")]
SIZES = [
    ("small", "Small"),
    ("medium", "Medium"),
    ("expert", "Expert"),
    ("evil", "Evil"),
    ("custom", "Custom"),
    ("square", "Square"),
    ("imported", "Imported"),
]


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0016_fill_board_kinds"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(model_name="besttime", name="best_time_table"),
        migrations.AddField(
            model_name="besttime",
            name="board_kind",
            field=models.CharField(choices=KINDS, default="opening", max_length=8),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="besttime",
            name="efficiency",
            field=models.PositiveIntegerField(default=0),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="besttime",
            name="efficient_ms",
            field=models.PositiveBigIntegerField(default=0),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="besttime",
            name="efficient_game",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="best_efficiencies",
                to="games.game",
            ),
        ),
        migrations.CreateModel(
            name="CleanRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("size", models.CharField(choices=SIZES, max_length=8)),
                ("board_kind", models.CharField(choices=KINDS, max_length=8)),
                ("latest", models.CharField(max_length=100)),
                ("counted_until", models.DateTimeField()),
                ("mastery", models.PositiveSmallIntegerField(default=0)),
                ("mastery_at", models.DateTimeField(null=True)),
                ("streak", models.PositiveIntegerField(default=0)),
                ("best_streak", models.PositiveIntegerField(default=0)),
                ("best_streak_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clean_records",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["size", "board_kind", "-mastery", "mastery_at", "user"],
                        name="mastery_table",
                    ),
                    models.Index(
                        fields=["size", "board_kind", "-best_streak", "best_streak_at", "user"],
                        name="best_streak_table",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("user", "size", "board_kind"), name="clean_record_of_user"
                    )
                ],
            },
        ),
    ]
