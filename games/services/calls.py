"""A player's page asks for the call."""

from contextlib import suppress

from django import db

from games.calls import Joined
from games.players import Player
from games.selectors.calls import joined_by
from games.services.presence import note_presence


def check_in(player: Player) -> list[Joined]:
    """Returns what they have joined. If that is anything, they are noted as present."""
    if joined := joined_by([player]).get(player.key, []):
        with suppress(db.OperationalError):  # a busy or full database can still be read
            note_presence([player])
    return joined
