from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from games.rooms.models import Room


def locked_room(room_id: int) -> Room:
    return Room.objects.select_for_update(no_key=True).get(pk=room_id)


def save_change(room: Room) -> None:
    """Save a locked room as a new version, which tells its pages to look again."""
    room.version += 1
    room.save()


@contextmanager
def changing_room(room_id: int) -> Iterator[Room]:
    """For what people do in a room, which also keeps it from closing."""
    with transaction.atomic():
        room = locked_room(room_id)
        yield room
        room.active_at = timezone.now()
        save_change(room)
