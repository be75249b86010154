"""Games as JSON and as files, for other programs to read."""

import zlib
from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.utils.cache import patch_vary_headers
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games import access
from games.drawing.reviews import needs_explaining, review_as_json
from games.formats.boards import EXPORTS
from games.modes import mode_of
from games.selectors.games import own_game, watchable_game, wins_of
from games.selectors.replay import as_rawvf
from games.services.coaching import get_or_create_review
from games.services.explaining import explain_stored_moves
from games.services.reading import charge_for_download, charge_for_reading
from games.services.zini import shown_zini
from games.views.common import player_of, private
from minesweeper_site.accounts.decorators import signed_in
from minesweeper_site.accounts.download import account_json
from minesweeper_site.accounts.models import User
from minesweeper_site.common.refusals import RefusedError


@private
@require_safe
def score_json(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = own_game(player, public_id)
    figures, zini = access.shown_figures(game), shown_zini(player, game)
    score = {
        "status": game.status,
        "health": game.health,
        "revealed": game.revealed,
        "marks": game.marks,
        "clicks": game.clicks,
        "seconds": game.current_clock.elapsed_ms / 1000,
        "wins": wins_of(player),
        "ranked": mode_of(game).is_ranked,
        "no_flag": game.is_no_flag,
        "bbbv": figures.bbbv if figures else None,
        "zini": zini.clicks if zini else None,
        "rescues": len(game.rescues) if access.shows_mines(game) else None,
    }
    return JsonResponse(score)


@private
@require_safe
def review_json(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = watchable_game(player, public_id)
    charge_for_reading(player, game)
    review = get_or_create_review(player, game)
    numbers = {move["number"] for move in review.moves if needs_explaining(move)}
    explained = explain_stored_moves(player, game, numbers)
    return JsonResponse(review_as_json(game, review, explained))


@private
@require_safe
def export(request: HttpRequest, public_id: str) -> HttpResponse:
    player = player_of(request)
    game = own_game(player, public_id)
    layout, name = access.require_layout(game), request.GET.get("format") or "text"
    if name == "rawvf":
        charge_for_reading(player, game)
        return _attachment(as_rawvf(game), "text/plain; charset=utf-8", f"game-{public_id}.rawvf")
    if name not in EXPORTS:
        names = ", ".join([*EXPORTS, "rawvf"])
        raise RefusedError(_("The format is one of: %(names)s.") % {"names": names})
    file_format = EXPORTS[name]
    start = game.first_cell if game.board.start_cell is None else game.board.start_cell
    filename = f"board-{public_id}-{name}.{file_format.extension}"
    return _attachment(file_format.write(layout, start), file_format.content_type, filename)


def _attachment(content: str | bytes, content_type: str, filename: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return HttpResponse(content, content_type=content_type, headers=headers)


@signed_in
def download(request: HttpRequest, user: User) -> StreamingHttpResponse:
    charge_for_download(player_of(request))
    response = StreamingHttpResponse(
        account_json(user),
        content_type="application/json",
        headers={"Content-Disposition": 'attachment; filename="minesweeper-data.json"'},
    )
    if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
        response.streaming_content = _lightly_gzipped(iter(response))
        response["Content-Encoding"] = "gzip"
    patch_vary_headers(response, ["Accept-Encoding"])
    return response


def _lightly_gzipped(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """`GZipMiddleware` has no setting for its level, which would cost a third of a download."""
    packer = zlib.compressobj(zlib.Z_BEST_SPEED, wbits=16 + zlib.MAX_WBITS)
    yield from filter(None, map(packer.compress, pieces))
    yield packer.flush()
