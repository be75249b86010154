from django.db import migrations, models

RULES = [("health", "Health points"), ("classic", "Classic"), ("flag-all", "Flag-all")]
SIZES = [
    ("small", "Small"),
    ("medium", "Medium"),
    ("expert", "Expert"),
    ("custom", "Custom"),
    ("square", "Square"),
    ("imported", "Imported"),
]


class Migration(migrations.Migration):
    dependencies = [("games", "0003_fill_fair_results")]

    operations = [
        migrations.AlterField(
            "challenge",
            "board",
            models.ForeignKey("games.board", models.PROTECT, related_name="challenges"),
        ),
        migrations.AlterField("challenge", "first_cell", models.PositiveSmallIntegerField()),
        migrations.AlterField("challenge", "full_health", models.PositiveSmallIntegerField()),
        migrations.AlterField("challenge", "rules", models.CharField(max_length=8, choices=RULES)),
        migrations.AlterField("challenge", "size", models.CharField(max_length=8, choices=SIZES)),
    ]
