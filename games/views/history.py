"""A player's ended games, as a page and as a file."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.drawing.history import history_as_csv
from games.forms import HistoryForm
from games.selectors.history import NEWEST_FIRST, ended_games, history_in_pieces, with_occasions
from games.services.reading import charge_for_history
from games.views.common import player_of, private
from minesweeper_site.common.pages import cleaned

RESULTS_ON_A_PAGE = 25


@private
@require_safe
def history(request: HttpRequest) -> HttpResponse:
    form = HistoryForm(request.GET)
    chosen = cleaned(form)
    games = ended_games(player_of(request), **chosen)
    page = games.page(request.GET.get("page"), RESULTS_ON_A_PAGE)
    context = {
        "page": page,
        "rows": with_occasions(list(page)),
        "form": form,
        "sort": chosen.pop("sort") or NEWEST_FIRST,
        "filtered": any(chosen.values()),
    }
    return render(request, "games/history.html", context)


@private
@require_safe
def history_csv(request: HttpRequest) -> StreamingHttpResponse:
    player = player_of(request)
    games = ended_games(player, **cleaned(HistoryForm(request.GET)))
    charge_for_history(player, games.count())
    return StreamingHttpResponse(
        history_as_csv(history_in_pieces(games.queryset)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="minesweeper-history.csv"'},
    )
