import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("training", "0003_finished_exercises"),
    ]

    operations = [
        migrations.AlterField(
            model_name="storedpuzzle",
            name="source",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="puzzles",
                to="training.studiedgame",
            ),
        ),
        migrations.AddIndex(
            model_name="storedpuzzle",
            index=models.Index(
                condition=models.Q(("source__isnull", False)),
                fields=["source"],
                name="puzzle_of_source",
            ),
        ),
    ]
