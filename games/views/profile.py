from datetime import date

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_safe

from games.drawing.charts import Chart
from games.engine.sizes import PRESETS
from games.models import Size
from games.selectors import profiles
from games.views.common import player_of, private
from minesweeper_site.accounts.models import User


@private
@require_safe
def profile(request: HttpRequest, name: str) -> HttpResponse:
    user = profiles.find_profile(name, player_of(request))
    total, by_size = profiles.record_of(user)
    times = [_times_chart(user, Size(size)) for size in PRESETS]
    context = {
        "shown": user,
        "total": total,
        "by_size": by_size,
        "charts": [_activity_chart(user), *(chart for chart in times if chart.labels)],
    }
    return render(request, "games/profile.html", context)


def _activity_chart(user: User) -> Chart:
    days = profiles.activity_of(user)
    wins, losses = zip(*days.values(), strict=True)
    title = ngettext(
        "Games in the last %(count)s day", "Games in the last %(count)s days", len(days)
    )
    series = {_("Wins"): wins, _("Losses"): losses}
    return Chart(title % {"count": len(days)}, _("Day"), list(map(_day_label, days)), series)


def _times_chart(user: User, size: Size) -> Chart:
    wins = profiles.winning_times(user, size)
    labels = [_day_label(win.day) for win in wins]
    seconds = [win.elapsed_ms // 10 / 100 for win in wins]
    title = _("Latest winning times: %(size)s") % {"size": size.label}
    return Chart(title, _("Day"), labels, {_("Seconds"): seconds}, dots=True)


def _day_label(day: date) -> str:
    # Translators: A day and a month, in the format of Django's `date` filter.
    return format_date(day, _("j M"))
