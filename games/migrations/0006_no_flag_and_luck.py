from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0005_move_versions"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="besttime",
            name="best_time_of_user",
        ),
        migrations.RemoveIndex(
            model_name="besttime",
            name="best_time_table",
        ),
        migrations.AddField(
            model_name="besttime",
            name="no_flag",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="game",
            name="ever_marked",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="game",
            name="too_lucky",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="game",
            name="click_counts",
            field=models.JSONField(default=list),
        ),
        migrations.AddIndex(
            model_name="besttime",
            index=models.Index(
                fields=[
                    "size",
                    "span",
                    "since",
                    "elapsed_ms",
                    "game",
                    "no_guess",
                    "no_flag",
                    "user",
                ],
                name="best_time_table",
            ),
        ),
        migrations.AddConstraint(
            model_name="besttime",
            constraint=models.UniqueConstraint(
                fields=("user", "size", "no_guess", "no_flag", "span"), name="best_time_of_user"
            ),
        ),
    ]
