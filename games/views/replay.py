"""After a game: its replay and review, and what can be made of it."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from games import access
from games.drawing import reviews, script_words
from games.drawing.cells import board_rows
from games.drawing.panels import has_loss_to_explain
from games.drawing.places import places_context, with_place_lit
from games.drawing.proofs import DrawnExplanation, drawn_explanation
from games.drawing.rulings import ruling_notes
from games.formats.boards import EXPORTS
from games.forms import MoveNumberForm
from games.models import Game
from games.modes import mode_of
from games.players import Player
from games.selectors.games import own_game, watchable_game
from games.selectors.replay import Frame, cells_after, frames_of, frames_of_line, overview_of
from games.services import sharing, starting
from games.services.coaching import get_or_create_review
from games.services.explaining import explain_move, explained_hit
from games.services.reading import charge_for_reading, is_long
from games.services.solver_calls import SOLVER_REFUSALS
from games.services.zini import Zini, costliest_places, require_zini, shown_zini, zini_line_of
from games.translation import translate
from games.views.common import go_to, keeps_guest, player_of, private, switched_on
from games.views.spoilers import asks_before_spoiling
from minesweeper_site.common.pages import cleaned
from minesweeper_site.common.refusals import NotFoundError

_FRAMES_GO_HERE = SafeString("<frames>")  # which nobody's text can hold, as that is escaped


@private
@require_safe
@asks_before_spoiling
def replay(request: HttpRequest, public_id: str) -> HttpResponseBase:
    player = player_of(request)
    game = watchable_game(player, public_id)
    charge_for_reading(player, game)
    grid, total = game.board.grid, game.move_count
    shown = _moves_to_show(request, total, otherwise=total)
    looks_ahead = "ahead" in request.GET and shown < total  # at the move that comes next
    # A long game's frames are generated again for each use, to keep them out of memory.
    kept_frames = [] if is_long(game) else list(frames_of(game))
    review = _review_context(player, game, kept_frames or frames_of(game), shown + looks_ahead)
    overview = overview_of(game, kept_frames or frames_of(game), shown)
    places = costliest_places(player, game, overview.clicks)
    is_at_place = looks_ahead and "place" in request.GET
    place = next((each for each in places if is_at_place and each.number == shown + 1), None)
    lit = review["why"].lighting.attributes if review.get("why") else {}
    judged, names = review.get("judged", []), mode_of(game).names()
    notes = ruling_notes(game, judged)
    context = {
        **review,
        **reviews.pace_context(overview.pace, overview.hesitations),
        **places_context(places, place),
        **_page_context(player, game, shown, total),
        "zini": shown_zini(player, game),
        "is_owner": access.owns(player, game),
        "owner_name": names.get(None),
        "on_leaderboard": access.is_on_leaderboard(game),
        "may_challenge": lambda: access.may_be_challenge(game.board),
        "shown_ms": overview.at_ms,
        "shown_ruling": notes.get(shown + looks_ahead),
        "looks_ahead": looks_ahead,
        "practice_from": shown if looks_ahead else max(shown - 1, 0),
        "rows": board_rows("replay", grid, overview.cells, with_place_lit(lit, grid, place)),
        "exports": {name: translate(export.label) for name, export in EXPORTS.items()},
    }
    frames = reviews.frames_as_json(kept_frames or frames_of(game), judged, notes, names)
    page = _with_frames(request, "games/replay.html", context, frames)
    return StreamingHttpResponse(page) if is_long(game) else HttpResponse(page)


@private
@require_safe
@asks_before_spoiling
def zini_replay(request: HttpRequest, public_id: str) -> HttpResponse:
    """The replay's board and controls, with ZiNi's line in place of the player's moves."""
    player = player_of(request)
    game = watchable_game(player, public_id)
    frames = frames_of_line(game, zini_line_of(player, game))
    shown = _moves_to_show(request, len(frames), otherwise=0)
    context = {
        **_page_context(player, game, shown, len(frames)),
        "shows_line": True,
        "zini": Zini.of(game, len(frames)),
        "rows": board_rows("replay", game.board.grid, cells_after(game, frames, shown)),
    }
    as_json = reviews.frames_as_json(frames, judged=[], notes={}, names={})
    return HttpResponse(_with_frames(request, "games/zini_replay.html", context, as_json))


def _moves_to_show(request: HttpRequest, total: int, otherwise: int) -> int:
    if "move" not in request.GET:
        return otherwise
    return min(int(cleaned(MoveNumberForm(request.GET))["move"]), total)


def _page_context(player: Player, game: Game, shown: int, total: int) -> dict[str, Any]:
    return {
        "game": game,
        "is_player": access.may_play(player, game),
        "shown": shown,
        "total": total,
        "words": script_words.for_replay(),
    }


def _with_frames(
    request: HttpRequest, template: str, context: dict[str, Any], frames: Iterable[str]
) -> Iterable[str]:
    page = render_to_string(template, context | {"frames": _FRAMES_GO_HERE}, request)
    above, below = page.split(_FRAMES_GO_HERE)
    return chain([above], frames, [below])


def _review_context(
    player: Player, game: Game, frames: Iterable[Frame], move_shown: int
) -> dict[str, Any]:
    """If the solver is refused the replay still plays, without its review."""
    try:
        review = get_or_create_review(player, game)
        why = _turning_point(player, game, frames, review.moves, move_shown)
        return reviews.review_context(game, review) | {"why": why}
    except SOLVER_REFUSALS as refusal:
        return {"why_no_review": str(refusal)}


@private
@require_safe
def loss(request: HttpRequest, public_id: str) -> HttpResponse:
    """Fetched after the result panel, so that the losing move does not wait for the solver."""
    player = player_of(request)
    game = own_game(player, public_id)
    access.require_layout(game)
    why = drawn_explanation(explained_hit(player, game)) if has_loss_to_explain(game) else None
    context = {"game": game, "mode": mode_of(game), "loss": why}
    return render(request, "games/partials/loss.html", context)


@private
@require_safe
def zini(request: HttpRequest, public_id: str) -> HttpResponse:
    """Fetched when the result's details are opened, so that the last move does not wait for it."""
    player = player_of(request)
    game = own_game(player, public_id)
    context = {"game": game, "zini": require_zini(player, game)}
    return render(request, "games/partials/zini.html", context)


@private
@require_safe
def turning_point(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = watchable_game(player, public_id)
    charge_for_reading(player, game)
    judged = get_or_create_review(player, game).moves
    number = cleaned(MoveNumberForm(request.GET))["move"]
    if not (why := _turning_point(player, game, frames_of(game), judged, number)):
        raise NotFoundError(_("That move was no turning point."))
    return render(request, "games/partials/why.html", {"why": why, "with_figure": True})


def _turning_point(
    player: Player, game: Game, frames: Iterable[Frame], judged: list[dict[str, Any]], number: int
) -> DrawnExplanation | None:
    if not any(move["number"] == number and reviews.needs_explaining(move) for move in judged):
        return None
    return drawn_explanation(explain_move(player, game, frames, number))


@private
@require_POST
@keeps_guest
def practise(request: HttpRequest, public_id: str) -> HttpResponse:
    move_count = cleaned(MoveNumberForm(request.POST))["move"]
    return go_to(request, starting.practise_from(player_of(request), public_id, move_count))


@private
@require_POST
def publish(request: HttpRequest, public_id: str) -> HttpResponse:
    game = sharing.set_public(player_of(request), public_id, switched_on(request, "public"))
    if game.is_public:
        messages.success(request, _("Anyone with this page's address can now watch the replay."))
    else:
        messages.success(request, _("The replay is no longer shared."))
    return go_to(request, "replay", public_id)
