import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import games.models.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "public_id",
                    models.CharField(
                        default=games.models.ids.random_id,
                        max_length=14,
                        unique=True,
                        verbose_name="ID",
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Game",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "public_id",
                    models.CharField(
                        default=games.models.ids.random_id,
                        max_length=14,
                        unique=True,
                        verbose_name="ID",
                    ),
                ),
                ("guest_key", models.CharField(blank=True, max_length=32)),
                ("name", models.CharField(blank=True, max_length=60)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
                (
                    "updated_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="last played"
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("new", "New board"),
                            ("import", "Imported board"),
                            ("retry", "Started over"),
                            ("practice", "Practice"),
                            ("daily", "Daily board"),
                            ("challenge", "Challenge"),
                        ],
                        default="new",
                        max_length=9,
                    ),
                ),
                ("first_attempt", models.BooleanField(default=True)),
                (
                    "size",
                    models.CharField(
                        choices=[
                            ("small", "Small"),
                            ("medium", "Medium"),
                            ("expert", "Expert"),
                            ("custom", "Custom"),
                            ("square", "Square"),
                            ("imported", "Imported"),
                        ],
                        max_length=8,
                    ),
                ),
                ("no_guess", models.BooleanField(default=False)),
                (
                    "rules",
                    models.CharField(
                        choices=[
                            ("health", "Health points"),
                            ("classic", "Classic"),
                            ("flag-all", "Flag-all"),
                        ],
                        max_length=8,
                    ),
                ),
                ("full_health", models.PositiveSmallIntegerField()),
                ("start_cell", models.PositiveSmallIntegerField(null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("ready", "Ready"),
                            ("playing", "Playing"),
                            ("paused", "Paused"),
                            ("won", "Won"),
                            ("lost", "Lost"),
                            ("given-up", "Given up"),
                        ],
                        default="ready",
                        max_length=8,
                    ),
                ),
                ("cells", models.TextField()),
                ("version", models.PositiveIntegerField(default=0)),
                ("move_count", models.PositiveIntegerField(default=0)),
                ("clicks", models.PositiveIntegerField(default=0)),
                ("revealed", models.PositiveSmallIntegerField(default=0)),
                ("marks", models.PositiveSmallIntegerField(default=0)),
                ("hits", models.PositiveSmallIntegerField(default=0, verbose_name="mines hit")),
                ("first_cell", models.PositiveSmallIntegerField(null=True)),
                ("elapsed_ms", models.PositiveBigIntegerField(default=0)),
                ("running_since", models.DateTimeField(null=True)),
                ("interrupted", models.BooleanField(default=False, verbose_name="paused")),
                ("hinted", models.BooleanField(default=False)),
                ("shows_risks", models.BooleanField(default=False)),
                ("tabs", models.JSONField(default=list)),
                ("ended_at", models.DateTimeField(null=True, verbose_name="ended")),
                ("counted_on", models.DateField(null=True)),
                ("winning_seconds", models.PositiveIntegerField(null=True)),
                ("bbbv", models.PositiveSmallIntegerField(null=True, verbose_name="3BV")),
                (
                    "solved_bbbv",
                    models.PositiveSmallIntegerField(null=True, verbose_name="solved 3BV"),
                ),
                ("ranked", models.BooleanField(default=False)),
                ("daily_entry", models.BooleanField(default=False)),
                (
                    "moderation",
                    models.CharField(
                        choices=[
                            ("none", "Not needed"),
                            ("held", "Held for staff"),
                            ("passed", "Passed by staff"),
                            ("void", "Voided"),
                        ],
                        default="none",
                        max_length=6,
                    ),
                ),
                ("is_public", models.BooleanField(default=False, verbose_name="public replay")),
                ("is_deleted", models.BooleanField(default=False, verbose_name="deleted")),
            ],
            options={
                "permissions": [
                    ("moderate_game", "Can pass or void results"),
                    ("view_statistics", "Can view the site's statistics"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Board",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("width", models.PositiveSmallIntegerField()),
                ("height", models.PositiveSmallIntegerField()),
                ("mine_count", models.PositiveSmallIntegerField(verbose_name="mines")),
                (
                    "start",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("opening", "Opening"),
                            ("no-guess", "No-guess"),
                            ("safe", "Safe"),
                            ("random", "Random"),
                        ],
                        max_length=8,
                    ),
                ),
                ("bitmap", models.BinaryField(null=True)),
                ("start_cell", models.PositiveSmallIntegerField(null=True)),
                ("day", models.DateField(null=True, unique=True, verbose_name="daily board of")),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="created"),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=[
                            "created_at",
                            "id",
                            "width",
                            "height",
                            "mine_count",
                            "start",
                            "day",
                        ],
                        name="board_created",
                    )
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("mine_count__gt", 0),
                            (
                                "mine_count__lt",
                                django.db.models.expressions.CombinedExpression(
                                    models.F("width"), "*", models.F("height")
                                ),
                            ),
                        ),
                        name="board_has_mines_and_safe_cells",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="review",
                        serialize=False,
                        to="games.game",
                    ),
                ),
                ("moves", models.JSONField()),
                ("loss", models.TextField(blank=True)),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="board",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="games", to="games.board"
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="challenge",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="attempts",
                to="games.challenge",
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="user",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="games",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="challenge",
            name="source",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="issued_challenge",
                to="games.game",
            ),
        ),
        migrations.CreateModel(
            name="BestTime",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "size",
                    models.CharField(
                        choices=[
                            ("small", "Small"),
                            ("medium", "Medium"),
                            ("expert", "Expert"),
                            ("custom", "Custom"),
                            ("square", "Square"),
                            ("imported", "Imported"),
                        ],
                        max_length=8,
                    ),
                ),
                ("no_guess", models.BooleanField()),
                (
                    "span",
                    models.CharField(
                        choices=[("today", "Today"), ("week", "This week"), ("all", "All time")],
                        max_length=5,
                    ),
                ),
                ("since", models.DateField()),
                ("elapsed_ms", models.PositiveBigIntegerField()),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="best_times",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="best_times",
                        to="games.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Move",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("x", models.PositiveSmallIntegerField()),
                ("y", models.PositiveSmallIntegerField()),
                (
                    "action",
                    models.CharField(
                        choices=[("r", "reveal"), ("m", "mark"), ("c", "chord"), ("q", "question")],
                        max_length=1,
                    ),
                ),
                ("received_ms", models.PositiveBigIntegerField()),
                ("played_ms", models.PositiveBigIntegerField()),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moves",
                        to="games.game",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="PlayerStats",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "size",
                    models.CharField(
                        choices=[
                            ("all", "All games"),
                            ("small", "Small"),
                            ("medium", "Medium"),
                            ("expert", "Expert"),
                            ("custom", "Custom"),
                            ("square", "Square"),
                            ("imported", "Imported"),
                        ],
                        max_length=8,
                    ),
                ),
                ("wins", models.PositiveIntegerField(default=0)),
                ("losses", models.PositiveIntegerField(default=0)),
                ("ranked_wins", models.PositiveIntegerField(default=0)),
                ("streak", models.PositiveIntegerField(default=0)),
                ("best_streak", models.PositiveIntegerField(default=0)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stats",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "win count",
            },
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["user", "ended_at"], name="game_of_user"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("user", None)),
                fields=["guest_key", "ended_at"],
                name="game_of_guest",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("challenge__isnull", False)),
                fields=["challenge"],
                name="game_of_challenge",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                fields=[
                    "created_at",
                    "id",
                    "size",
                    "rules",
                    "origin",
                    "ranked",
                    "moderation",
                    "user",
                ],
                name="game_created",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("moderation", "held")),
                fields=["moderation", "created_at"],
                name="game_held",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("counted_on__isnull", False)),
                fields=["counted_on", "user", "winning_seconds"],
                name="result_by_day",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("counted_on__isnull", False), ("guest_key__gt", "")),
                fields=["guest_key", "counted_on"],
                name="result_by_guest",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("counted_on__isnull", False)),
                fields=["size", "rules", "winning_seconds", "counted_on"],
                name="result_by_kind",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("counted_on__isnull", False)),
                fields=[
                    "user",
                    "counted_on",
                    "guest_key",
                    "winning_seconds",
                    "ranked",
                    "moderation",
                ],
                name="result_by_user",
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("guest_key", ""), ("user__isnull", False)),
                    models.Q(("user__isnull", True), models.Q(("guest_key", ""), _negated=True)),
                    _connector="OR",
                ),
                name="game_has_one_owner",
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(
                        ("ended_at__isnull", False), ("status__in", ("won", "lost", "given-up"))
                    ),
                    models.Q(
                        models.Q(("status__in", ("won", "lost", "given-up")), _negated=True),
                        ("ended_at__isnull", True),
                    ),
                    _connector="OR",
                ),
                name="game_ends_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(
                condition=models.Q(("daily_entry", True)),
                fields=("board", "user"),
                name="one_daily_entry_each",
            ),
        ),
        migrations.AddIndex(
            model_name="besttime",
            index=models.Index(
                fields=["size", "span", "since", "elapsed_ms", "game", "no_guess", "user"],
                name="best_time_table",
            ),
        ),
        migrations.AddConstraint(
            model_name="besttime",
            constraint=models.UniqueConstraint(
                fields=("user", "size", "no_guess", "span"), name="best_time_of_user"
            ),
        ),
        migrations.AddConstraint(
            model_name="move",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="move_in_order"),
        ),
        migrations.AddIndex(
            model_name="playerstats",
            index=models.Index(fields=["size", "-ranked_wins", "user"], name="stats_ranked_wins"),
        ),
        migrations.AddConstraint(
            model_name="playerstats",
            constraint=models.UniqueConstraint(fields=("user", "size"), name="stats_of_user"),
        ),
    ]
