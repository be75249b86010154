"""Everything that the site holds about an account, as JSON."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from games import access
from games.formats.maps import write_layout, write_position
from games.models import Game
from games.selectors.moves import PlayedMove, moves_of, moves_of_each
from minesweeper_site.accounts.models import User
from minesweeper_site.common.refusals import NotFoundError

_GAMES_AT_A_TIME = 50
_MOST_MOVES_OF_A_SHORT_GAME = 400

SECTIONS: dict[str, Callable[[User], Iterable[object]]] = {}  # which feature apps add


def account_json(user: User) -> Iterator[str]:
    """In pieces, so that a long record never has to fit in memory."""
    account = {
        "name": user.username,
        "email": user.email,
        "joined": user.date_joined,
        "last_sign_in": user.last_login,
        "hidden": user.is_hidden,
        "preferences": user.preferences,
    }
    stats = user.stats.values("size", "wins", "losses", "ranked_wins", "streak", "best_streak")
    times = user.best_times.values("size", "no_guess", "no_flag", "span", "since", "elapsed_ms")
    yield (
        f'{{"format": 1, "account": {_json(account)},\n"stats": {_json(list(stats))},\n'
        f'"best_times": {_json(list(times))},\n'
    )
    for name, rows_of in SECTIONS.items():
        yield f'"{name}": {_json(list(rows_of(user)))},\n'
    yield '"games": ['
    games = user.games.select_related("board", "issued_challenge")
    last_id, separator = 0, "\n"
    # A query for each piece: an open cursor would hold the database for as long as the download.
    while piece := list(games.filter(pk__gt=last_id).order_by("pk")[:_GAMES_AT_A_TIME]):
        short = [game for game in piece if game.move_count <= _MOST_MOVES_OF_A_SHORT_GAME]
        fetched = moves_of_each(short)
        for game in piece:
            moves = () if game.is_deleted else fetched.get(game.pk) or moves_of(game)
            with suppress(NotFoundError):  # it was deleted during the download
                yield f'{separator}{_json(_game(game))[:-1]}, "moves": [{_moves(moves)}]}}'
                separator = ",\n"
        last_id = piece[-1].pk
    yield "\n]}\n"


def _json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder)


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
