"""Who may see or do what. Pages, JSON, services and the admin all ask here."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from games.days import site_today
from games.engine.figures import percentage
from games.engine.layout import Layout
from games.models import BestTime, Board, Challenge, Game, GameQuerySet, Span, Status
from games.models.game import ENDED
from games.modes import MODES, Mode, games_whose_mode, mode_of
from games.players import Player
from minesweeper_site.accounts.models import User
from minesweeper_site.common.compiled import compiled
from minesweeper_site.common.refusals import ConflictError, ForbiddenError, NotFoundError

STRANGER = Player()  # someone with no account, no cookie and no games

# Whose game it is


def no_such_game() -> NotFoundError:
    """Someone else's game gets the same error as a missing one, so IDs cannot be probed."""
    return NotFoundError(_("There is no such game, or it is not yours. Are you signed in?"))


def owns(player: Player, game: Game) -> bool:
    owner = {"user_id": game.user_id, "guest_key": game.guest_key}
    return player.ownership == owner and not game.is_shared


def may_play(player: Player, game: Game) -> bool:
    return not game.is_deleted and (owns(player, game) or player.key in (game.crew or ()))


def require_unshared(game: Game) -> None:
    if game.is_shared:
        raise ForbiddenError(_("This game is shared, so no one player can do that."))


def may_watch(player: Player, game: Game) -> bool:
    """Whether the player may open the replay and review: their own, public, or on a leaderboard."""
    if game.is_deleted:
        return False
    if may_play(player, game) or mode_of(game).lets_watch(player):
        return True
    is_open = game.is_public or is_on_leaderboard(game)
    return is_open and (game.user is None or game.user.is_active)


def is_on_leaderboard(game: Game) -> bool:
    if not (game.ranked and game.user and game.user.is_public):
        return False
    today, rows = site_today(), BestTime.objects.filter(Q(game=game) | Q(efficient_game=game))
    return any(row.since == Span(row.span).first_day(today) for row in rows)


def may_see_profile(viewer: Player, user: User) -> bool:
    return user.is_public or user.pk == viewer.user_id


# What its player may do


class EndedError(ConflictError):
    event = "game-ended"


class PausedError(ConflictError):
    event = "paused"


class NoHelpError(ForbiddenError):
    event = "no-help"


def require_in_play(status: str) -> None:
    if status in ENDED:
        raise EndedError(_("This game has ended. Start over, or start a new game."))
    if status == Status.PAUSED:
        raise PausedError(_("This game is paused. Choose Play to go on."))


def require_moves(mode: Mode) -> None:
    if reason := mode.why_no_moves:
        raise ConflictError(reason)


def require_help(mode: Mode) -> None:
    if reason := mode.why_no_help:
        raise NoHelpError(reason)
    require_in_play(mode.game.status)


def may_forbid_help() -> Q:
    """A filter for games whose mode overrides `why_no_help`, and so might forbid hints."""
    return games_whose_mode(lambda mode: mode.why_no_help is not Mode.why_no_help)


def may_pause(mode: Mode) -> bool:
    return not mode.game.has_ended and mode.why_no_pause is None


def require_pause(mode: Mode) -> None:
    if mode.game.has_ended:
        raise ConflictError(_("This game has ended, so there is nothing to pause."))
    _forbid(mode.why_no_pause)


def require_start_over(mode: Mode) -> None:
    _forbid(mode.why_no_start_over)


def require_deleting(mode: Mode) -> None:
    require_unshared(mode.game)
    _forbid(mode.why_no_deleting)


def _forbid(reason: str | None) -> None:
    if reason is not None:
        raise ForbiddenError(reason)


# What may be shown of it


def shows_cells(game: Game) -> bool:
    """A pause stops the clock, so it must also stop the player studying the board."""
    return not game.is_deleted and game.status != Status.PAUSED


def require_cells(game: Game) -> None:
    if not shows_cells(game):
        raise ConflictError(
            _("The board is hidden while the game is paused. Choose Play to go on.")
        )


def shows_mines(game: Game) -> bool:
    """Whether the game's mines may be shown. Everything that could reveal them checks this."""
    return game.has_ended and not game.is_deleted and mode_of(game).why_sealed is None


def is_open_to_strangers(game: Game) -> bool:
    """Whether anyone with the address of its replay can watch it."""
    return may_watch(STRANGER, game) and shows_mines(game)


def shown_layout(game: Game) -> Layout | None:
    return game.board.secret_layout() if shows_mines(game) else None


def require_layout(game: Game) -> Layout:
    if layout := shown_layout(game):
        return layout
    raise ForbiddenError(
        mode_of(game).why_sealed
        or _("That would give the mines away, so it waits until the game has ended.")
    )


class SpoilerError(ConflictError):
    """The player must first choose between playing this challenge and seeing its mines."""

    def __init__(self, challenge: Challenge) -> None:
        super().__init__(
            _("These mines are a challenge's. Play it first, or choose to see them: %(address)s")
            % {"address": challenge.get_absolute_url()}
        )
        self.challenge = challenge


def has_seen(player: Player, board: Board) -> bool:
    return board.seen_by.filter(player.games).exists()


def spoilable_challenge(
    player: Player, board: Board, first_cell: int | None = None
) -> Challenge | None:
    """A challenge on these mines in which the player has not yet finished a first attempt."""
    challenges = list(board.challenges.order_by("pk"))
    if not challenges or has_seen(player, board):
        return None
    challenge = next((each for each in challenges if each.first_cell == first_cell), challenges[0])
    own = board.games.filter(player.games)
    if attempt := own.unfinished().filter(first_attempt=True).first():
        return attempt.challenge or challenge
    return None if own.exists() else challenge


def require_no_spoiler(player: Player, board: Board, first_cell: int | None = None) -> None:
    """Ask this before showing anyone the mines of a game that is not their own."""
    if challenge := spoilable_challenge(player, board, first_cell):
        raise SpoilerError(challenge)


def may_be_challenge(board: Board) -> bool:
    """False if the board had a shared game, because its spectators have seen the mines."""
    return not _shared_games_on(board.pk).count()


@compiled
def _shared_games_on(board_id: int) -> GameQuerySet:
    return Game.objects.filter(board_id=board_id, team__isnull=False)


@dataclass(frozen=True, slots=True)
class Figures:
    """A game's figures that depend on the layout, and so would give some of it away."""

    bbbv: int
    solved_bbbv: int
    bbbv_per_second: float | None
    efficiency: int  # solved 3BV for each click, as a percentage
    estimated_ms: int | None  # how long a game that was not won would have taken at its pace


def shown_figures(game: Game) -> Figures | None:
    return recorded_figures(game) if shows_mines(game) else None


def recorded_figures(game: Game) -> Figures | None:
    """Like `shown_figures`, but also for deleted games, whose results stay in a player's record."""
    total, solved = game.bbbv, game.solved_bbbv
    if total is None or solved is None or mode_of(game).why_sealed:
        return None
    pace = 1000 * solved / game.elapsed_ms if game.elapsed_ms else None
    estimate = game.elapsed_ms * total // solved if pace and game.status != Status.WON else None
    return Figures(total, solved, pace, int(percentage(solved / game.clicks)), estimate)


def sealed_games_of(player: Player) -> tuple[int, ...]:
    """The ids of ended games whose figures are still secret, and must not affect a sort order."""
    games = _maybe_sealed(player, timezone.now() - timedelta(days=3))
    return tuple(game.pk for game in games if mode_of(game).why_sealed)


@compiled
def _maybe_sealed(player: Player, three_days_ago: datetime) -> GameQuerySet:
    of_any_kind = Q(
        *(mode.maybe_sealed(three_days_ago) for mode in MODES.values()), _connector=Q.OR
    )
    return Game.objects.filter(player.games, of_any_kind).ended().select_related("board")


# What staff may see and do. They can play too, so they see nothing that would help anyone win.

_IN_PLAY = "These mines are in an unfinished game, so they stay hidden until it ends."
_UNPLAYED = "These mines are in a challenge. If you see them, you cannot enter its table."


@dataclass(frozen=True, slots=True)
class StaffView:
    """The parts of a game or a board that a member of staff may see."""

    shows_cells: bool = False  # if False, the moves' coordinates are hidden too
    shows_moves: bool = False
    layout: Layout | None = None
    figures: Figures | None = None
    why_withheld: str = ""
    challenge: Challenge | None = None  # the challenge that they would forfeit by seeing the mines


def staff_view_of_game(staff: Player, game: Game) -> StaffView:
    if game.is_deleted:
        return StaffView(why_withheld="The player deleted this game. Only its result is kept.")
    if reason := mode_of(game).why_sealed:
        return StaffView(why_withheld=reason)
    if not shows_cells(game):
        return StaffView(why_withheld="The board and the moves are hidden during a pause.")
    # One game's cells and moves tell where the mines are in another on the same board.
    if game.board.games.unfinished().exclude(pk=game.pk).exists():
        # Move times still show, or a player could block the review of a held win by starting over.
        return StaffView(shows_moves=True, why_withheld=_IN_PLAY)
    if challenge := spoilable_challenge(staff, game.board):
        return StaffView(shows_moves=True, why_withheld=_UNPLAYED, challenge=challenge)
    layout, figures = shown_layout(game), shown_figures(game)
    reason = "" if layout else "The mines and the 3BV stay hidden until the game ends."
    return StaffView(
        shows_cells=True, shows_moves=True, layout=layout, figures=figures, why_withheld=reason
    )


def staff_view_of_board(staff: Player, board: Board) -> StaffView:
    if board.bitmap is None:
        return StaffView(why_withheld="The mines are not laid until the first reveal.")
    game = board.games.kept().first()
    if game is None:
        return StaffView(why_withheld="The mines show only while an ended game on them is kept.")
    if reason := mode_of(game).why_sealed:
        return StaffView(why_withheld=reason)
    if board.games.unfinished().exists():
        return StaffView(why_withheld=_IN_PLAY)
    if challenge := spoilable_challenge(staff, board):
        return StaffView(why_withheld=_UNPLAYED, challenge=challenge)
    return StaffView(layout=shown_layout(game), figures=shown_figures(game))


def may_moderate(user: User | AnonymousUser) -> bool:
    return user.has_perm("games.moderate_game")


def may_judge(user: User | AnonymousUser, game: Game) -> bool:
    """Staff cannot moderate their own results. A superuser can, as they may be the only staff."""
    return may_moderate(user) and (user.is_superuser or game.user_id != user.pk)
