"""Stored rounds keep their places and points. This notes how each entry came by them."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F, OuterRef, Subquery


def fill_parts(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    entries = apps.get_model("rooms", "Entry").objects.using(editor.connection.alias)
    entries.filter(round__has_ended=True).update(part="played")
    entries.filter(place__isnull=False, points=0).update(part="idle")
    # In a running round, only a deleted account's entry holds a result already.
    entries.filter(round__has_ended=False, points__gt=0).update(part="played")
    entries.filter(game__moderation="void").update(part="void")


def note_given_names(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """An account that plays under another name was given it. For a guest there is no telling."""
    members = apps.get_model("rooms", "Member").objects.using(editor.connection.alias)
    named = members.filter(user__isnull=False).exclude(name="")
    named.exclude(name=F("user__username")).update(is_name_given=True)


def link_teams(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    entries = apps.get_model("rooms", "Entry").objects.filter(game__team__isnull=False)
    team = entries.filter(round__room=OuterRef("pk")).values("game__team")[:1]
    apps.get_model("rooms", "Room").objects.using(editor.connection.alias).update(
        team=Subquery(team)
    )


class Migration(migrations.Migration):
    dependencies = [("rooms", "0004_parts_and_given_names")]

    operations = [
        migrations.RunPython(fill_parts),
        migrations.RunPython(note_given_names),
        migrations.RunPython(link_teams),
    ]
