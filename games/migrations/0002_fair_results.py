from django.db import migrations, models


class Migration(migrations.Migration):
    """New columns. The next migration fills them, and the one after makes them required.

    They are apart because PostgreSQL cannot alter a table whose rows changed in that transaction.
    """

    dependencies = [("games", "0001_initial")]

    operations = [
        # The models get new names, and their tables keep the old ones.
        migrations.AlterModelTable("move", "games_move"),
        migrations.AlterModelTable("review", "games_review"),
        migrations.RenameModel("Move", "StoredMove"),
        migrations.RenameModel("Review", "StoredReview"),
        migrations.AlterModelOptions(
            "storedmove", {"default_permissions": (), "ordering": ["number"]}
        ),
        migrations.AlterModelOptions("storedreview", {"default_permissions": ()}),
        # Version 0 is no solver's, so each old review is worked out again when it is next needed.
        migrations.RemoveField("storedreview", "loss"),
        migrations.AddField("storedreview", "loss", models.JSONField(null=True)),
        migrations.AddField(
            "storedreview", "solver_version", models.PositiveSmallIntegerField(default=0)
        ),
        migrations.AlterField("game", "origin", models.CharField(max_length=9)),
        migrations.AddField("game", "past_opening_at", models.DateTimeField(null=True)),
        migrations.AddField("game", "scouted_at", models.DateTimeField(null=True)),
        migrations.AddField("playerstats", "last_ranked_win_at", models.DateTimeField(null=True)),
        migrations.RemoveIndex("playerstats", "stats_ranked_wins"),
        migrations.AddIndex(
            "playerstats",
            models.Index(
                name="stats_most_ranked_wins",
                fields=["size", "-ranked_wins", "last_ranked_win_at", "user"],
            ),
        ),
        migrations.AlterField(
            "challenge",
            "source",
            models.OneToOneField(
                "games.game", models.SET_NULL, null=True, related_name="issued_challenge"
            ),
        ),
        migrations.AddField(
            "challenge",
            "board",
            models.ForeignKey("games.board", models.PROTECT, null=True, related_name="challenges"),
        ),
        migrations.AddField("challenge", "first_cell", models.PositiveSmallIntegerField(null=True)),
        migrations.AddField(
            "challenge", "full_health", models.PositiveSmallIntegerField(null=True)
        ),
        migrations.AddField("challenge", "rules", models.CharField(max_length=8, null=True)),
        migrations.AddField("challenge", "size", models.CharField(max_length=8, null=True)),
    ]
