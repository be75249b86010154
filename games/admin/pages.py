"""The admin's front page and its statistics."""

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.http import Http404, HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import path
from django.views.decorators.http import require_safe

from games.drawing import report
from games.drawing.sheets import as_csv
from games.selectors.statistics import Period, Statistics, held_count
from minesweeper_site.accounts.models import FailedMail
from minesweeper_site.common.refusals import RefusedError

sees_statistics = permission_required("games.view_statistics", raise_exception=True)


def front_page(request: HttpRequest) -> HttpResponse:
    counts = {"held_count": held_count, "failed_mail_count": FailedMail.objects.count}
    return admin.site.index(request, counts)


@require_safe
@sees_statistics
def statistics(request: HttpRequest) -> HttpResponse:
    period = _chosen_period(request)
    site = Statistics(period)
    sections = {
        section: {name: make(site) for name, make in tables.items()}
        for section, tables in report.SECTIONS.items()
    }
    context = {
        **admin.site.each_context(request),
        "title": "Statistics",
        "period": period,
        "periods": list(Period),
        "first_day": site.first_day,
        "last_day": site.last_day,
        "headline": report.headline(site),
        "playing_count": len(sections["audience"]["playing-now"].rows),
        "sections": sections,
    }
    return TemplateResponse(request, "admin/statistics.html", context)


@require_safe
@sees_statistics
def statistics_csv(request: HttpRequest, name: str) -> HttpResponse:
    if name not in report.TABLES:
        raise Http404
    site = Statistics(_chosen_period(request))
    filename = f"minesweeper-{name}-{site.first_day}-to-{site.last_day}.csv"
    return HttpResponse(
        as_csv(report.TABLES[name](site)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{filename}"'},
    )


def _chosen_period(request: HttpRequest) -> Period:
    try:
        return Period(request.GET.get("period") or Period.MONTH)
    except ValueError:
        raise RefusedError(f"The period is one of {', '.join(Period.values)}.") from None


urlpatterns = [
    path("", admin.site.admin_view(front_page)),
    path("stats/", admin.site.admin_view(statistics), name="statistics"),
    path("stats/<slug:name>.csv", admin.site.admin_view(statistics_csv), name="statistics_csv"),
]
