"""An account's games, for its download."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Any

from games import access
from games.formats.maps import write_layout, write_position
from games.models import Game, SeenBoard, StoredMove
from games.selectors.games import in_pieces
from games.selectors.moves import in_batches, moves_of
from minesweeper_site.accounts.download import as_json
from minesweeper_site.accounts.models import User
from minesweeper_site.accounts.registry import EncodedRow
from minesweeper_site.common.refusals import NotFoundError

_GAMES_AT_A_TIME = 200
_MOVES_AT_A_TIME = 10_000


def games_of(user: User) -> Iterator[EncodedRow]:
    games = Game.objects.select_related("board", "issued_challenge")
    for piece in in_pieces(user.games.order_by("pk"), games, _GAMES_AT_A_TIME):
        for batch in in_batches({game: game.move_count for game in piece}, _MOVES_AT_A_TIME):
            fetched = _moves_of_each(batch) if len(batch) > 1 else {}
            for game in batch:
                with suppress(NotFoundError):  # it was deleted during the download
                    moves = "" if game.is_deleted else fetched.get(game.pk) or _moves(game)
                    yield EncodedRow(f'{as_json(_game(game))[:-1]}, "moves": [{moves}]}}')


def challenges_seen_by(user: User) -> Iterator[dict[str, Any]]:
    seen = SeenBoard.objects.filter(user=user, board__challenges__isnull=False).order_by("pk")
    for challenge, moment in seen.values_list("board__challenges__public_id", "seen_at"):
        yield {"challenge": challenge, "seen": moment}


def _moves_of_each(games: list[Game]) -> dict[int, str]:
    """Return each game's moves as JSON, by game id. For speed, no `Move` objects are built."""
    stored = StoredMove.objects.filter(game__in=games).order_by("game_id", "number")
    rows = stored.values_list("game", "played_ms", "x", "y", "action")
    return {pk: _as_json(own) for pk, own in groupby(rows, itemgetter(0))}


def _moves(game: Game) -> str:
    return _as_json(
        (game.pk, each.at_ms, *each.move.point, each.move.action) for each in moves_of(game)
    )


def _as_json(rows: Iterable[tuple[Any, ...]]) -> str:
    """Format moves for the download. As in the replay, their times never decrease."""
    moves, at_ms = [], 0
    for _game_id, played_ms, x, y, action in rows:
        if played_ms > at_ms:
            at_ms = played_ms
        moves.append(f'[{at_ms}, "{x} {y} {action}"]')
    return ", ".join(moves)


def _game(game: Game) -> dict[str, Any]:
    board, layout, figures = game.board, access.shown_layout(game), access.shown_figures(game)
    challenge = getattr(game, "issued_challenge", None)
    return {
        "id": game.public_id,
        "name": game.name,
        "origin": game.origin,
        "daily": board.day,
        "size": game.size,
        "width": board.width,
        "height": board.height,
        "mines": board.mine_count,
        "start": board.start,
        "logic": board.logic,
        "rules": game.rules,
        "full_health": game.full_health,
        "health": game.health,
        "status": game.status,
        "created": game.created_at,
        "ended": game.ended_at,
        "seconds": game.current_clock.elapsed_ms / 1000,
        "revealed": game.revealed,
        "clicks": game.clicks,
        "hinted": game.hinted,
        "ranked": game.ranked,
        "no_flag": game.is_no_flag,
        "moderation": game.moderation,
        "public": game.is_public,
        "challenge": challenge.public_id if challenge else None,
        "deleted": game.is_deleted,
        "bbbv": figures.bbbv if figures else None,
        "rulings": game.rulings if layout else None,
        "position": write_position(game.position) if access.shows_cells(game) else None,
        "layout": write_layout(layout) if layout else None,
    }
