"""Challenge links and public replays."""

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from games import access
from games.models import Board, Challenge, Game, GameQuerySet, SeenBoard, Size
from games.modes import ChallengeAttempt
from games.players import Player
from games.selectors.games import own_game
from games.selectors.spoilers import spoilt
from games.selectors.tables import has_played, unfinished_attempt
from games.services.locking import adding_for, changing_game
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
    if not access.may_be_challenge(game.board):
        raise ConflictError(_("These mines were played in a shared game, which anyone can watch."))
    with adding_for(player) as owner:
        return _challenge_from(owner, game, first_cell)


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
    own = own.filter(challenge=None, scouted_at=None).exclude(spoilt())
    own.update(challenge=challenge, version=F("version") + 1)
    return challenge


def accept_challenge(player: Player, challenge: Challenge) -> Game:
    """Begin an attempt, or return to the one that the player has not finished."""
    limits.NEW_GAMES.spend(player.client)
    with adding_for(player) as player:
        board = _locked_board(challenge.board_id)
        if game := unfinished_attempt(challenge, player):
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
            first_attempt=not (has_played(player, board) or access.has_seen(player, board)),
        )
        open_at(game, challenge.first_cell)
    return game


def see_mines(player: Player, challenge: Challenge) -> None:
    """The player gives up their first attempt, begun or not, in order to look at the mines."""
    limits.NEW_GAMES.spend(player.client)
    with adding_for(player) as owner:
        if access.spoilable_challenge(owner, challenge.board):
            SeenBoard.objects.create(
                board=challenge.board, seen_at=timezone.now(), **owner.ownership
            )
            # An attempt that ends at this same instant counts as ended before the mines were seen.
            drop_seen_attempts(owner, challenge.board.games.filter(ended_at=None))


def drop_seen_attempts(player: Player, games: GameQuerySet) -> None:
    """Clear `first_attempt` on challenge attempts whose player saw the mines before they ended."""
    attempts = games.filter(player.games, first_attempt=True, challenge__isnull=False)
    attempts.filter(spoilt()).update(first_attempt=False, version=F("version") + 1)


def _locked_board(board_id: int) -> Board:
    """Lock the board, so that concurrent requests create only one challenge or attempt."""
    return Board.objects.select_for_update(no_key=True).get(pk=board_id)
