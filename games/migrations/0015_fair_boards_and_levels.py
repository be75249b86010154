from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0014_team_as_owner"),
    ]

    operations = [
        migrations.AddField(
            model_name="board",
            name="logic",
            field=models.CharField(
                choices=[
                    ("any", "Any"),
                    ("simple", "Simple"),
                    ("patterns", "Patterns"),
                    ("deep", "Deep"),
                ],
                default="any",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="board_kind",
            field=models.CharField(
                choices=[("opening", "Ordinary"), ("fair", "Fair"), ("no-guess", "No-guess")],
                default="opening",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="rulings",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="besttime",
            name="size",
            field=models.CharField(
                choices=[
                    ("small", "Small"),
                    ("medium", "Medium"),
                    ("expert", "Expert"),
                    ("evil", "Evil"),
                    ("custom", "Custom"),
                    ("square", "Square"),
                    ("imported", "Imported"),
                ],
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="board",
            name="start",
            field=models.CharField(
                blank=True,
                choices=[
                    ("opening", "Opening"),
                    ("fair", "Fair"),
                    ("strict", "Strict"),
                    ("no-guess", "No-guess"),
                    ("safe", "Safe"),
                    ("random", "Random"),
                ],
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="challenge",
            name="size",
            field=models.CharField(
                choices=[
                    ("small", "Small"),
                    ("medium", "Medium"),
                    ("expert", "Expert"),
                    ("evil", "Evil"),
                    ("custom", "Custom"),
                    ("square", "Square"),
                    ("imported", "Imported"),
                ],
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="game",
            name="size",
            field=models.CharField(
                choices=[
                    ("small", "Small"),
                    ("medium", "Medium"),
                    ("expert", "Expert"),
                    ("evil", "Evil"),
                    ("custom", "Custom"),
                    ("square", "Square"),
                    ("imported", "Imported"),
                ],
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="playerstats",
            name="size",
            field=models.CharField(
                choices=[
                    ("all", "All games"),
                    ("small", "Small"),
                    ("medium", "Medium"),
                    ("expert", "Expert"),
                    ("evil", "Evil"),
                    ("custom", "Custom"),
                    ("square", "Square"),
                    ("imported", "Imported"),
                ],
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="storedmove",
            name="action",
            field=models.CharField(
                choices=[
                    ("r", "reveal"),
                    ("m", "mark"),
                    ("c", "chord"),
                    ("q", "question"),
                    ("s", "set"),
                    ("u", "clear"),
                    ("a", "mark_around"),
                ],
                max_length=1,
            ),
        ),
    ]
