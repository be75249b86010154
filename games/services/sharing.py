"""Challenge links and public replays."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from games import access
from games.models import Board, Challenge, Game, Size
from games.modes import ChallengeAttempt
from games.players import Player
from games.selectors.games import own_game
from games.services.locking import changing_game
from games.services.starting import create_game, open_at
from minesweeper_site.common import limits
from minesweeper_site.common.refusals import ConflictError


def set_public(player: Player, public_id: str, is_public: bool) -> Game:
    with changing_game(player, public_id) as game:
        access.require_unshared(game)
        access.require_layout(game)
        game.is_public = is_public
    return game


def issue_challenge(player: Player, public_id: str) -> Challenge:
    """The one challenge for this game's board and first cell, which may exist already."""
    game = own_game(player, public_id)
    access.require_unshared(game)
    layout, first_cell = access.require_layout(game), game.first_cell
    if first_cell is None or layout.mined[first_cell]:
        raise ConflictError(_("This game began on a mine, which would make a poor challenge."))
    return _challenge_from(player, game, first_cell)


@transaction.atomic
def _challenge_from(player: Player, game: Game, first_cell: int) -> Challenge:
    board = _locked_board(game.board_id)
    challenge = board.challenges.filter(first_cell=first_cell).first() or Challenge.objects.create(
        source=game,
        board=board,
        first_cell=first_cell,
        size=game.size if board.start else Size.IMPORTED,  # or forged mines could make a streak
        rules=game.rules,
        full_health=game.full_health,
    )
    # The challenger's own first attempt enters the table, if it began at the same cell.
    own = board.games.filter(player.games, first_attempt=True, first_cell=first_cell)
    own.filter(challenge=None, scouted_at=None).update(
        challenge=challenge, version=F("version") + 1
    )
    return challenge


def accept_challenge(player: Player, challenge: Challenge) -> Game:
    """Begin an attempt, or return to the one that the player has not finished."""
    limits.NEW_GAMES.spend(player.client)
    with transaction.atomic():
        board = _locked_board(challenge.board_id)
        if game := challenge.entrants.filter(player.games).unfinished().first():
            return game
        game = create_game(
            player,
            ChallengeAttempt,
            board,
            timezone.now(),
            rules=challenge.rules,
            health=challenge.full_health,
            size=challenge.size,
            challenge=challenge,
            first_attempt=not board.games.filter(player.games).exists(),
        )
        open_at(game, challenge.first_cell)
    return game


def _locked_board(board_id: int) -> Board:
    """So that requests which arrive together make one challenge, or one attempt, between them."""
    return Board.objects.select_for_update(no_key=True).get(pk=board_id)
