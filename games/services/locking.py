from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from games.models import Game
from games.players import Player
from games.selectors.games import own_game


def locked_game(player: Player, public_id: str) -> Game:
    """The player's game, for no one else to change until the transaction ends."""
    game = own_game(player, public_id, Game.objects.select_for_update(of=["self"]))
    if game.board.bitmap is None:
        # After waiting for a lock, PostgreSQL rereads the locked row but not the joined one.
        game.board.refresh_from_db()
    return game


@contextmanager
def changing_game(player: Player, public_id: str) -> Iterator[Game]:
    """Lock a game, and save what the block does to it as a new version."""
    with transaction.atomic():
        game = locked_game(player, public_id)
        yield game
        game.version += 1
        game.updated_at = timezone.now()
        game.save()
