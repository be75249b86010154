"""The formats of a room. Other code asks `room.format`, and never looks at `Room.kind`."""

from games.rooms.formats import race, co_op  # noqa: F401, I001  # in the order in which pages list them
