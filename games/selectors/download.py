"""An account's games, for its download."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from games import access
from games.formats.maps import write_layout, write_position
from games.models import Game, SeenBoard
from games.selectors.moves import PlayedMove, moves_of, moves_of_each
from minesweeper_site.accounts.download import as_json
from minesweeper_site.accounts.models import User
from minesweeper_site.accounts.registry import EncodedRow
from minesweeper_site.common.refusals import NotFoundError

_GAMES_AT_A_TIME = 50
_MOST_MOVES_OF_A_SHORT_GAME = 400


def games_of(user: User) -> Iterator[EncodedRow]:
    games, last_id = user.games.select_related("board", "issued_challenge"), 0
    # A query for each piece: an open cursor would hold the database for as long as the download.
    while piece := list(games.filter(pk__gt=last_id).order_by("pk")[:_GAMES_AT_A_TIME]):
        short = [game for game in piece if game.move_count <= _MOST_MOVES_OF_A_SHORT_GAME]
        fetched = moves_of_each(short)
        for game in piece:
            moves = () if game.is_deleted else fetched.get(game.pk) or moves_of(game)
            with suppress(NotFoundError):  # it was deleted during the download
                yield EncodedRow(f'{as_json(_game(game))[:-1]}, "moves": [{_moves(moves)}]}}')
        last_id = piece[-1].pk


def challenges_seen_by(user: User) -> Iterator[dict[str, Any]]:
    seen = SeenBoard.objects.filter(user=user, board__challenges__isnull=False).order_by("pk")
    for challenge, moment in seen.values_list("board__challenges__public_id", "seen_at"):
        yield {"challenge": challenge, "seen": moment}


def _moves(moves: Iterable[PlayedMove]) -> str:
    return ", ".join(f'[{each.at_ms}, "{each.move}"]' for each in moves)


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
        "position": write_position(game.position) if access.shows_cells(game) else None,
        "layout": write_layout(layout) if layout else None,
    }
