from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from games import access
from games.models import Game
from games.players import Player
from games.selectors.lookup import find_game
from minesweeper_site.accounts.locks import lock_guest, lock_open_account
from minesweeper_site.common.compiled import compiled


@contextmanager
def adding_for(player: Player) -> Iterator[Player]:
    """The transaction in which to add anything of a player's. It yields the owner to store.

    That is an account if the guest has signed in since the request began. It refuses an account
    that has been closed since.
    """
    with transaction.atomic():
        if not player.user_id and (user_id := lock_guest(player.guest_key)):
            player = player.as_account(user_id)
        if player.user_id:
            lock_open_account(player.user_id)
        yield player


def lock_game(public_id: str) -> Game | None:
    """Whoever's it is. No one else can change it until the transaction ends."""
    game = find_game(public_id, lock=True)
    may_have_new_mines = game and (game.board.bitmap is None or game.rulings)
    if game and may_have_new_mines and connection.features.has_select_for_update:
        # After waiting for a lock, PostgreSQL rereads the locked row but not the joined one.
        game.board.refresh_from_db()
    return game


def locked_game(player: Player, public_id: str, *, even_deleted: bool = False) -> Game:
    """The player's game, for no one else to change until the transaction ends."""
    game = lock_game(public_id)
    if game is None or not (
        access.may_play(player, game) or (even_deleted and access.owns(player, game))
    ):
        raise access.no_such_game()
    return game


def lock_kept_game(game_id: int) -> None:
    """Keep a game from being deleted until the transaction ends. Refuses one that has been."""
    if not _kept_game_ids(game_id).first():
        raise access.no_such_game()


@compiled
def _kept_game_ids(game_id: int) -> QuerySet[Game, int]:
    return Game.objects.select_for_update().kept().filter(pk=game_id).values_list("pk", flat=True)


@contextmanager
def changing_game(player: Player, public_id: str, now: datetime | None = None) -> Iterator[Game]:
    """Lock a game, and save what the block does to it as a new version."""
    with transaction.atomic():
        game = locked_game(player, public_id)
        yield game
        save_change(game, now)


def save_change(game: Game, now: datetime | None = None) -> None:
    """Save a locked game as a new version."""
    game.version += 1
    game.updated_at = now or timezone.now()
    game.save()
