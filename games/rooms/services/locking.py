"""Locking a room, and saving a change to it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.rooms.models import Room
from minesweeper_site.common import prepared
from minesweeper_site.common.compiled import compiled

_SAVED_FIELDS = tuple(field.name for field in Room._meta.concrete_fields if not field.primary_key)


@compiled
def _locked(room_id: int) -> QuerySet[Room]:
    return Room.objects.select_for_update(no_key=True).filter(pk=room_id)


def locked_room(room_id: int) -> Room:
    if (room := _locked(room_id).first()) is None:
        raise Room.DoesNotExist
    return room


def save_change(room: Room) -> None:
    """Save a locked room as a new version, which makes its pages update."""
    room.version += 1
    prepared.bulk_update([room], _SAVED_FIELDS)


@transaction.atomic
def raise_version(room_id: int) -> None:
    """Make a room's pages update after a change that was stored elsewhere, such as in a game."""
    with suppress(Room.DoesNotExist):  # it was pruned meanwhile
        save_change(locked_room(room_id))


@contextmanager
def changing_room(room_id: int) -> Iterator[Room]:
    """Lock a room for someone's action, and then save it as a new version that is in use."""
    with transaction.atomic():
        room = locked_room(room_id)
        yield room
        room.active_at = timezone.now()
        save_change(room)
