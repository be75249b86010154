from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0010_seen_boards"),
    ]

    operations = [
        migrations.CreateModel(
            name="Presence",
            fields=[
                ("owner", models.CharField(max_length=38, primary_key=True, serialize=False)),
                ("seen_at", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
