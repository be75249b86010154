"""A new game from the fields of `/games/new/`, which the socket takes too."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from games.drawing.changes import Change, as_json, new_game_change
from games.forms import NewGameForm
from games.players import Player
from games.services import starting
from games.services.play import make_moves
from games.services.step import Batch, read_batch
from minesweeper_site.common.refusals import RefusedError


class NewGame(NamedTuple):
    owner: Player  # an account, if the guest who asked has just signed in
    change: Change
    refusal: RefusedError | None = None  # of the first reveal. The game is there all the same

    def as_json(self) -> dict[str, Any]:
        return as_json(self.change) | ({"error": str(self.refusal)} if self.refusal else {})


def start_game(player: Player, form: NewGameForm, fields: Mapping[str, Any]) -> NewGame:
    """`form` is valid. `fields` may add the first `cell` to reveal, and a `key` against repeats."""
    first_move = Batch(f"{fields['cell']} r") if "cell" in fields else None
    if first_move and len(read_batch(first_move.text, form.grid)) > 1:
        raise RefusedError(_("The first cell is a column and a row, such as 3 4."))
    choice = form.cleaned_data
    game = starting.new_game(
        player,
        choice["size"],
        form.grid,
        form.mine_count,
        start=choice["start"],
        logic=choice["logic"],
        rules=choice["rules"],
        health=choice["health"],
        key=fields.get("key", ""),
    )
    owner = player.as_account(game.user_id) if game.user_id else player
    if first_move is None or game.has_started:
        return NewGame(owner, new_game_change(game))
    try:
        result = make_moves(owner, game.public_id, first_move)
    except RefusedError as refusal:
        return NewGame(owner, new_game_change(game), refusal)
    return NewGame(owner, new_game_change(result.game, result.step))
