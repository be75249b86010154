"""After a game: its replay and review, and what can be made of it."""

from collections import Counter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from games.drawing.cells import STATES, board_rows
from games.drawing.charts import Chart
from games.drawing.marks import whole_percent
from games.engine.position import COVERED
from games.formats.boards import EXPORTS
from games.forms import MoveNumberForm
from games.models import Game, Review
from games.selectors.games import is_on_leaderboard, own_game, owns, watchable_game
from games.selectors.replay import Frame, frames_of
from games.services import sharing, starting
from games.services.coaching import reviewed
from games.views.common import cleaned, go_to, keeps_guest, player_of, private, switched_on

VERDICTS = {
    "first": "First reveal",
    "safe": "Safe",
    "forced-guess": "Forced guess",
    "needless-guess": "Needless guess",
    "blunder": "Blunder",
    "unknown": "Too complex to judge",
}


@private
@require_safe
def replay(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = watchable_game(player, public_id)
    frames, review = frames_of(game), reviewed(player, game)
    shown = cleaned(MoveNumberForm(request.GET))["move"] if "move" in request.GET else len(frames)
    shown = min(shown, len(frames))
    judged = [{**move, "label": VERDICTS[move["verdict"]]} for move in review.moves]
    counts = Counter(move["verdict"] for move in judged)
    context = {
        "game": game,
        "is_owner": owns(player, game),
        "on_leaderboard": is_on_leaderboard(game),
        "shown": shown,
        "shown_ms": frames[shown - 1].at_ms if shown else 0,
        "rows": board_rows("replay", game.board.grid, _cells_after(game, frames[:shown])),
        "script": _script(frames, {move["number"]: move["label"] for move in judged}),
        "loss": review.loss,
        "judged": judged,
        "turning_points": [move for move in judged if move["verdict"] not in ("first", "safe")],
        "counts": [(name, label, counts[name]) for name, label in VERDICTS.items() if counts[name]],
        "chart": _risk_chart(review),
        "exports": EXPORTS,
    }
    return render(request, "games/replay.html", context)


def _cells_after(game: Game, frames: list[Frame]) -> str:
    cells = {index: cell for frame in frames for index, cell in frame.changes.items()}
    return "".join(cells.get(index, COVERED) for index in range(game.board.grid.area))


def _script(frames: list[Frame], verdicts: dict[int, str]) -> list[dict[str, object]]:
    return [
        {
            "at": frame.at_ms,
            "cell": "c-{}-{}".format(*frame.move.point),
            "text": f"{frame.move.action.name.capitalize()} {frame.move.point}",
            "verdict": verdicts.get(number, ""),
            "changes": [[index, STATES[cell].name] for index, cell in frame.changes.items()],
        }
        for number, frame in enumerate(frames, 1)
    ]


def _risk_chart(review: Review) -> Chart:
    series = {
        name: [whole_percent(move[key]) for move in review.moves]
        for name, key in (("Lowest on offer, %", "best_risk"), ("Risk taken, %", "risk"))
    }
    labels = [str(move["number"]) for move in review.moves]
    return Chart("Risk over the game", "Move", labels, series, dots=True)


@private
@require_safe
def review_json(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    review = reviewed(player, watchable_game(player, public_id))
    return JsonResponse({"moves": review.moves, "loss": review.loss})


@private
@require_safe
def loss(request: HttpRequest, public_id: str) -> HttpResponse:
    """Fetched after the result panel, so that the losing move does not wait for the solver."""
    player = player_of(request)
    review = reviewed(player, own_game(player, public_id))
    return render(request, "games/partials/loss.html", {"loss": review.loss})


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
        messages.success(request, "Anyone with this page's address can now watch the replay.")
    else:
        messages.success(request, "The replay is no longer shared.")
    return go_to(request, "replay", public_id)
