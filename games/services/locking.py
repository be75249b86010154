from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from games.models import Game
from games.players import Player
from games.selectors.games import no_such_game, owns
from games.services.rows import lock_game


def locked_game(player: Player, public_id: str) -> Game:
    """The player's game, for no one else to change until the transaction ends."""
    game = lock_game(public_id)
    if game is None or game.is_deleted or not owns(player, game):
        raise no_such_game()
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
