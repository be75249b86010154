"""Challenge links and public replays."""

from django.db import transaction

from games.models import Board, Challenge, Game, Origin
from games.players import Player
from games.selectors.games import layout_to_show
from games.services.locking import changing_game, locked_game
from games.services.starting import create_game, open_at
from minesweeper_site.common import limits
from minesweeper_site.common.refusals import ConflictError


def set_public(player: Player, public_id: str, is_public: bool) -> Game:
    with changing_game(player, public_id) as game:
        layout_to_show(game)
        game.is_public = is_public
    return game


@transaction.atomic
def issue_challenge(player: Player, public_id: str) -> Challenge:
    game = locked_game(player, public_id)
    layout = layout_to_show(game)
    if game.first_cell is None or layout.mined[game.first_cell]:
        raise ConflictError("This game began on a mine, which would make a poor challenge.")
    return Challenge.objects.get_or_create(source=game)[0]


def accept_challenge(player: Player, challenge: Challenge) -> Game:
    """Begin an attempt, or return to the one that the player has not finished."""
    limits.NEW_GAMES.spend(player.client)
    source = challenge.source
    with transaction.atomic():
        board = Board.objects.select_for_update(no_key=True).get(pk=source.board_id)
        earlier = board.games.filter(player.games)
        if game := earlier.filter(challenge=challenge, ended_at=None, is_deleted=False).first():
            return game
        game = create_game(
            player,
            board,
            source.rules,
            source.full_health,
            size=source.size,
            origin=Origin.CHALLENGE,
            challenge=challenge,
            first_attempt=not earlier.exists(),
        )
        assert source.first_cell is not None
        open_at(game, source.first_cell)
    return game
