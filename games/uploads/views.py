from datetime import UTC
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from games.drawing.trends import MEASURES
from games.formats.errors import MAX_FILE_BYTES
from games.selectors.history import NEWEST_FIRST, in_order
from games.uploads import services
from games.uploads.forms import DeleteForm, FilterForm, ListForm, SkipForm
from games.uploads.limits import MAX_REPLAYS_BYTES
from games.uploads.results import as_json, words_for_script
from games.uploads.selectors import shapes_won, uploaded_games
from games.uploads.trends import trend_of
from games.views.common import P, View, go_to, keeps_guest, player_of, private
from games.views.history import RESULTS_ON_A_PAGE
from minesweeper_site.common.pages import accepts_files, cleaned
from minesweeper_site.common.refusals import RefusedError
from minesweeper_site.common.responses import wants_json, wants_page


def _by_the_files_clocks(view: View[P, HttpResponse]) -> View[P, HttpResponse]:
    """Most files name no zone, and their dates are stored as UTC. Another zone would shift them."""

    @wraps(view)
    def in_utc(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        with timezone.override(UTC):
            return view(request, *args, **kwargs)

    return in_utc


@accepts_files(MAX_REPLAYS_BYTES)
@private
@require_http_methods(["GET", "HEAD", "POST"])
@keeps_guest
@_by_the_files_clocks
def uploads(request: HttpRequest) -> HttpResponse:
    form = ListForm(request.GET)
    cleaned(form)  # first, because a refused request must change nothing
    if request.method != "POST":
        return _page(request, form)
    if not (files := request.FILES.getlist("file")):
        refusal = RefusedError(_("Choose at least one replay file."))
        if not wants_page(request):
            raise refusal
        return _page(request, form, status=refusal.status, notice=str(refusal))
    skip = cleaned(SkipForm(request.POST))["skip"] or 0
    results = list(map(as_json, services.upload_all(player_of(request), list(files), skip)))
    if wants_json(request):
        return JsonResponse({"results": results})
    return _page(request, form, results=results)


def _page(request: HttpRequest, form: ListForm, status: int = 200, **context: Any) -> HttpResponse:
    filters = dict(form.cleaned_data)
    sort = filters.pop("sort") or NEWEST_FIRST
    measure = MEASURES[filters.pop("chart") or "time"]
    games = uploaded_games(player_of(request), **filters)
    shapes = shapes_won(games)
    context |= {
        "form": form,
        "sort": sort,
        "filtered": any(filters.values()),
        "page": Paginator(in_order(games, sort), RESULTS_ON_A_PAGE).get_page(
            request.GET.get("page")
        ),
        "shapes": shapes,
        "measure": measure,
        "measures": MEASURES.values(),
        "trend": next(filter(None, (trend_of(shape, measure) for shape in shapes)), None),
        "most_bytes": MAX_FILE_BYTES,
        "most_replays": services.MOST_REPLAYS,
        "words": words_for_script(),
    }
    return render(request, "uploads/uploads.html", context, status=status)


@private
@require_http_methods(["GET", "HEAD", "POST"])
@_by_the_files_clocks
def delete_many(request: HttpRequest) -> HttpResponse:
    games = uploaded_games(player_of(request), **cleaned(FilterForm(request.GET)))
    if request.method != "POST":
        context = {"before": timezone.now().isoformat(), "count": games.count()}
        if not context["count"]:
            return go_to(request, "uploads")
        return render(request, "uploads/delete.html", context)
    before = cleaned(DeleteForm(request.POST))["before"]
    if count := services.delete_uploads(games.filter(created_at__lte=before)):
        text = ngettext("%(count)s replay is deleted.", "%(count)s replays are deleted.", count)
        messages.success(request, text % {"count": count})
    return go_to(request, "uploads")
