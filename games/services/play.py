"""The one path of a move: work out its step, store it, and only then answer.

`make_together` takes any number of requests, of any players and games, and stores them with one
commit. The socket gives it all that are waiting, and a route gives it one, through `make_moves`.

It does nothing slow while it holds the games' locks. Where a move first needs slow work, such as
laying or moving the mines, it hands that work back as a `Preparation`. The caller runs it, which
gives a new request, and sends that one in.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from copy import copy
from datetime import datetime
from functools import partial
from typing import NamedTuple

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from games import access
from games.engine.laying import Logic
from games.models import Board, Game, Status, StoredMove
from games.modes import mode_of
from games.players import Player
from games.selectors.games import own_game
from games.selectors.lookup import lock_versions
from games.selectors.moves import moves_of
from games.selectors.stamps import require_in_history
from games.services.fair_boards import decide_guesses
from games.services.locking import lock_game
from games.services.results import end_games
from games.services.solver_calls import lay_for, solve_for_the_site
from games.services.step import (
    Batch,
    DecisionNeeded,
    Decisions,
    EarlierStampError,
    FreshMines,
    MinesNeeded,
    MoveRow,
    PlayState,
    Setup,
    Step,
    asks_for_help,
    take_step,
)
from games.solver.errors import NoBoardError
from games.solver.luck import luck_of
from minesweeper_site.common import limits, prepared
from minesweeper_site.common.refusals import ConflictError, RefusedError

_MOVE_FIELDS = ("game", *MoveRow._fields)

logger = logging.getLogger(__name__)


class NoGuessRefusedError(ConflictError):
    """No such board could be laid; the game is untouched and can take an ordinary one."""

    event = "offer-ordinary"


class LuckVerdict(NamedTuple):
    version: int  # of the game before its winning moves
    is_implausible: bool


class MoveRequest(NamedTuple):
    player: Player
    public_id: str
    batch: Batch
    made_at: datetime | None = None  # None for the moment at which the step is worked out
    cached_game: Game | None = None  # saves reading the game, unless it has changed since
    language: str | None = None  # of a refusal, where requests of several players are mixed
    # What preparations have found:
    mines: FreshMines | None = None
    decisions: Decisions | None = None
    luck: LuckVerdict | None = None
    has_caught_up: bool = False


class MoveResult(NamedTuple):
    game: Game
    step: Step
    before: Game


Preparation = Callable[[], MoveRequest]
Outcome = MoveResult | Preparation | Exception


def make_moves(
    player: Player, public_id: str, batch: Batch, now: datetime | None = None
) -> MoveResult:
    request = MoveRequest(player, public_id, batch, now)
    while callable(outcome := make_together([request], now)[0]):
        request = outcome()._replace(made_at=now) if now else outcome()
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def make_together(requests: Sequence[MoveRequest], now: datetime | None = None) -> list[Outcome]:
    """An outcome for each request, in order. It raises only if the database is unavailable."""
    try:
        return _make_and_commit(requests, now)
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        if len(requests) == 1:
            return [error]
        logger.exception("Moves could not be stored together")
    # One game's fault must not fail the others.
    return [outcome for request in requests for outcome in make_together([request], now)]


def _make_and_commit(requests: Sequence[MoveRequest], now: datetime | None) -> list[Outcome]:
    by_game: dict[str, list[MoveRequest]] = {}
    for request in requests:
        by_game.setdefault(request.public_id, []).append(request)
    # SQLite lets one writer in at a time, so as much as possible is done before taking the lock.
    early = {game: _from_cache(own[0]) for game, own in by_game.items() if len(own) == 1}
    outcomes: dict[str, list[Outcome]] = {}
    with transaction.atomic():
        versions = lock_versions(by_game) if len(by_game) > 1 or any(early.values()) else {}
        for public_id, own in by_game.items():
            result = early.get(public_id)
            if result and result.before.version == versions.get(public_id):
                outcomes[public_id] = [result]
            else:
                outcomes[public_id] = list(_in_turn(lock_game(public_id), own))
        results = [each for own in outcomes.values() for each in own if type(each) is MoveResult]
        store_results(results, now)
    return [outcomes[request.public_id].pop(0) for request in requests]


def _from_cache(request: MoveRequest) -> MoveResult | None:
    """Only the stored game may refuse a move or end, and a shared one has nearly always changed."""
    game = request.cached_game
    if game and not game.is_shared:
        with suppress(RefusedError):
            outcome = _work_out(game, request)
            if isinstance(outcome, MoveResult) and not outcome.step.ending:
                _count_against_limit(request.player, outcome.step)
                return outcome
    return None


def _in_turn(game: Game | None, requests: Sequence[MoveRequest]) -> Iterator[Outcome]:
    """Each request for one game starts from the game as the one before it left it."""
    is_ending = False
    for request in requests:
        if is_ending:  # it has to meet the ended game, once that is stored
            yield partial(copy, request)
            continue
        try:
            with translation.override(request.language) if request.language else nullcontext():
                outcome = _work_out(game, request)
                if isinstance(outcome, MoveResult):
                    _count_against_limit(request.player, outcome.step)
                    game, is_ending = outcome.game, outcome.step.ending is not None
        except RefusedError as refusal:
            yield refusal
        else:
            yield outcome


def _count_against_limit(player: Player, step: Step) -> None:
    if step.rows:
        limits.BATCHED_MOVES.spend(player.client, len(step.rows))


def _work_out(game: Game | None, request: MoveRequest) -> MoveResult | Preparation:
    """Leaves `game` as it is, and stores nothing."""
    player, now = request.player, request.made_at or timezone.now()
    if game is None or not access.may_play(player, game):
        raise access.no_such_game()
    mode = mode_of(game, now)
    if mode.is_due and not request.has_caught_up:
        return partial(_catch_up, request, game)
    batch = request.batch.sent_by(player, game)
    # Before the step: a refusal that depended on what the moves did would give mines away.
    if mode.why_no_help and asks_for_help(batch, game.board.grid):
        access.require_help(mode)
    try:
        prepared_work = request.mines, request.decisions
        step = take_step(Setup.of(game), PlayState.of(game), batch, now, *prepared_work)
    except EarlierStampError:
        return partial(_check_stamp, request)
    if isinstance(step, MinesNeeded):
        return partial(_lay_mines, request, game.board, step)
    if isinstance(step, DecisionNeeded):
        return partial(_decide, request._replace(made_at=now), step)
    if not step.rows:
        return MoveResult(game, step, game)
    access.require_moves(mode)
    after = game_after(game, step)
    if step.ending == Status.WON and mode_of(after).is_timed:
        if request.luck is None or request.luck.version != game.version:
            # The time that the solver takes over a win is not added to the player's.
            return partial(_judge_luck, request._replace(made_at=now), game, step)
        after.too_lucky |= request.luck.is_implausible
    return MoveResult(after, step, game)


def game_after(game: Game, step: Step) -> Game:
    """A copy of the game with the step's state."""
    if step.new_layout:
        after, board = copy(game), copy(game.board)
        board.bitmap, board.start_cell = step.new_layout.pack(), step.after.first_cell
        after.board = board
    else:  # `copy` would cost as much as the step
        after = Game.__new__(Game)
        after.__dict__ = game.__dict__.copy()
    step.after.put_on(after)
    if step.rulings:
        after.rulings = [*game.rulings, *step.rulings]
    return after


def store_results(results: Sequence[MoveResult], now: datetime | None = None) -> None:
    """In the caller's transaction, which has locked or just created the games."""
    results = [each for each in results if each.step.rows]
    last_states = {game.pk: (game.pk, *step.after) for game, step, _before in results}
    prepared.update_rows(Game, PlayState._fields, list(last_states.values()))
    moves = [(game.pk, *row) for game, step, _before in results for row in step.rows]
    prepared.insert_rows(StoredMove, _MOVE_FIELDS, moves)
    for game, step, _before in results:
        if step.new_layout:
            game.board.save(update_fields=["bitmap", "start_cell"])
        if step.rulings:
            game.save(update_fields=["rulings"])
    if endings := {each.game: each.step.ending for each in results if each.step.ending}:
        end_games(endings, now)


def add_moves(game_id: int, rows: Sequence[MoveRow]) -> None:
    """For moves that no step made. The caller saves the state that they lead to."""
    prepared.insert_rows(StoredMove, _MOVE_FIELDS, [(game_id, *row) for row in rows])


# Preparations. Each is slow, and runs with no lock held.


def _catch_up(request: MoveRequest, game: Game) -> MoveRequest:
    mode_of(game).catch_up()
    return request._replace(has_caught_up=True, made_at=None)


def _check_stamp(request: MoveRequest) -> MoveRequest:
    """A step checks a current stamp by itself. An earlier one needs a look at the stored moves."""
    require_in_history(own_game(request.player, request.public_id), request.batch.stamp)
    return request._replace(batch=request.batch._replace(is_stamp_in_history=True))


def _lay_mines(request: MoveRequest, board: Board, needed: MinesNeeded) -> MoveRequest:
    try:
        layout = lay_for(request.player, board, needed.first_cell)
    except NoBoardError:
        raise NoGuessRefusedError(_why_no_board(board)) from None
    # The clock starts once the mines are there.
    return request._replace(mines=FreshMines(needed, layout), made_at=None)


def _why_no_board(board: Board) -> str:
    if board.logic == Logic.ANY:
        return _(
            "No board that needs no guess was found from that cell: the mines are too dense. "
            "Try another cell, or play an ordinary board."
        )
    return _(
        "No board of that level of logic was found with this size and these mines. "
        "Try again, start a game at another level, or play an ordinary board."
    )


def _decide(request: MoveRequest, needed: DecisionNeeded) -> MoveRequest:
    return request._replace(decisions=decide_guesses(request.player, needed))


def _judge_luck(request: MoveRequest, game: Game, step: Step) -> MoveRequest:
    layout = step.new_layout or game.board.secret_layout()
    moves = [each.move for each in moves_of(game)] + [row.move for row in step.rows]
    luck = solve_for_the_site(luck_of, layout, game.engine_rules, moves, game.is_fair)
    return request._replace(luck=LuckVerdict(game.version, luck.is_implausible))
