from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rooms", "0005_fill_parts_and_given_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="room",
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
        migrations.AlterField(
            model_name="room",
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
            model_name="room",
            name="start",
            field=models.CharField(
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
    ]
