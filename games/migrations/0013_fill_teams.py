"""Shared games belonged to a made-up guest. Each such guest becomes a team."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def make_teams(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    database = editor.connection.alias
    teams = apps.get_model("games", "Team").objects.using(database)
    games = apps.get_model("games", "Game").objects.using(database)
    shared = games.filter(user=None, crew__isnull=False)
    for key in sorted(set(shared.values_list("guest_key", flat=True))):
        team = teams.create(name=key[:1].upper() + key[1:])
        shared.filter(guest_key=key).update(team=team, guest_key="")


class Migration(migrations.Migration):
    dependencies = [("games", "0012_teams")]

    operations = [migrations.RunPython(make_teams)]
