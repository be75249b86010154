"""The patches that keep a game's page equal to the server, by whichever way they reach it.

The routine ones use no database and no template, so the event loop can make them.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string

from games import access
from games.drawing import patches
from games.drawing.announcements import announcement
from games.drawing.cells import cell_patches
from games.drawing.markup import compact
from games.engine.position import COVERED
from games.models import Game, Status
from games.players import Player
from games.selectors.games import shown_cells
from games.selectors.stamps import Stamp
from games.services.step import STANDING_FIELDS, PlayState, Step
from games.views.panels import has_loss_to_explain, panel_context

_PATCH_START = '<div id="game"'
_ROUTINE_FIELDS = set(PlayState._fields) - set(STANDING_FIELDS) | {"crew", "due_at", "status"}
_all_but_routine = attrgetter(
    *(field.attname for field in Game._meta.concrete_fields if field.name not in _ROUTINE_FIELDS)
)


def whole_patch(
    request: HttpRequest,
    player: Player,
    game: Game,
    *,
    known_cells: str | None = None,
    **context: Any,
) -> str:
    """Every panel, and every cell but those that the page is known to have right."""
    if access.shows_cells(game):
        cells = shown_cells(game)
        changed = range(len(cells)) if known_cells is None else _differences(known_cells, cells)
        context["cells"] = cell_patches(game, cells, changed)
    is_paused = game.status == Status.PAUSED
    context["may_change_pause"] = is_paused or (known_cells is None and not game.crew)
    # The page fetches the loss's explanation itself, so that a move never waits for the solver.
    context |= panel_context(player, game) | {"fetches_loss": has_loss_to_explain(game)}
    return _stamped(compact(render_to_string("games/patches.html#panels", context, request)), game)


def with_attributes(patch: str, attributes: str) -> str:
    """The patch, with more attributes on its first tag."""
    return patch.replace(_PATCH_START, f"{_PATCH_START} {attributes}", 1)


def _stamped(patch: str, game: Game) -> str:
    return with_attributes(patch, f'data-stamp="{Stamp.of(game)}"')


def next_game_patch(request: HttpRequest, player: Player, game: Game, said: str = "") -> str:
    """For a page that has blanked its board: also the controls, which name their game."""
    blank = COVERED * game.board.grid.area
    return whole_patch(request, player, game, known_cells=blank, is_next=True, said=said)


def move_patch(
    request: HttpRequest, player: Player, game: Game, step: Step, seen_version: int | None
) -> str:
    is_stale = seen_version not in (None, step.before.version)
    if is_stale or game.has_ended or not access.shows_cells(game):
        known_cells = None if is_stale else step.before.cells
        return whole_patch(
            request, player, game, known_cells=known_cells, **receipt_for(game, step)
        )
    patch = routine_patch(game, step)
    if step.changes_standing:
        patch += compact(render_to_string("games/patches.html#standing", {"game": game}))
    return patch


def routine_patch(game: Game, step: Step) -> str:
    cells = cell_patches(game, game.cells, step.changed)
    return _stamped(patches.changed_cells(game, cells, **receipt_for(game, step)), game)


def receipt_for(game: Game, step: Step) -> dict[str, Any]:
    # A batch that was sent twice was announced the first time.
    said = announcement(game, step) if step.rows or game.has_ended else ""
    return {"acknowledged": step.acknowledged, "said": said}


def is_routine_change(before: Game, game: Game) -> bool:
    """Whether only the cells and the counters differ."""
    # Many games can get a timed opening at one moment, and no panel has anything to say of it.
    is_opening = before.awaits_opening and game.status == Status.PLAYING
    return (
        access.shows_cells(game)
        and not game.has_ended
        and (before.status == game.status or is_opening)
        and _all_but_routine(before) == _all_but_routine(game)
        and before.needs_only_marks == game.needs_only_marks
    )


def routine_change(before: Game, game: Game, **receipt: Any) -> str:
    cells = cell_patches(game, game.cells, _differences(before.cells, game.cells))
    return _stamped(patches.changed_cells(game, cells, **receipt), game)


def _differences(before: str, after: str) -> Iterable[int]:
    if before == after:
        return ()
    return [index for index, (old, new) in enumerate(zip(before, after, strict=True)) if old != new]
