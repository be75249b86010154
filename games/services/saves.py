"""Pausing, naming and deleting a player's games."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _

from games import access
from games.models import Game, Status, StoredReview
from games.models.game import MAX_NAME_LENGTH
from games.modes import Mode, mode_of
from games.players import Player
from games.selectors.games import own_game
from games.services.bulk import erase_moves
from games.services.locking import changing_game
from games.services.owners import erase_games
from minesweeper_site.common.refusals import ConflictError, NotFoundError
from minesweeper_site.common.zones import utc_offset


def pause(player: Player, public_id: str) -> Game:
    with changing_game(player, public_id) as game:
        access.require_pause(mode := mode_of(game))
        _pause(mode)
    return game


def leave(player: Player, public_id: str) -> None:
    with changing_game(player, public_id) as game:
        _pause(mode_of(game))


def _pause(mode: Mode) -> None:
    if access.may_pause(mode):
        mode.game.status, mode.game.clock = Status.PAUSED, mode.game.clock.paused(mode.now)


def resume(player: Player, public_id: str) -> Game:
    with changing_game(player, public_id) as game:
        if game.has_ended:
            raise ConflictError(_("This game has ended, so there is nothing to resume."))
        if game.has_started:
            game.status, game.clock = Status.PLAYING, game.clock.started(timezone.now())
        else:
            game.status = Status.READY
    return game


def save(player: Player, public_id: str, name: str, now: datetime | None = None) -> Game:
    with changing_game(player, public_id, now) as game:
        access.require_unshared(game)
        mode = mode_of(game, now)
        game.name = name or game.name or _default_name(game, mode.now)
        _pause(mode)
    return game


def _default_name(game: Game, now: datetime) -> str:
    now = timezone.localtime(now)
    # Translators: A day and a time, in the format of Django's `date` filter.
    moment = format_date(now, _("d M H:i")) + " " + utc_offset(now)
    name = _("%(game)s, %(moment)s") % {"game": game.title, "moment": moment}
    return name[:MAX_NAME_LENGTH]


def rename(player: Player, public_id: str, name: str) -> Game:
    with changing_game(player, public_id) as game:
        access.require_unshared(game)
        game.name = name
    return game


def delete(player: Player, public_id: str) -> Game:
    """Erase the name, cells and moves. The row stays for statistics and the daily's one attempt."""
    with changing_game(player, public_id) as game:
        access.require_deleting(mode_of(game))
        StoredReview.objects.filter(game=game).delete()
        game.name, game.cells, game.tabs, game.rulings = "", "", [], []
        game.is_deleted, game.is_public = True, False
    (mode := mode_of(game)).after_deleting()
    if mode.is_played_here:
        erase_moves([game.pk])
    else:
        erase_games(Game.objects.filter(pk=game.pk))
    return game


def delete_games(player: Player, public_ids: Sequence[str]) -> int:
    """Returns how many it deleted. Another tab may have deleted or finished some meanwhile."""
    count = 0
    for public_id in public_ids:
        with suppress(NotFoundError):
            if not own_game(player, public_id).has_ended:
                delete(player, public_id)
                count += 1
    return count
